# Made by: generate backfill 13
echo "## job 1"
sbatch -Q -p rtx5000 -N 1 --gres=gpu:2 -c 18 --mem=6G -t 370 --nice=200 --wrap 'sleep 900'; sleep 7
squeue -h -S i -o '%i %T %R'
echo "## job 2"
sbatch -Q -p rtx5000 -N 1 --gres=gpu:3 -c 6 --mem=5G -t 870 --nice=400 --wrap 'sleep 900'; sleep 7
squeue -h -S i -o '%i %T %R'
echo "## job 3"
sbatch -Q -p rtx5000 -N 1 --gres=gpu:2 -c 5 --mem=22G -t 230 --nice=600 --wrap 'sleep 900'; sleep 7
squeue -h -S i -o '%i %T %R'
echo "## job 4"
sbatch -Q -p rtx5000 -N 1 --gres=gpu:3 -c 23 --mem=45G -t 830 --nice=800 --wrap 'sleep 900'; sleep 7
squeue -h -S i -o '%i %T %R'
echo "## job 5"
sbatch -Q -p rtx5000 -N 1 --gres=gpu:2 -c 6 --mem=18G -t 290 --nice=1000 --wrap 'sleep 900'; sleep 7
squeue -h -S i -o '%i %T %R'
echo "## cancel 2"
scancel 2; sleep 9
squeue -h -S i -o '%i %T %R'
echo "## job 6"
sbatch -Q -p rtx5000 -N 3 --gres=gpu:4 -c 10 --mem=26G -t 190 --nice=1200 --wrap 'sleep 900'; sleep 7
squeue -h -S i -o '%i %T %R'
echo "## job 7"
sbatch -Q -p rtx5000 -N 1 --gres=gpu:2 -c 12 --mem=9G -t 810 --nice=1400 --wrap 'sleep 900'; sleep 7
squeue -h -S i -o '%i %T %R'
echo "## cancel 7"
scancel 7; sleep 9
squeue -h -S i -o '%i %T %R'
echo "## job 8"
sbatch -Q -p rtx5000 -N 1 --gres=gpu:1 -c 1 --mem=10G -t 850 --nice=1600 --wrap 'sleep 900'; sleep 7
squeue -h -S i -o '%i %T %R'
echo "## job 9"
sbatch -Q -p rtx5000 -N 1 --gres=gpu:3 -c 12 --mem=24G -t 170 --nice=1800 --wrap 'sleep 900'; sleep 7
squeue -h -S i -o '%i %T %R'
echo "## job 10"
sbatch -Q -p rtx5000 -N 1 --gres=gpu:2 -c 9 --mem=58G -t 90 --nice=2000 --wrap 'sleep 900'; sleep 7
squeue -h -S i -o '%i %T %R'
echo "## job 11"
sbatch -Q -p rtx5000 -N 1 --gres=gpu:2 -c 3 --mem=38G -t 690 --nice=2200 --wrap 'sleep 900'; sleep 7
squeue -h -S i -o '%i %T %R'
echo "## job 12"
sbatch -Q -p rtx5000 -N 3 --gres=gpu:1 -c 3 --mem=110G -t 270 --nice=2400 --wrap 'sleep 900'; sleep 7
squeue -h -S i -o '%i %T %R'
