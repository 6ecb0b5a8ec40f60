# Made by: generate preemption 11
sudo -u admin scontrol update PartitionName=rtx_a6000_risk GraceTime=0
echo "## job 1"
sbatch -Q -p rtx_a6000_risk -N 1 --gres=gpu:1 -c 2 --mem=20G -t 570 --no-requeue --nice=200 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 2"
sbatch -Q -p rtx_a6000_risk -N 2 --gres=gpu:1 -c 5 --mem=60G -t 650 --no-requeue --nice=400 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 3"
sbatch -Q -p rtx_a6000_risk -N 1 --gres=gpu:1 -c 6 --mem=16G -t 750 --no-requeue --nice=600 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 4"
sbatch -Q -p rtx_a6000_risk -N 2 --gres=gpu:1 -c 3 --mem=91G -t 250 --no-requeue --nice=800 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 5"
sbatch -Q -p rtx_a6000_risk -N 1 --gres=gpu:1 -c 3 --mem=52G -t 230 --no-requeue --nice=1000 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 6"
sbatch -Q -p rtx_a6000_risk -N 1 --gres=gpu:1 -c 1 --mem=7G -t 870 --no-requeue --nice=1200 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 7"
sbatch -Q -p rtx_a6000_risk -N 1 --gres=gpu:1 -c 2 --mem=73G -t 610 --no-requeue --nice=1400 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 8"
sudo -u dave sbatch -Q -p cogvis-project -C fs_nfs -N 1 --gres=gpu:2 -c 2 --mem=22G -t 810 --nice=1600 --wrap 'sleep 900'; sleep 12
squeue -h -S i -o '%i %T %R'
echo "## job 9"
sudo -u dave sbatch -Q -p cogvis-project -C fs_nfs -N 2 --gres=gpu:1 -c 4 --mem=3G -t 130 --nice=1800 --wrap 'sleep 900'; sleep 12
squeue -h -S i -o '%i %T %R'
echo "## job 10"
sudo -u dave sbatch -Q -p cogvis-project -C fs_nfs -N 2 --gres=gpu:1 -c 5 --mem=47G -t 890 --nice=2000 --wrap 'sleep 900'; sleep 12
squeue -h -S i -o '%i %T %R'
