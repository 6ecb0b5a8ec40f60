# aisurrey19 is in 3090, 3090_risk and pair-project; only _risk jobs can be taken.
sudo -u admin scontrol update PartitionName=3090_risk GraceTime=0
show() { squeue -h -S i -o '%i %j %T %R'; }
sbatch -Q -p 3090 -w aisurrey19 --gres=gpu:3 -t 300 -J safe --wrap 'sleep 900'; sleep 3
sudo -u bob sbatch -Q -p 3090_risk -w aisurrey19 --gres=gpu:4 -t 200 -J risky --wrap 'sleep 900'; sleep 3
sudo -u bob sbatch -Q -p 3090_risk -w aisurrey18 --gres=gpu:6 -t 100 --no-requeue -J once --wrap 'sleep 900'; sleep 4
echo "## before"; show
sudo -u carol sbatch -Q -p pair-project -w aisurrey19 --gres=gpu:6 -t 60 -J toobig --wrap 'sleep 900'; sleep 9
echo "## preempting would not help"; show
sudo -u carol scancel 4; sudo -u carol sbatch -Q -p pair-project --gres=gpu:7 -t 60 -J seven --wrap 'sleep 900'; sleep 15
echo "## seven"; show
sudo -u carol sbatch -Q -p pair-project --gres=gpu:5 -t 60 -J five --wrap 'sleep 900'; sleep 15
echo "## five"; show
echo "## accounting"; sacct -a -D -X -P -n -o JobID,JobName,State,ExitCode
echo "## GPUs"; sinfo -h -N -p pair-project -O NodeHost:12,GresUsed:60
