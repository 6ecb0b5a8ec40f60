# Made by: generate backfill 102
echo "## job 1"
sbatch -Q -p debug -N 1 --gres=gpu:1 -c 1 --mem=89G -t 210 --nice=200 --wrap 'sleep 900'; sleep 7
squeue -h -S i -o '%i %T %R'
echo "## job 2"
sbatch -Q -p debug -N 4 --gres=gpu:1 -c 4 --mem=16G -t 190 --nice=400 --wrap 'sleep 900'; sleep 7
squeue -h -S i -o '%i %T %R'
echo "## job 3"
sbatch -Q -p debug -N 1 --gres=gpu:1 -c 4 --mem=33G -t 110 --nice=600 --wrap 'sleep 900'; sleep 7
squeue -h -S i -o '%i %T %R'
echo "## job 4"
sbatch -Q -p debug -N 1 --gres=gpu:2 -c 2 --mem=14G -t 50 --nice=800 --wrap 'sleep 900'; sleep 7
squeue -h -S i -o '%i %T %R'
echo "## job 5"
sbatch -Q -p debug -N 2 --gres=gpu:2 -c 5 --mem=9G -t 170 --nice=1000 --wrap 'sleep 900'; sleep 7
squeue -h -S i -o '%i %T %R'
echo "## job 6"
sbatch -Q -p debug -N 1 --gres=gpu:2 -c 4 --mem=14G -t 70 --nice=1200 --wrap 'sleep 900'; sleep 7
squeue -h -S i -o '%i %T %R'
echo "## job 7"
sbatch -Q -p debug -N 1 --gres=gpu:2 -c 13 --mem=121G -t 150 --nice=1400 --wrap 'sleep 900'; sleep 7
squeue -h -S i -o '%i %T %R'
echo "## job 8"
sbatch -Q -p debug -N 1 --gres=gpu:2 -c 4 --mem=14G -t 90 --nice=1600 --wrap 'sleep 900'; sleep 7
squeue -h -S i -o '%i %T %R'
echo "## job 9"
sbatch -Q -p debug -N 2 --gres=gpu:2 -c 2 --mem=18G -t 130 --nice=1800 --wrap 'sleep 900'; sleep 7
squeue -h -S i -o '%i %T %R'
echo "## cancel 2"
scancel 2; sleep 9
squeue -h -S i -o '%i %T %R'
echo "## job 10"
sbatch -Q -p debug -N 3 --gres=gpu:1 -c 1 --mem=9G -t 230 --nice=2000 --wrap 'sleep 900'; sleep 7
squeue -h -S i -o '%i %T %R'
echo "## job 11"
sbatch -Q -p debug -N 1 --gres=gpu:1 -c 1 --mem=13G -t 10 --nice=2200 --wrap 'sleep 900'; sleep 7
squeue -h -S i -o '%i %T %R'
echo "## cancel 5"
scancel 5; sleep 9
squeue -h -S i -o '%i %T %R'
echo "## job 12"
sbatch -Q -p debug -N 1 --gres=gpu:2 -c 6 --mem=17G -t 30 --nice=2400 --wrap 'sleep 900'; sleep 7
squeue -h -S i -o '%i %T %R'
echo "## cancel 4"
scancel 4; sleep 9
squeue -h -S i -o '%i %T %R'
