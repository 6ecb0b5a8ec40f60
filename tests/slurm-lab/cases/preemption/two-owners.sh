# Two projects take back their nodes from 3090_risk at once.
sudo -u admin scontrol update PartitionName=3090_risk GraceTime=0
show() { squeue -h -S i -o '%i %j %T %R'; }
for n in 18 19 27; do sbatch -Q -p 3090_risk -w aisurrey$n --gres=gpu:5 -t 1$n -J big$n --wrap 'sleep 900'; sleep 2; sudo -u bob sbatch -Q -p 3090_risk -w aisurrey$n --gres=gpu:2 -t 2$n -J small$n --wrap 'sleep 900'; sleep 2; done
sleep 2; echo "## before"; show
sudo -u dave sbatch -Q -p cogvis-project --gres=gpu:3 -t 50 -J dave --wrap 'sleep 900'; sleep 14
echo "## cogvis"; show
sudo -u carol sbatch -Q -p pair-project -N 2 --gres=gpu:4 -t 60 -J carol --wrap 'sleep 900'; sleep 14
echo "## pair"; show
echo "## accounting"; sacct -a -D -X -P -n -o JobID,State,NodeList
