# A three-node job waits on rtx5000 while smaller ones come and go.
show() { sleep 7; squeue -h -S i -o '%j %T %R'; }
sbatch -Q -p rtx5000 --gres=gpu:4 -t 6:00:00 -J six --wrap 'sleep 900'; sleep 3
sbatch -Q -p rtx5000 --gres=gpu:3 -t 2:00:00 -J two --wrap 'sleep 900'; sleep 3
echo "## blocked"; sbatch -Q -p rtx5000 -N 3 --gres=gpu:4 -t 3:00:00 -J wide --wrap 'sleep 900'; show
echo "## nodes"; sinfo -h -N -p rtx5000 -o '%N %t'
echo "## seven hours"; sbatch -Q -p rtx5000 --gres=gpu:1 -t 7:00:00 -J seven --wrap 'sleep 900'; show
echo "## five hours"; sbatch -Q -p rtx5000 --gres=gpu:2 -t 5:00:00 -J five --wrap 'sleep 900'; show
echo "## two nodes, one hour"; sbatch -Q -p rtx5000 -N 2 --gres=gpu:1 -t 1:00:00 -J pair --wrap 'sleep 900'; show
echo "## plans"; squeue -h -t PD -S i -o '%j %Y'
echo "## the wide job is held"; scontrol hold 3; show
echo "## and released"; scontrol release 3; show
