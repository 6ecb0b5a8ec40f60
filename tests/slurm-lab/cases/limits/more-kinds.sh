# Limits per node, per account, in minutes and on typed GPUs.
try() { id=$(sbatch --parsable -p a100 "$@" --wrap 'sleep 900'); echo "rc=$?"; if [ -n "$id" ]; then sleep 5; squeue -h -j $id -o '%T %r %l'; scancel $id; sleep 2; fi; }
sudo -u admin sacctmgr -i add qos q > /dev/null
sudo -u admin sacctmgr -i modify user alice set qos+=q > /dev/null
sbatch -Q -p a100 --gpus=1 -c 4 -t 100 --qos=q --wrap 'sleep 900'; sleep 4
for limit in MaxTRESPerNode=gres/gpu=1 MaxTRESPerAccount=cpu=6 MaxJobsPerAccount=1 GrpJobs=1 MaxTRESMins=cpu=100 GrpTRESRunMins=cpu=600 MaxTRESPerUser=gres/gpu:nvidia_a100-sxm4-80gb=2 MaxTRESPerJob=billing=500 MaxTRESPerUser=node=1 GrpTRES=mem=20G MinTRESPerJob=cpu=8 MaxSubmitJobsPerAccount=1 GrpSubmitJobs=1; do
  echo "## QOS $limit"
  sudo -u admin sacctmgr -i modify qos q set $limit > /dev/null; sleep 2
  try --qos=q --gpus=2 -c 4 -t 60
  sudo -u admin sacctmgr -i modify qos q set ${limit%=*}=-1 > /dev/null
done
for limit in MaxTRESPerNode=cpu=2 MaxTRESMins=cpu=100 GrpTRES=node=1 GrpTRES=billing=1000 MaxTRES=mem=10G GrpSubmitJobs=1 GrpWall=10 GrpTRESMins=cpu=100; do
  echo "## association $limit"
  sudo -u admin sacctmgr -i modify user alice set $limit > /dev/null; sleep 2
  try --gpus=2 -c 4 -t 60
  sudo -u admin sacctmgr -i modify user alice set ${limit%=*}=-1 > /dev/null
done
