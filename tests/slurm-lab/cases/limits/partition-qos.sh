# A partition's own QOS, and a user's limits beneath it.
sudo -u admin sacctmgr -i add qos capped MaxTRESPerUser=gres/gpu=2 MaxWall=60 > /dev/null; sleep 2
sudo -u admin scontrol update PartitionName=a100 QOS=capped
sudo -u admin sacctmgr -i modify user bob set MaxWall=30 MaxSubmitJobs=2 MaxTRES=cpu=8 > /dev/null; sleep 3
for try in "alice -p a100 --gpus=2" "alice -p a100 --gpus=1" "alice -p 3090 --gpus=4" "carol -p a100 -t 61" "bob -p 3090 -t 31" "bob -p 3090 -c 9" "bob -p 3090"; do
  echo "## $try"
  id=$(sudo -u $(echo $try | cut -d' ' -f1) sbatch --parsable $(echo $try | cut -d' ' -f2-) --wrap 'sleep 900')
  echo "rc=$?"
  if [ -n "$id" ]; then sleep 6; squeue -h -j $id -o '%T %r %l %q'; fi
done
echo "## shown"; scontrol show partition a100 | grep QoS
echo "## only some QOS"; sudo -u admin scontrol update PartitionName=2080ti AllowQos=capped; sbatch -p 2080ti --wrap true; echo "rc=$?"
