# What everyday requests are charged once they run.
for opts in "-p a100 --gpus=1 -c 12 --mem=100G" "-p 3090 --gres=gpu:3 -c 7 --mem-per-cpu=3G" "-p 2080ti -N 2 --ntasks-per-node=3 --gpus-per-node=2 --mem=10000" "-p rtx8000 --gpus=3 --cpus-per-gpu=5 --mem-per-gpu=20G" "-p debug -n 20" "-p l40s_risk --gpus=2 --mem=0" "-p rtx5000 -n 6 --gpus-per-task=1 -c 3" "-p rtx_a6000_risk --exclusive -N 2" "-p a100 --gpus=12 --mem=1T" "-p 3090_risk --mem=512M" "-p a100 --gpus=10 --mem=30G"; do
  echo "## $opts"
  id=$(sbatch --parsable $opts --wrap 'sleep 100')
  if [ -n "$id" ]; then sleep 4; scontrol show job $id | grep TRES=; scancel $id; sleep 2; fi
done
echo "## accounting"; sacct -X -P -n -o JobID,AllocTRES
