# Ways to move a job up or down the queue.
show() { sleep 5; squeue -h -t PD -o '%j %Q %y %r'; }
sbatch -Q -p rtx8000 --gpus=4 -J blocker --wrap 'sleep 900'; sleep 3
sbatch -Q -p rtx8000 --gpus=4 -c 2 -J small --wrap 'sleep 900'
sbatch -Q -p rtx8000 --gpus=4 -c 40 -J large --wrap 'sleep 900'
sudo -u dave sbatch -Q -p rtx8000 --gpus=4 -c 10 --nice=3 -J daves --wrap 'sleep 900'
echo "## as submitted"; show
echo "## nicer"; scontrol update JobId=3 Nice=200; show
echo "## negative nice"; scontrol update JobId=2 Nice=-50; echo "rc=$?"
echo "## by an administrator"; sudo -u admin scontrol update JobId=2 Nice=-50; show
echo "## a fixed priority"; sudo -u admin scontrol update JobId=3 Priority=500000; show
echo "## sprio"; sprio -o '%i %u %Y %F %J %P %N'
echo "## top"; scontrol top 2; echo "rc=$?"
echo "## an administrator's hold"; sudo -u admin scontrol hold 3; scontrol release 3; echo "rc=$?"; show
echo "## who starts"; scancel 1; sleep 6; squeue -h -t R -o %j
