# An owner takes GPUs from the tasks of an array, twice.
sudo -u admin scontrol update PartitionName=rtx_a6000_risk GraceTime=0
for i in 1 2; do sbatch -Q -p rtx_a6000_risk -a 1-2 --gpus=1 -J sweep$i --wrap 'sleep 900'; sleep 5; done
show() { squeue -h -r -S i -o '%i %j %T %R'; }
echo "## full"; show
sudo -u dave sbatch -Q -p cogvis-project --gres=gpu:nvidia_rtx_a6000:2 -J pair --wrap 'sleep 900'; sleep 15
echo "## first owner"; show
sudo -u dave sbatch -Q -p cogvis-project --gres=gpu:nvidia_geforce_rtx_3090:2 -J elsewhere --wrap 'sleep 900'; sleep 7
echo "## other hardware"; show
sudo -u dave sbatch -Q -p cogvis-project --gres=gpu:nvidia_rtx_a6000:2 -J again --wrap 'sleep 900'; sleep 15
echo "## second owner"; show
echo "## restarts"; scontrol show job 1_1 | grep -o 'Restarts=[0-9]*'
echo "## accounting"; sacct -a -D -X -P -n -o JobID,State | sort
