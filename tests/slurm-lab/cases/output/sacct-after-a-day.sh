# Looking back over finished work of several kinds.
sbatch -Q -p 3090 -N 2 -n 4 -c 2 --mem-per-cpu=1500M --gres=gpu:1 -t 2:30:00 -J ddp --wrap 'srun -J warm true; srun -n 2 -N 2 false; true'; sleep 5
sbatch -Q -a 2-6:2 -J sweep --wrap 'exit $((SLURM_ARRAY_TASK_ID % 4))'; sleep 5
sbatch -Q -H -J dropped --wrap true; scancel -n dropped
srun -Q -J quick hostname > /dev/null
sudo -u bob sbatch -Q -p a100 --gpus=1 -J bobs --wrap 'sleep 900'; sleep 6
for opts in "" "-j 1 --format=JobID,JobName,NNodes,NTasks,NCPUS,NodeList%20,ExitCode" "-j 1 -X -P -o ReqTRES,AllocTRES,ReqMem,TimelimitRaw,DerivedExitCode" "-j 2 -X -o JobID,JobIDRaw,State" "-j 2_4 -b" "-j 1.batch,1.1 -n -o JobID,State" "-u bob -o JobID,User,Group,UID,Partition,State" "-a -X -A general -p -o JobID,Cluster,Account" "-a -X -N aisurrey[21-26] -o JobID,NodeList" "--name=dropped,quick -o JobID,JobName,State%20,AllocCPUS,NodeList" "-j 1 -X --units=G -o ReqMem,AllocTRES%60" "-j abc"; do
  echo "## sacct $opts"
  sacct $opts; echo "rc=$?"
done
