# Made by: generate placement 15
echo "## job 1"
sbatch -Q -p 2080ti -N 1 --gres=gpu:4 -c 12 --mem=27G -t 10 --nice=200 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 2"
sbatch -Q -p 2080ti -N 1 --gres=gpu:2 -c 17 --mem=15G -t 670 --nice=400 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 3"
sbatch -Q -p 2080ti -N 1 --gres=gpu:4 -c 30 --mem=57G -t 50 --nice=600 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 4"
sbatch -Q -p 2080ti -N 1 -c 7 --mem=126G -t 210 --nice=800 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 5"
sbatch -Q -p 2080ti -N 1 --gres=gpu:2 -c 18 --mem=79G -t 310 --nice=1000 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 6"
sbatch -Q -p 2080ti -N 1 --gres=gpu:3 -c 3 --mem=229G -t 30 --nice=1200 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## cancel 1"
scancel 1; sleep 7
squeue -h -S i -o '%i %T %R'
echo "## job 7"
sbatch -Q -p 2080ti -N 4 --gres=gpu:5 -c 13 --mem=23G -t 70 --nice=1400 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 8"
sbatch -Q -p 2080ti -N 1 --gres=gpu:3 -c 6 --mem=50G -t 190 --nice=1600 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 9"
sbatch -Q -p 2080ti -N 1 --gres=gpu:1 -c 16 --mem=15G -t 470 --nice=1800 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 10"
sbatch -Q -p 2080ti -N 1 --gres=gpu:3 -c 19 --mem=11G -t 810 --nice=2000 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 11"
sbatch -Q -p 2080ti -N 3 --gres=gpu:4 -c 8 --mem=129G -t 150 --nice=2200 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## cancel 3"
scancel 3; sleep 7
squeue -h -S i -o '%i %T %R'
echo "## job 12"
sbatch -Q -p 2080ti -N 1 --gres=gpu:7 -c 5 --mem=157G -t 430 --nice=2400 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## cancel 8"
scancel 8; sleep 7
squeue -h -S i -o '%i %T %R'
