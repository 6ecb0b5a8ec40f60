# srun, salloc and sbatch --wait when the job has to wait, is cancelled or fails.
try() { echo "## $*"; "$@" 2>&1 | sed 's/ AT [^ ]*//' | grep -vE "Waiting for|salloc.*revoked" | sort; echo "rc=${PIPESTATUS[0]}"; }
cancel_soon() { (sleep 4; scancel -n victim) & }
sbatch -Q -p rtx8000 --gpus=4 --wrap 'sleep 900'; sleep 4
cancel_soon; try srun -J victim sleep 50
cancel_soon; try srun -J victim -H true
cancel_soon; try salloc -J victim -p rtx8000 --gpus=1 true
cancel_soon; try salloc -J victim sleep 7
cancel_soon; try sbatch -J victim --wait --wrap 'exec sleep 50'
echo "## salloc nope"; salloc -Q nope 2>&1 | grep error; echo "rc=${PIPESTATUS[0]}"
try salloc bash -c 'kill $$'
try salloc -D /tmp pwd
try salloc -I -p rtx8000 --gpus=1 true
try srun -I -H true
try srun --immediate=2 -p rtx8000 --gpus=1 true
try salloc -b now+2 true
try srun --jobid=999 true
try sudo -u bob srun --jobid=1 true
try salloc -t 5:00:00 true
sudo -u admin scontrol update PartitionName=rtx5000 State=DOWN
try srun -I -p rtx5000 true
try sbatch --wait --array=1-3 --wrap 'exit $((SLURM_ARRAY_TASK_ID % 3))'
echo "## accounting"; sleep 3; sacct -P -n -o JobID,JobName,State,ExitCode
echo "## a refused job that took an id"; salloc --gres=gpu:3 true; echo "rc=$?"
