# slurm.conf: PriorityWeightJobSize=50000
# slurm.conf: PriorityWeightPartition=2000
# Heavier job size, unequal shares and partition factors.
sudo -u admin sacctmgr -i modify account nice set fairshare=10 > /dev/null
sudo -u admin scontrol update PartitionName=rtx5000 PriorityJobFactor=4
sbatch -Q -p rtx5000 -N 3 --exclusive --wrap 'sleep 900'
sbatch -Q -p rtx8000 --exclusive --wrap 'sleep 900'; sleep 4
for try in "alice -p rtx5000" "alice -p rtx8000" "bob -p rtx5000 -N 3" "erin -p rtx5000 -n 70" "carol -p rtx8000 -c 33" "dave -p rtx5000,rtx8000 -c 4"; do
  echo "## $try"
  id=$(sudo -u $(echo $try | cut -d' ' -f1) sbatch --parsable $(echo $try | cut -d' ' -f2-) --wrap true)
  sleep 1; sprio -h -j $id -o '%r %Y %F %J %P'
done
echo "## weights"; sprio -w
echo "## shares"; sshare -P -o Account,RawShares,NormShares
