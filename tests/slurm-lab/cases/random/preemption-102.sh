# Made by: generate preemption 102
sudo -u admin scontrol update PartitionName=3090_risk GraceTime=0
echo "## job 1"
sbatch -Q -p 3090_risk -x aisurrey[11-17,27] -N 1 --gres=gpu:2 -c 4 --mem=66G -t 210 --no-requeue --nice=200 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 2"
sbatch -Q -p 3090_risk -x aisurrey[11-17,27] -N 1 --gres=gpu:2 -c 5 --mem=68G -t 710 --no-requeue --nice=400 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 3"
sbatch -Q -p 3090_risk -x aisurrey[11-17,27] -N 1 --gres=gpu:4 -c 1 --mem=79G -t 850 --no-requeue --nice=600 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 4"
sbatch -Q -p 3090_risk -x aisurrey[11-17,27] -N 2 --gres=gpu:2 -c 5 --mem=26G -t 770 --no-requeue --nice=800 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 5"
sbatch -Q -p 3090_risk -x aisurrey[11-17,27] -N 1 --gres=gpu:3 -c 2 --mem=81G -t 230 --no-requeue --nice=1000 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 6"
sbatch -Q -p 3090_risk -x aisurrey[11-17,27] -N 1 --gres=gpu:4 -c 6 --mem=41G -t 490 --no-requeue --nice=1200 --wrap 'sleep 900'; sleep 5
squeue -h -S i -o '%i %T %R'
echo "## job 7"
sudo -u carol sbatch -Q -p pair-project -N 1 --gres=gpu:4 -c 4 --mem=154G -t 370 --nice=1400 --wrap 'sleep 900'; sleep 12
squeue -h -S i -o '%i %T %R'
echo "## job 8"
sudo -u carol sbatch -Q -p pair-project -N 1 --gres=gpu:3 -c 17 --mem=204G -t 550 --nice=1600 --wrap 'sleep 900'; sleep 12
squeue -h -S i -o '%i %T %R'
echo "## job 9"
sudo -u carol sbatch -Q -p pair-project -N 1 --gres=gpu:3 -c 3 --mem=33G -t 730 --nice=1800 --wrap 'sleep 900'; sleep 12
squeue -h -S i -o '%i %T %R'
