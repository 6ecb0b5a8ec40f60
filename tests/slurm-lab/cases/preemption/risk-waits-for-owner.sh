# _risk jobs never preempt, and owners go first whatever their priority.
sudo -u admin scontrol update PartitionName=l40s_risk GraceTime=0
show() { sleep 7; squeue -h -S i -o '%j %T %r'; }
sudo -u erin sbatch -Q -p nice-project --gpus=2 -t 100 -J first --wrap 'sleep 900'; sleep 3
echo "## risk waits"; sbatch -Q -p l40s_risk --gpus=1 -t 50 -J risk --wrap 'sleep 900'; show
echo "## so does the owner"; sudo -u erin sbatch -Q -p nice-project --gpus=2 -t 70 --nice=1000 -J second --wrap 'sleep 900'; show
echo "## the owner goes first"; sudo -u erin scancel 1; show
echo "## then risk"; sudo -u erin scancel 3; show
echo "## a held owner"; sudo -u erin sbatch -Q -H -p nice-project --mem=125G -t 30 -J held --wrap 'sleep 900'; show
echo "## released"; sudo -u erin scontrol release 4; sleep 7; show
