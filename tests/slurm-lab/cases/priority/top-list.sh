# scontrol top with several jobs, and scancel with a host list that cannot be read.
for i in 1 2 3 4; do sbatch -Q -p rtx8000 --exclusive -t 5 --wrap 'sleep 100'; done
sleep 3
echo "## list"; sudo -u admin scontrol top 4,3; echo "rc=$?"
squeue -h -t pd -S -p -o %i
echo "## one unknown"; sudo -u admin scontrol top 99,2; echo "rc=$?"
squeue -h -t pd -S -p -o %i
echo "## empty list"; sudo -u admin scontrol top ,; echo "rc=$?"; scontrol top ,; echo "rc=$?"
echo "## broken host list"; scancel -w 'aisurrey[20'; echo "rc=$?"
squeue -h | wc -l
