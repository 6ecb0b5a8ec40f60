# A partition whose victims are cancelled, with a dependent job watching.
sudo -u admin scontrol update PartitionName=l40s_risk GraceTime=0 PreemptMode=CANCEL
sbatch -Q -p l40s_risk --gpus=2 -J victim --wrap 'exec sleep 900'; sleep 3
sbatch -Q -d afterok:1 -J ok --wrap true; sbatch -Q -d afternotok:1 -J notok --wrap true; sleep 2
echo "## mode"; scontrol show partition l40s_risk | grep -o 'PreemptMode=.*'
echo "## the owner uses srun"; sudo -u erin srun -p nice-project --gpus=1 hostname; echo "rc=$?"; sleep 10
echo "## queue"; squeue -h -S i -o '%j %T %r'
echo "## accounting"; sacct -D -P -n -j 1,3 -o JobID,State,ExitCode
echo "## output"; grep -o 'DUE.*' slurm-1.out
echo "## the job"; scontrol show job 1 | grep -E 'JobState|Restarts'
