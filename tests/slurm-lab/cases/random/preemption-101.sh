# Made by: generate preemption 101
sudo -u admin scontrol update PartitionName=3090_risk GraceTime=0
echo "## job 1"
sbatch -Q -p 3090_risk -x aisurrey[11-17,27] -N 1 --gres=gpu:4 -c 9 --mem=21G -t 590 --no-requeue --nice=200 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 2"
sbatch -Q -p 3090_risk -x aisurrey[11-17,27] -N 2 --gres=gpu:3 -c 7 --mem=14G -t 70 --no-requeue --nice=400 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 3"
sbatch -Q -p 3090_risk -x aisurrey[11-17,27] -N 2 --gres=gpu:1 -c 5 --mem=25G -t 850 --no-requeue --nice=600 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 4"
sbatch -Q -p 3090_risk -x aisurrey[11-17,27] -N 1 --gres=gpu:4 -c 28 --mem=14G -t 650 --no-requeue --nice=800 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 5"
sbatch -Q -p 3090_risk -x aisurrey[11-17,27] -N 1 --gres=gpu:1 -c 6 --mem=68G -t 270 --no-requeue --nice=1000 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 6"
sbatch -Q -p 3090_risk -x aisurrey[11-17,27] -N 1 --gres=gpu:1 -c 2 --mem=9G -t 770 --no-requeue --nice=1200 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 7"
sudo -u carol sbatch -Q -p pair-project -N 1 --gres=gpu:6 -c 3 --mem=66G -t 290 --nice=1400 --wrap 'sleep 900'; sleep 12
squeue -h -S i -o '%i %T %R'
echo "## job 8"
sudo -u carol sbatch -Q -p pair-project -N 1 --gres=gpu:1 -c 5 --mem=295G -t 370 --nice=1600 --wrap 'sleep 900'; sleep 12
squeue -h -S i -o '%i %T %R'
echo "## job 9"
sudo -u carol sbatch -Q -p pair-project -N 1 -c 2 --mem=82G -t 630 --nice=1800 --wrap 'sleep 900'; sleep 12
squeue -h -S i -o '%i %T %R'
