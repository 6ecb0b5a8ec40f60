# Made by: generate placement 13
echo "## job 1"
sbatch -Q -p 3090 -N 1 --gres=gpu:2 -c 18 --mem=22G -t 370 --nice=200 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 2"
sbatch -Q -p 3090 -N 1 --gres=gpu:7 -c 15 --mem=18G -t 870 --nice=400 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 3"
sbatch -Q -p 3090 -N 1 --gres=gpu:7 -c 16 --mem=47G -t 230 --nice=600 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 4"
sbatch -Q -p 3090 -N 1 --gres=gpu:6 -c 23 --mem=115G -t 830 --nice=800 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 5"
sbatch -Q -p 3090 -N 1 --gres=gpu:2 -c 8 --mem=76G -t 290 --nice=1000 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## cancel 5"
scancel 5; sleep 7
squeue -h -S i -o '%i %T %R'
echo "## job 6"
sbatch -Q -p 3090 -N 1 --gres=gpu:3 -c 13 --mem=148G -t 190 --nice=1200 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 7"
sbatch -Q -p 3090 -N 1 --gres=gpu:2 -c 5 --mem=221G -t 810 --nice=1400 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 8"
sbatch -Q -p 3090 -N 1 --gres=gpu:6 -c 1 --mem=37G -t 850 --nice=1600 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 9"
sbatch -Q -p 3090 -N 1 --gres=gpu:3 -c 14 --mem=90G -t 170 --nice=1800 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## cancel 7"
scancel 7; sleep 7
squeue -h -S i -o '%i %T %R'
echo "## job 10"
sbatch -Q -p 3090 -N 1 --gres=gpu:6 -c 16 --mem=159G -t 90 --nice=2000 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## cancel 1"
scancel 1; sleep 7
squeue -h -S i -o '%i %T %R'
echo "## job 11"
sbatch -Q -p 3090 -N 1 --gres=gpu:3 -c 10 --mem=43G -t 690 --nice=2200 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 12"
sbatch -Q -p 3090 -N 1 -c 3 --mem=83G -t 270 --nice=2400 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
