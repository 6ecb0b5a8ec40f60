# Arrays and jobs with two partitions in a blocked queue.
sbatch -Q -p rtx8000 -J base --gpus=3 -t 120 --wrap 'sleep 900'
sbatch -Q -p rtx5000 -J base -N 3 --gres=gpu:3 -t 300 --wrap 'sleep 900'; sleep 5
echo "## a job that heads two queues"
sbatch -Q -p rtx8000,rtx5000 -J both --gres=gpu:4 -t 60 --wrap 'sleep 900'; sleep 7
squeue -h -t PD -S i -o '%j %r %Y'
echo "## it heads one and trails in the other"
sbatch -Q -p rtx5000 -J wide -N 3 --gres=gpu:4 -t 30 --wrap 'sleep 900'; sleep 7
squeue -h -t PD -S i -o '%j %r'
echo "## a short array fills the holes"
sbatch -Q -p rtx5000 -J sweep --array=1-5 --gpus=1 -t 20 --nice=500 --wrap 'sleep 900'; sleep 12
squeue -h -n sweep -S i -o '%i %T %R'
echo "## a long one does not"
sbatch -Q -p rtx8000 -J slow --array=1-2 --gpus=1 -t 500 --nice=900 --wrap 'sleep 900'; sleep 7
squeue -h -n slow -S i -o '%i %T %R'
echo "## node states"
sinfo -h -N -p rtx5000,rtx8000 -o '%N %t'
echo "## the head goes"
scancel -n both; sleep 8
squeue -h -t PD -S i -o '%j %r'
scancel 2; sleep 8
echo "## and a running job"
squeue -h -S i -o '%j %T %R'
