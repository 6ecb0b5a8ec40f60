# What hold, release, requeue, suspend and top say about arrays, other people's jobs and unknown ones.
sbatch -Q -J run --wrap 'sleep 900'
sbatch -Q -J over --wrap true
sbatch -Q -J held -H --wrap true
sudo -u bob sbatch -Q --wrap 'sleep 900'
sbatch -Q -J later -a 1-20 --begin=now+1hour --wrap true
sudo -u bob sbatch -Q -H -a 1-4 --wrap true
sbatch -Q -a 1-5%2 --wrap 'exec sleep 900'
sleep 6
for verb in hold release requeue suspend top; do
  for id in "" 99 4 6 6_1 5_99 99_1 abc 98,99; do echo "## $verb $id"; scontrol $verb $id; echo "rc=$?"; done
done
for args in "hold 2" "hold 5_3" "hold 5_[5-7]" "hold 5" "release name=later" "hold jobid=5" "release 3 5" "hold name=nope" "requeue 5" "requeue 7_4" "hold 7" "release 7" "requeue 7"; do
  echo "## $args"; scontrol $args; echo "rc=$?"; sleep 5; squeue -h -u alice -S i -o '%i %t %r'
done
for args in "suspend 5" "resume 1" "suspend 1" "suspend 1" "resume 1" "top 1" "top 5"; do
  echo "## an administrator's $args"; sudo -u admin scontrol $args; echo "rc=$?"
done
