# Made by: generate placement 101
echo "## job 1"
sbatch -Q -p a100 -N 1 --gres=gpu:2 -c 3 --mem=69G -t 250 --nice=200 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 2"
sbatch -Q -p a100 -N 1 --gres=gpu:3 -c 13 --mem=27G -t 690 --nice=400 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 3"
sbatch -Q -p a100 -N 3 --gres=gpu:1 -c 9 --mem=49G -t 450 --nice=600 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 4"
sbatch -Q -p a100 -N 1 --gres=gpu:4 -c 56 --mem=28G -t 590 --nice=800 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 5"
sbatch -Q -p a100 -N 1 --gres=gpu:1 -c 12 --mem=135G -t 70 --nice=1000 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 6"
sbatch -Q -p a100 -N 2 --gres=gpu:3 -c 49 --mem=104G -t 650 --nice=1200 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 7"
sbatch -Q -p a100 -N 1 --gres=gpu:4 -c 16 --mem=47G -t 270 --nice=1400 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 8"
sbatch -Q -p a100 -N 1 --gres=gpu:1 -c 3 --mem=137G -t 290 --nice=1600 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 9"
sbatch -Q -p a100 -N 1 --gres=gpu:1 -c 3 --mem=52G -t 370 --nice=1800 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 10"
sbatch -Q -p a100 -N 1 --gres=gpu:2 -c 10 --mem=87G -t 630 --nice=2000 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 11"
sbatch -Q -p a100 -N 4 --gres=gpu:3 -c 1 --mem=72G -t 770 --nice=2200 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 12"
sbatch -Q -p a100 -N 1 --gres=gpu:2 -c 15 --mem=109G -t 430 --nice=2400 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## cancel 6"
scancel 6; sleep 7
squeue -h -S i -o '%i %T %R'
