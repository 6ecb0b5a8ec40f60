# Charges for requests whose size is settled only on allocation.
for opts in "-p a100 -n 130" "-p 3090 -N 2-3 --gres=gpu:1" "-p a100 --gpus=5 --cpus-per-gpu=3" "-p 2080ti --gpus=2 --ntasks-per-gpu=3 --mem-per-cpu=777" "-p rtx8000,a100 --gpus=1 --mem=33G" "-p debug --mincpus=5 -N 2" "-p 3090 --gpus=3 -N 2 --mem-per-gpu=9G" "-p rtx5000 -N 3 -n 7 -c 5" "-p a100 -N 2 -w aisurrey[23-24] --mem=0"; do
  echo "## $opts"
  id=$(sbatch --parsable $opts --wrap 'sleep 100')
  sleep 4; squeue -h -j $id -o '%T %P %N %C'; scontrol show job $id | grep TRES=; scancel $id; sleep 2
done
