# Memory, not GPUs, blocks the first job in line.
show() { sleep 7; squeue -h -S i -o '%j %T %r'; }
sbatch -Q -p rtx8000 --mem=120G -t 4:00:00 -J hog --wrap 'sleep 900'; sleep 3
echo "## blocked"; sbatch -Q -p rtx8000 --mem=100G -t 90 -J big --wrap 'sleep 900'; show
echo "## short"; sbatch -Q -p rtx8000 --mem=40G --gpus=1 -t 3:00:00 -J short --wrap 'sleep 900'; show
echo "## short but too large"; sbatch -Q -p rtx8000 --mem=40G -t 30 -J large --wrap 'sleep 900'; show
echo "## no limit given"; sbatch -Q -p rtx8000 --mem=1G -J default --wrap 'sleep 900'; show
echo "## the hog is extended"; sudo -u admin scontrol update JobId=1 TimeLimit=4-0; show
echo "## the short job goes"; scancel 3; show
echo "## the hog goes"; scancel 1; show
