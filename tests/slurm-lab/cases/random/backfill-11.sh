# Made by: generate backfill 11
echo "## job 1"
sbatch -Q -p rtx5000 -N 2 --gres=gpu:1 -c 4 --mem=40G -t 710 --nice=200 --wrap 'sleep 900'; sleep 7
squeue -h -S i -o '%i %T %R'
echo "## job 2"
sbatch -Q -p rtx5000 -N 2 --gres=gpu:2 -c 10 --mem=119G -t 590 --nice=400 --wrap 'sleep 900'; sleep 7
squeue -h -S i -o '%i %T %R'
echo "## job 3"
sbatch -Q -p rtx5000 -N 2 --gres=gpu:3 -c 1 --mem=118G -t 570 --nice=600 --wrap 'sleep 900'; sleep 7
squeue -h -S i -o '%i %T %R'
echo "## job 4"
sbatch -Q -p rtx5000 -N 1 --gres=gpu:1 -c 6 --mem=33G -t 650 --nice=800 --wrap 'sleep 900'; sleep 7
squeue -h -S i -o '%i %T %R'
echo "## job 5"
sbatch -Q -p rtx5000 -N 2 --gres=gpu:1 -c 1 --mem=25G -t 750 --nice=1000 --wrap 'sleep 900'; sleep 7
squeue -h -S i -o '%i %T %R'
echo "## cancel 1"
scancel 1; sleep 9
squeue -h -S i -o '%i %T %R'
echo "## job 6"
sbatch -Q -p rtx5000 -N 1 --gres=gpu:2 -c 31 --mem=23G -t 250 --nice=1200 --wrap 'sleep 900'; sleep 7
squeue -h -S i -o '%i %T %R'
echo "## job 7"
sbatch -Q -p rtx5000 -N 2 --gres=gpu:3 -c 2 --mem=22G -t 230 --nice=1400 --wrap 'sleep 900'; sleep 7
squeue -h -S i -o '%i %T %R'
echo "## cancel 5"
scancel 5; sleep 9
squeue -h -S i -o '%i %T %R'
echo "## job 8"
sbatch -Q -p rtx5000 -N 1 --gres=gpu:2 -c 1 --mem=120G -t 830 --nice=1600 --wrap 'sleep 900'; sleep 7
squeue -h -S i -o '%i %T %R'
echo "## job 9"
sbatch -Q -p rtx5000 -N 2 --gres=gpu:2 -c 7 --mem=4G -t 610 --nice=1800 --wrap 'sleep 900'; sleep 7
squeue -h -S i -o '%i %T %R'
echo "## job 10"
sbatch -Q -p rtx5000 -N 1 --gres=gpu:3 -c 14 --mem=26G -t 770 --nice=2000 --wrap 'sleep 900'; sleep 7
squeue -h -S i -o '%i %T %R'
echo "## job 11"
sbatch -Q -p rtx5000 -N 1 --gres=gpu:1 -c 4 --mem=9G -t 130 --nice=2200 --wrap 'sleep 900'; sleep 7
squeue -h -S i -o '%i %T %R'
echo "## cancel 8"
scancel 8; sleep 9
squeue -h -S i -o '%i %T %R'
echo "## job 12"
sbatch -Q -p rtx5000 -N 1 --gres=gpu:1 -c 14 --mem=1G -t 850 --nice=2400 --wrap 'sleep 900'; sleep 7
squeue -h -S i -o '%i %T %R'
