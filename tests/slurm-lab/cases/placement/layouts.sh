# How tasks, CPUs and GPUs are divided among nodes under the options that steer it.
for opts in "-N 2 -n 7 -m cyclic" "-N 2 -n 7 -m block" "-N 2 -n 7 -m plane=2" "-n 7 --spread-job" "-N 2-4 -n 3" "-N 2-4 --use-min-nodes" "-N 2 -n 5 --ntasks-per-node=4" "-n 5 --ntasks-per-node=2" "-N 2 -n 8 -O" "--mincpus=4" "--mincpus=4 -N 2 -n 3" "-N 2 --gpus=5 -n 3" "-N 3 --gpus=7" "--gpus=10 -n 4" "--gpus=10 -c 4" "--gpus=10 --cpus-per-gpu=2" "-n 10 --gpus-per-task=1" "-n 3 --gpus-per-task=4" "--exclusive -n 70" "--exclusive --gpus=2 --mem-per-gpu=4G" "--gres=gpu:2 -n 100" "-w aisurrey[22,25] -N 1" "-w aisurrey22 -n 100" "-n 4 --ntasks-per-socket=2" "--gres=gpu:4 --ntasks-per-gpu=2"; do
  echo "## $opts"
  id=$(sbatch --parsable -p a100 $opts --wrap 'sleep 100'); sleep 4
  scontrol -d show job $id | grep ' Nodes='; scancel $id; sleep 2
done
