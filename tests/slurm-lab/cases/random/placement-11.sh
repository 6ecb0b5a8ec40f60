# Made by: generate placement 11
echo "## job 1"
sbatch -Q -p 3090 -N 1 --gres=gpu:7 -c 39 --mem=58G -t 710 --nice=200 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 2"
sbatch -Q -p 3090 -N 1 --gres=gpu:2 -c 54 --mem=31G -t 590 --nice=400 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 3"
sbatch -Q -p 3090 -N 2 --gres=gpu:7 -c 6 --mem=76G -t 570 --nice=600 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 4"
sbatch -Q -p 3090 -N 1 --gres=gpu:6 -c 16 --mem=340G -t 650 --nice=800 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 5"
sbatch -Q -p 3090 -N 4 --gres=gpu:5 -c 46 --mem=81G -t 750 --nice=1000 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 6"
sbatch -Q -p 3090 -N 1 --gres=gpu:5 -c 26 --mem=434G -t 250 --nice=1200 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 7"
sbatch -Q -p 3090 -N 2 --gres=gpu:1 -c 7 --mem=241G -t 230 --nice=1400 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 8"
sbatch -Q -p 3090 -N 1 --gres=gpu:5 -c 9 --mem=23G -t 830 --nice=1600 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 9"
sbatch -Q -p 3090 -N 3 --gres=gpu:1 -c 8 --mem=6G -t 610 --nice=1800 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## cancel 8"
scancel 8; sleep 7
squeue -h -S i -o '%i %T %R'
echo "## job 10"
sbatch -Q -p 3090 -N 4 --gres=gpu:5 -c 5 --mem=83G -t 770 --nice=2000 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 11"
sbatch -Q -p 3090 -N 1 -c 18 --mem=6G -t 130 --nice=2200 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## cancel 7"
scancel 7; sleep 7
squeue -h -S i -o '%i %T %R'
echo "## job 12"
sbatch -Q -p 3090 -N 1 --gres=gpu:5 -c 3 --mem=55G -t 850 --nice=2400 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
