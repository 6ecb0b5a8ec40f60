# Job factors, tiers, a requeued job and a released one in the order of the queue.
sudo -u admin scontrol update PartitionName=3090_risk PriorityJobFactor=4
sbatch -Q -p 3090_risk -N 10 --exclusive --mem=0 -J blocker --wrap 'sleep 900'; sleep 4
sbatch -Q -p 3090 -J plain --wrap 'sleep 900'; sleep 2
sbatch -Q -p 3090_risk -J favoured --wrap 'sleep 900'; sleep 2
sbatch -Q -p 3090,3090_risk -J both --wrap 'sleep 900'; sleep 2
sbatch -Q -p 3090 -J big -n 100 --wrap 'sleep 900'; sleep 6
echo "## factors"; sprio -h -o '%i %r %Y %P %J'
echo "## reasons"; squeue -h -t PD -S i -o '%j %Q %r'
sudo -u admin scontrol update PartitionName=3090 PriorityTier=3; sudo -u admin scontrol update PartitionName=3090_risk PreemptMode=OFF; sleep 6
echo "## a higher tier"; squeue -h -t PD -S i -o '%j %r'
echo "## an array"; sbatch -Q -p 3090 -J sweep --array=1-3 --nice=7 --wrap true; sleep 4; sprio -h -j 6 -o '%i %Y %N'
echo "## a large nice"; sbatch -Q -p 3090 -J meek --nice=999999 --wrap true; sleep 4; squeue -h -n meek -o '%Q %r'
