# A script that saves its work when signalled, and requeues itself.
cat > job.sh <<'END'
#!/bin/bash
#SBATCH -p a100 --gpus=1 -o run.log --open-mode=append
trap 'echo saving; scontrol requeue $SLURM_JOB_ID' USR1
trap 'echo noted' USR2
echo "start ${SLURM_RESTART_COUNT:-0}"
sleep 900 &
wait
echo "woken $?"
sleep 900 &
wait
sleep 900
END
sbatch job.sh; sleep 6
echo "## started"; cat run.log
echo "## a signal for steps alone"; scancel -s USR2 1; echo "rc=$?"; sleep 4; cat run.log
echo "## a signal for the shell"; scancel -b -s USR2 1; sleep 4; cat run.log
echo "## save"; scancel -b -s USR1 1; sleep 10; squeue -h -o '%i %T %r'
echo "## counts"; scontrol show job 1 | grep Restarts
echo "## start it now"; scontrol update JobId=1 StartTime=now; echo "rc=$?"; sleep 8; squeue -h -o '%i %T %r'
echo "## log"; grep -E '^(start|saving|noted)' run.log
echo "## kill"; scancel -s KILL 1; sleep 6; squeue -h -o '%i %T'
echo "## accounting"; sacct -D -X -n -P -o JobID,State,ExitCode
