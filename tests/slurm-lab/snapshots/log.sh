# `../lab run log.sh >log.txt`: an accounting log, with steps, of jobs that had to queue.
for seconds in 20 35 10 25 15 30; do
    sbatch -Q -o /dev/null -p rtx8000 --gres=gpu:3 -c 4 -t 2 --wrap "srun sleep $seconds"
    sudo -u bob sbatch -Q -o /dev/null -p a100 -N 4 --exclusive -t 2 --wrap "sleep $seconds"
    sleep 2
done
sbatch -Q -o /dev/null --hold --wrap true
scancel 13
sleep 150
sacct -aP -o JobID,JobName,User,Account,Partition,QOS,Submit,Eligible,Start,End,Timelimit,NNodes,AllocTRES,State
