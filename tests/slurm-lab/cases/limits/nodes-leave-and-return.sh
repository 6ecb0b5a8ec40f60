# Nodes leave service under a queue.
show() { sleep 6; squeue -h -S i -o '%j %T %R'; }
sbatch -Q -p rtx5000 -w aisurrey30 --gpus=1 -t 100 -J old --wrap 'sleep 900'; sleep 3
echo "## draining"; sudo -u admin scontrol update NodeName=aisurrey[30-31] State=DRAIN Reason=firmware; sinfo -h -N -p rtx5000 -o '%N %T %E'
echo "## two nodes"; sbatch -Q -p rtx5000 -N 2 -t 50 -J two --wrap 'sleep 900'; show
echo "## one node"; sbatch -Q -p rtx5000 -t 40 -J one --wrap 'sleep 900'; show
echo "## one returns"; sudo -u admin scontrol update NodeName=aisurrey31 State=RESUME; show
echo "## one fails"; sudo -u admin scontrol update NodeName=aisurrey32 State=DOWN Reason=dead; sleep 4; show
echo "## accounting"; sacct -D -X -n -P -o JobID,State
echo "## no reason"; sudo -u admin scontrol update NodeName=aisurrey20 State=DRAIN; echo "rc=$?"
echo "## a user tries"; scontrol update NodeName=aisurrey32 State=RESUME; echo "rc=$?"
