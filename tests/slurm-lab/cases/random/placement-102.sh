# Made by: generate placement 102
echo "## job 1"
sbatch -Q -p 2080ti -N 1 --gres=gpu:2 -c 8 --mem=66G -t 870 --nice=200 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 2"
sbatch -Q -p 2080ti -N 2 --gres=gpu:5 -c 9 --mem=68G -t 790 --nice=400 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 3"
sbatch -Q -p 2080ti -N 1 --gres=gpu:4 -c 2 --mem=79G -t 450 --nice=600 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 4"
sbatch -Q -p 2080ti -N 3 --gres=gpu:2 -c 10 --mem=26G -t 210 --nice=800 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 5"
sbatch -Q -p 2080ti -N 2 --gres=gpu:1 -c 10 --mem=9G -t 710 --nice=1000 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 6"
sbatch -Q -p 2080ti -N 1 --gres=gpu:3 -c 16 --mem=41G -t 770 --nice=1200 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 7"
sbatch -Q -p 2080ti -N 1 --gres=gpu:2 -c 20 --mem=69G -t 230 --nice=1400 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 8"
sbatch -Q -p 2080ti -N 1 --gres=gpu:1 -c 3 --mem=10G -t 490 --nice=1600 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 9"
sbatch -Q -p 2080ti -N 1 -c 14 --mem=28G -t 370 --nice=1800 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 10"
sbatch -Q -p 2080ti -N 2 --gres=gpu:4 -c 5 --mem=35G -t 550 --nice=2000 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## cancel 2"
scancel 2; sleep 7
squeue -h -S i -o '%i %T %R'
echo "## job 11"
sbatch -Q -p 2080ti -N 1 --gres=gpu:1 -c 50 --mem=1G -t 50 --nice=2200 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 12"
sbatch -Q -p 2080ti -N 1 --gres=gpu:4 -c 14 --mem=39G -t 670 --nice=2400 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
