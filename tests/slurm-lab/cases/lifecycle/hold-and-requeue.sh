# Holding, requeueing and cancelling in each state.
show() { sleep 5; squeue -h -S i -o '%j %T %r'; }
sbatch -Q -J a --wrap 'exec sleep 900'; sbatch -Q -J b --no-requeue --wrap 'exec sleep 900'; sbatch -Q -J c --wrap 'exit 3'; sbatch -Q -J d -b now+20 --wrap 'exec sleep 900'
echo "## start"; show
echo "## requeuehold"; scontrol requeuehold 1; echo "rc=$?"; show
echo "## not requeueable"; scontrol requeue 2; echo "rc=$?"
echo "## a finished job"; scontrol requeue 3; echo "rc=$?"; sleep 15; show
echo "## release"; scontrol release 1; show
echo "## suspend"; sudo -u admin scontrol suspend 2; show
echo "## cancel the suspended"; scancel 2; show
echo "## someone else cancels"; sudo -u bob scancel 4; echo "rc=$?"; sudo -u admin scancel 4; show
echo "## accounting"; sacct -X -n -P -j 1,2,3,4 -o JobID,State,ExitCode
