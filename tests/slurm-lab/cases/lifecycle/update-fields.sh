# Each thing that scontrol update can change, on a waiting job and on a running one.
sbatch -Q -J run -t 60 -p a100 --wrap 'sleep 900'
sbatch -Q -J over --wrap true
sbatch -Q -a 1-9%2 -H -t 10 --wrap true
sleep 4
shown='%j|%P|%l|%D|%C|%m|%b|%f|%n|%x|%y|%E|%k|%Z'
for change in TimeLimit=+10 TimeLimit-=10 TimeLimit=-100 TimeLimit=x TimeLimit=9-0 Time=5 TimeMin=500 NumNodes=2 NumCPUs=4 NumTasks=4 MinCPUsNode=4 MinMemoryCPU=100 MinMemoryNode=9999999 Gres=gpu:1 Gres=nope:1 TresPerNode=gres/gpu:2 Features=fs_weka Features=nope ReqNodeList=aisurrey21 ReqNodeList=nope ExcNodeList=aisurrey21 Nice Priority=5 QOS=nope Dependency=afterok:1 Dependency=afterok:999 Requeue=x Name=x AdminComment=x WorkDir=/tmp Contiguous=yes Reservation=x Licenses=x StartTime=x Deadline=now+1day EndTime=now+1hour Partition=a100,3090 Part=debug Partition= foo Mem=5 "Partition=debug TimeLimit=300" "NumNodes=2 NumTasks=4"; do
  id=$(sbatch --parsable -p a100 -t 60 --begin=now+3hours --wrap true)
  echo "## $change"; scontrol update JobId=$id $change; echo "rc=$?"; squeue -h -j $id -o "$shown"; scancel $id
done
id=$(sbatch --parsable -p a100 --begin=now+3hours --wrap true)
echo "## a long job into a short partition"; scontrol update JobId=$id TimeLimit=2-0; scontrol update JobId=$id Partition=debug; echo "rc=$?"; squeue -h -j $id -o '%P %l'
echo "## files and mail"; scontrol update JobId=$id StdOut=/tmp/x StdErr=e MailType=END; scontrol show job $id | grep -E 'Std|Mail'
echo "## priority 0"; scontrol update JobId=$id Priority=0; squeue -h -j $id -o '%Q %r'
for change in TimeLimit=-10 Nice=5 Comment=x Dependency=afterok:2 Account=general Partition=a100 QOS=normal NumCPUs=2 NumNodes=1 NumNodes=2 Requeue=0 StdOut=x StartTime=now; do
  echo "## running: $change"; scontrol update JobId=1 $change; echo "rc=$?"; squeue -h -j 1 -o "$shown"
done
for args in "JobId=2 Comment=x" "JobId=3 ArrayTaskThrottle=0" "JobId=3 TimeLimit=+5" "JobId=3_99 Name=x" "JobId=3 Partition=nope" "JobId=1" "JobId=x Comment=y" "job 1 Comment=a" "job=1,3 Comment=b" "JobName=run Comment=c" "JobName=nope Comment=d"; do
  echo "## $args"; scontrol update $args; echo "rc=$?"; squeue -h -j 1,3 -S i -o '%i %l %k'
done
for args in "JobId=1 TimeLimit=UNLIMITED" "JobId=3 Priority=77" "JobId=3 TimeLimit=9-0"; do
  echo "## an administrator's $args"; sudo -u admin scontrol update $args; echo "rc=$?"; squeue -h -j 1,3 -S i -o '%i %l %r'
done
sbatch -Q -a 1-3%2 -J mixed --wrap '[ $SLURM_ARRAY_TASK_ID = 1 ] || sleep 900'; sleep 9
echo "## an array with a finished task"; scontrol update JobId=$((id + 1)) Comment=x; echo "rc=$?"
