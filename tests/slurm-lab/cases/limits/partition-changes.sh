# An administrator tightens a partition under running and waiting jobs.
show() { sleep 6; squeue -h -S i -o '%i %T %R'; }
sbatch -Q -p rtx5000 -N 3 --gres=gpu:4 -t 600 --wrap 'sleep 900'; sleep 4
sbatch -Q -p rtx5000 -N 2 --gres=gpu:1 -t 30 --wrap 'sleep 900'
sbatch -Q -p rtx5000 --gres=gpu:1 -t 300 --wrap 'sleep 900'
echo "## before"; show
echo "## tightened"; sudo -u admin scontrol update PartitionName=rtx5000 MaxTime=2:00:00 MaxNodes=1; scancel 1; show
echo "## new and too long"; sbatch -p rtx5000 -t 121 --wrap true; echo "rc=$?"
echo "## new and too wide"; sbatch -p rtx5000 -N 2 --wrap true; echo "rc=$?"
echo "## the owner shortens it"; scontrol update JobId=3 TimeLimit=100; show
echo "## default time"; sudo -u admin scontrol update PartitionName=rtx5000 DefaultTime=15; squeue -h -o %l -j $(sbatch --parsable -H -p rtx5000 --wrap true)
echo "## denied account"; sudo -u admin scontrol update PartitionName=rtx8000 DenyAccounts=general; sbatch -p rtx8000 --wrap true; echo "rc=$?"
echo "## drained node by name"; sudo -u admin scontrol update NodeName=aisurrey07 State=DRAIN Reason=disk; sbatch -Q -p 2080ti -w aisurrey07 -J named --wrap 'sleep 900'; sleep 6; squeue -h -n named -o '%T %R'
echo "## resumed"; sudo -u admin scontrol update NodeName=aisurrey07 State=RESUME; sleep 8; squeue -h -n named -o '%T %R'
