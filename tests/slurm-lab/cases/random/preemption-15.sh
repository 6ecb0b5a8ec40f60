# Made by: generate preemption 15
sudo -u admin scontrol update PartitionName=3090_risk GraceTime=0
echo "## job 1"
sbatch -Q -p 3090_risk -x aisurrey[11-17,27] -N 1 -c 2 --mem=60G -t 670 --no-requeue --nice=200 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 2"
sbatch -Q -p 3090_risk -x aisurrey[11-17,27] -N 1 --gres=gpu:3 -c 4 --mem=46G -t 50 --no-requeue --nice=400 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 3"
sbatch -Q -p 3090_risk -x aisurrey[11-17,27] -N 1 --gres=gpu:4 -c 10 --mem=27G -t 210 --no-requeue --nice=600 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 4"
sbatch -Q -p 3090_risk -x aisurrey[11-17,27] -N 1 --gres=gpu:3 -c 5 --mem=83G -t 310 --no-requeue --nice=800 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 5"
sudo -u carol sbatch -Q -p pair-project -N 1 --gres=gpu:2 -c 1 --mem=36G -t 30 --nice=1000 --wrap 'sleep 900'; sleep 12
squeue -h -S i -o '%i %T %R'
echo "## job 6"
sudo -u carol sbatch -Q -p pair-project -N 1 --gres=gpu:1 -c 17 --mem=20G -t 70 --nice=1200 --wrap 'sleep 900'; sleep 12
squeue -h -S i -o '%i %T %R'
echo "## job 7"
sudo -u carol sbatch -Q -p pair-project -N 1 --gres=gpu:2 -c 1 --mem=240G -t 190 --nice=1400 --wrap 'sleep 900'; sleep 12
squeue -h -S i -o '%i %T %R'
