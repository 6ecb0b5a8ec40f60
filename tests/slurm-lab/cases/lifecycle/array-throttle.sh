# A throttled array is cancelled in part, held, released and widened.
sbatch -p 2080ti -a 0-9%3 -J sweep --wrap 'sleep 900'; sleep 6
show() { squeue -h -S i -o '%i %T %r'; }
echo "## three at a time"; show
echo "## cancel a running task"; scancel 1_1; sleep 7; show
echo "## cancel waiting tasks"; scancel '1_[5-6]'; sleep 4; show
echo "## hold one task"; scontrol hold 1_8; echo "rc=$?"; sleep 4; show
echo "## widen"; scontrol update JobId=1 ArrayTaskThrottle=5; echo "rc=$?"; sleep 7; show
echo "## release"; scontrol release 1_8; echo "rc=$?"; sleep 6; show
echo "## cancel those waiting"; scancel -t PD 1; sleep 4; show
echo "## cancel all"; scancel 1; sleep 6; show
echo "## accounting"; sacct -X -n -P -o JobID,State | sort
