# Short array tasks fill the hole before a large job.
show() { sleep 7; squeue -h -S i -o '%i %j %T %r'; }
sbatch -Q -p rtx8000 --gpus=1 -t 10:00:00 -J long --wrap 'sleep 900'; sleep 3
echo "## blocked"; sudo -u bob sbatch -Q -p rtx8000 --gpus=4 -c 8 -t 5:00:00 -J whole --wrap 'sleep 900'; show
echo "## short tasks"; sbatch -Q -p rtx8000 --gpus=1 -a 1-5 -t 2:00:00 -J tasks --wrap 'sleep 900'; sleep 5; show
echo "## one ends"; scancel 3_2; show
echo "## the long job shrinks"; scontrol update JobId=1 TimeLimit=60; scancel 3_1; show
echo "## all gone"; scancel -u alice; show
