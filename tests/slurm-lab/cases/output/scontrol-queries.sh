# scontrol's smaller questions and answers.
volatile='Time=20|RunTime=|LastSchedEval=|AllocNode'
sbatch -Q -p 3090_risk -N 2 --ntasks-per-node=2 --gpus-per-task=1 --mem-per-cpu=2G -t 5:00 --no-requeue -J pair --wrap 'sleep 900'; sleep 5
sudo -u bob sbatch -Q -p rtx8000,rtx5000 --begin=now+1day -x aisurrey31 --nice=10 --exclusive --time-min=10 -t 60 --wrap true; sleep 3
echo "## running"; scontrol show job 1 | grep -vE "$volatile"
echo "## deferred"; scontrol show job 2 | grep -vE "$volatile"
echo "## details"; scontrol -d show job 1 | grep -E 'CPU_IDs|JOB_GRES'
echo "## partition"; scontrol show partition l40s_risk
echo "## one line"; scontrol -o show partition pair-project
echo "## hostnames"; scontrol show hostnames 'aisurrey[08-11,27],aisurrey-debug02'
echo "## hostlist"; scontrol show hostlist aisurrey03,aisurrey01,aisurrey02; scontrol show hostlistsorted aisurrey03,aisurrey01,aisurrey02
echo "## script"; scontrol write batch_script 1 -
echo "## config"; scontrol show config | grep -E '^(MaxArraySize|DefMemPerCPU|KillWait|MinJobAge|PreemptType|SelectType) '
echo "## no reservations"; scontrol show reservation
echo "## unknown node"; scontrol show node aisurrey99; echo "rc=$?"
