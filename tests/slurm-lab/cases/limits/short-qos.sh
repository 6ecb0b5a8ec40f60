# A QOS for short jobs, with a floor as well as ceilings.
sudo -u admin sacctmgr -i add qos short MaxWall=2:00:00 MaxTRESPerNode=gres/gpu=2 MinTRESPerJob=gres/gpu=1 MaxTRESPerAccount=gres/gpu=5 MaxSubmitJobsPerUser=4 MaxTRESPerJob=node=2 > /dev/null
sudo -u admin sacctmgr -i modify account general set qos+=short > /dev/null; sleep 3
for opts in "--gpus=1" "--gpus=1 -t 121" "-c 2" "--gres=gpu:3" "-N 2 --gres=gpu:2" "-N 3 --gres=gpu:1" "--gpus=1 -a 1-5"; do
  echo "## $opts"
  id=$(sbatch --parsable -p 3090 -q short $opts --wrap 'sleep 900')
  echo "rc=$?"
  if [ -n "$id" ]; then sleep 6; squeue -h -j $id -o '%T %r %l'; scancel $id; sleep 2; fi
done
echo "## shared by the account"
sbatch -Q -p 3090 -q short -N 2 --gres=gpu:2 --wrap 'sleep 900'; sleep 4
sudo -u bob sbatch -Q -p 3090 -q short --gres=gpu:2 --wrap 'sleep 900'; sleep 6; squeue -h -S i -o '%u %T %r'
echo "## not for carol"; sudo -u carol sbatch -q short --gpus=1 --wrap true; echo "rc=$?"
echo "## listing"; sacctmgr -P show qos short format=Name,MaxWall,MinTRES,MaxTRESPerNode,MaxTRESPA,MaxSubmitPU
