# Random requests of every shape on part-filled partitions (seed 3).
try() {
  echo "## $*"
  id=$(salloc --no-shell -I "$@" 2>&1 | grep -o 'Granted job allocation [0-9]*' | cut -d' ' -f4)
  if [ -z "$id" ]; then echo busy; return; fi
  scontrol -d show job $id | grep ' Nodes=' | cut -d' ' -f6-
  scancel $id
  while [ -n "$(squeue -h -t CG)" ]; do sleep 1; done
}
salloc -Q --no-shell -p 3090_risk -w aisurrey11 --gres=gpu:2 -c 24 --mem=310G
salloc -Q --no-shell -p 3090_risk -w aisurrey12 --gres=gpu:1 -c 39 --mem=7G
salloc -Q --no-shell -p 3090_risk -w aisurrey14 --gres=gpu:3 -c 13 --mem=241G
salloc -Q --no-shell -p 3090_risk -w aisurrey15 --gres=gpu:7 -c 26 --mem=328G
salloc -Q --no-shell -p 3090_risk -w aisurrey17 --gres=gpu:2 -c 56 --mem=268G
salloc -Q --no-shell -p 3090_risk -w aisurrey18 -c 43 --mem=33G
salloc -Q --no-shell -p 3090_risk -w aisurrey19 -c 20 --mem=16G
salloc -Q --no-shell -p a100 -w aisurrey21 --gres=gpu:4 -c 47 --mem=199G
salloc -Q --no-shell -p a100 -w aisurrey24 --gres=gpu:4 -c 29 --mem=69G
salloc -Q --no-shell -p a100 -w aisurrey26 --gres=gpu:1 -c 32 --mem=112G
salloc -Q --no-shell -p 2080ti -w aisurrey04 --gres=gpu:6 -c 50 --mem=161G
salloc -Q --no-shell -p 2080ti -w aisurrey07 --gres=gpu:6 -c 37 --mem=90G
salloc -Q --no-shell -p 2080ti -w aisurrey08 --gres=gpu:6 -c 38 --mem=60G
salloc -Q --no-shell -p 2080ti -w aisurrey10 -c 55 --mem=72G
try -p 2080ti --gpus=9 --mem-per-cpu=8G
try -p 2080ti -N 1 -n 3 --gpus=6 -c 2 --mem=16G -w aisurrey08
try -p a100 -n 2 --gpus=4 -c 4 --mem-per-cpu=1G
try -p 3090_risk --gres=gpu:2 --mem=32G -x aisurrey11
try -p a100 -N 2 --ntasks-per-node=2 -c 6
try -p 2080ti -N 1-4 -c 12 --mem=32G
try -p 2080ti -N 2 -n 30 --mem=100G
try -p 3090_risk -N 2 -c 12 -w aisurrey11
try -p 2080ti --gres=gpu:4 -c 16 --mem=16G
try -p a100 -N 1 --ntasks-per-node=4 --gres=gpu:1 -x aisurrey25
try -p 3090_risk -N 1 -n 4 --gpus-per-task=1 --mem=100G
try -p a100 -N 1 -c 16
try -p 2080ti -N 3 -n 3 --gres=gpu:2 -c 8 --mem=32G
try -p 2080ti --gpus=2 -c 12 --mem=200G
try -p a100 -N 2 -n 30 --gres=gpu:1
try -p 2080ti -N 2 --mem=64G
try -p 2080ti -N 2-4 -x aisurrey05
try -p 3090_risk
try -p 2080ti -n 3 --gres=gpu:3 -c 2 --mem-per-cpu=4G -w aisurrey09
try -p 3090_risk -N 2 -n 70 --mem=4G
try -p 3090_risk -n 8 -w aisurrey27
try -p a100 --gres=gpu:4 -c 16 -w aisurrey21
try -p 3090_risk -n 3 --gpus=1 --mem=100G
try -p 3090_risk -N 2 -n 30 --mem=16G
try -p a100 -n 2 -c 2 --mem-per-cpu=1G
try -p 2080ti -N 2-3 --gpus=4 --cpus-per-gpu=8 --mem=200G
try -p 3090_risk -N 1 -n 8 --gpus-per-task=1 -c 6 --mem=16G
try -p a100 -N 2 --gpus=3 -c 4
try -p 2080ti -N 2 -c 4
try -p a100 -n 30 --gres=gpu:1 --mem-per-gpu=40G
try -p 3090_risk -N 2 --gres=gpu:1 --cpus-per-gpu=8
try -p 3090_risk --gpus=9 --mem=200G -x aisurrey19
try -p 3090_risk -N 2-3 --gres=gpu:2 --cpus-per-gpu=4 --mem-per-gpu=40G
try -p 2080ti -N 2 --gpus=2 -c 8
try -p 2080ti --ntasks-per-node=4 --gres=gpu:4 --mem=4G
try -p a100 -N 2-3 -n 6 --gres=gpu:3
try -p a100 -N 2 --gpus=3 --mem=32G
try -p a100 -N 1 -n 12 --gres=gpu:4 --mem=200G
try -p 2080ti -N 1 --mem-per-cpu=4G
try -p 3090_risk -N 2 -c 8
try -p 2080ti -c 8 -x aisurrey09
try -p 2080ti --gres=gpu:1 -c 20 --mem=4G -x aisurrey07
try -p a100 --ntasks-per-node=3 --gres=gpu:3 -c 6 --mem=16G
try -p 2080ti -N 3 --ntasks-per-node=3 --gres=gpu:3 -c 6 --mem=100G
try -p 3090_risk -N 2-4 --gres=gpu:3 -c 16 --mem-per-gpu=10G
try -p 2080ti -N 2 -n 8 --gpus-per-task=1 -c 3 --mem-per-gpu=10G
try -p 2080ti -N 3 -n 4
try -p a100 --gpus=2 --mem=16G
try -p 2080ti -N 2 --ntasks-per-node=3 --gres=gpu:1 --mem=100G
try -p 2080ti -N 2-4 --gpus=4 -c 4 --mem=100G -x aisurrey04
try -p 2080ti -n 6 --gpus=5
try -p 3090_risk -N 2 --gpus=2 -c 8
try -p a100 --gpus=5 --mem=100G
try -p a100 -N 3 -c 30 --mem=16G
try -p 3090_risk -c 30 --mem=100G
try -p 2080ti -N 3 -n 8 --mem=4G
try -p 3090_risk --ntasks-per-node=2 --gpus=6 -c 4 --mem=32G
try -p 3090_risk
try -p a100 -N 1 -c 8 --mem=4G
try -p a100 -c 30
try -p a100 -N 1 --gpus=6 -c 20 --mem=64G
try -p 2080ti -N 1 --ntasks-per-node=3 --gpus=4 -c 3
try -p a100 -N 2 -n 70 --gpus=2 --mem=64G
try -p 2080ti -n 4 --gpus=2 -c 2 --mem=32G
try -p 2080ti -n 2 --gpus=1
try -p a100 -N 3 -n 12 --mem=4G
try -p a100 -N 1
try -p 2080ti -N 1 -n 12 --mem=200G
try -p 3090_risk -n 3 --gres=gpu:1 -c 3 --mem-per-gpu=40G
try -p a100 -N 2 --mem=32G
try -p 2080ti -N 2 -n 8 --gres=gpu:4 -c 6 --mem-per-cpu=8G
try -p a100 -c 16
try -p a100 -N 3 -n 70 --gpus=3
try -p 2080ti -N 2 --gres=gpu:2 --mem=64G -x aisurrey10
try -p 2080ti --ntasks-per-node=1 --mem=200G
try -p a100 -n 30 --mem=32G -x aisurrey21
try -p 2080ti -N 1 -n 2 --mem=4G -x aisurrey07
try -p 3090_risk -N 1 --gpus=9 --mem-per-gpu=10G
try -p 2080ti -n 3 --gpus=1 -c 4 --mem=64G
try -p 2080ti --mem=100G
try -p 3090_risk -N 1 --gpus=5 -c 2 --mem=200G
try -p a100 -N 2 -n 3 --mem=200G -w aisurrey25
try -p 3090_risk -N 1 --ntasks-per-node=1 --gpus=5 -c 4 --mem=16G
try -p 3090_risk -N 1
try -p a100 -N 2 --mem=64G
try -p 2080ti -n 2 --gres=gpu:1 -c 3 --mem=100G -w aisurrey08
try -p 3090_risk -N 1 --gres=gpu:4 -c 30
try -p a100 -n 8 -c 3 --mem=200G
try -p a100 -N 2 --gpus=6 -c 8 --mem=32G
try -p a100 -N 2 -c 8
try -p 3090_risk --gres=gpu:1 -c 2 --mem=64G
try -p a100 -N 1-4 -n 4 --gres=gpu:3 --mem-per-gpu=10G
try -p a100 -N 1 --gpus=3 -c 2 --mem=200G
try -p 3090_risk -N 1 --mem=32G
try -p a100 -n 2 --gpus=1
try -p 2080ti -N 2-4 --gres=gpu:2 -c 6
try -p a100 -N 2 --gres=gpu:3 -c 6 --mem-per-cpu=1G
try -p a100 -N 3 -w aisurrey25
try -p 2080ti -N 1-4 -n 8 --gres=gpu:1 -c 8 --mem=200G
try -p a100 -N 2 -n 30 --mem=16G
try -p a100 -N 2 --gpus=2 -c 12 --mem=4G
try -p 3090_risk --gres=gpu:1 --cpus-per-gpu=2
try -p 2080ti -c 12 --mem-per-cpu=1G
try -p a100 -n 4 --gpus-per-task=1 -c 6 --mem-per-gpu=10G
try -p 3090_risk --ntasks-per-node=2 -c 3 --mem-per-cpu=4G
try -p a100 -N 2 -n 2 --gres=gpu:2 -c 4 --mem=32G
try -p 2080ti --gres=gpu:3
try -p a100 -N 2-3 --gpus=4 --mem-per-cpu=4G
try -p a100 -N 2-4 -n 70 --mem-per-cpu=8G
try -p 3090_risk -N 1 -c 12 -x aisurrey27
