# Random requests of every shape on part-filled partitions (seed 1).
try() {
  echo "## $*"
  id=$(salloc --no-shell -I "$@" 2>&1 | grep -o 'Granted job allocation [0-9]*' | cut -d' ' -f4)
  if [ -z "$id" ]; then echo busy; return; fi
  scontrol -d show job $id | grep ' Nodes=' | cut -d' ' -f6-
  scancel $id
  while [ -n "$(squeue -h -t CG)" ]; do sleep 1; done
}
salloc -Q --no-shell -p 3090_risk -w aisurrey11 --gres=gpu:1 -c 17 --mem=61G
salloc -Q --no-shell -p 3090_risk -w aisurrey12 --gres=gpu:7 -c 31 --mem=195G
salloc -Q --no-shell -p 3090_risk -w aisurrey14 -c 58 --mem=200G
salloc -Q --no-shell -p 3090_risk -w aisurrey15 -c 45 --mem=229G
salloc -Q --no-shell -p 3090_risk -w aisurrey16 --gres=gpu:3 -c 38 --mem=53G
salloc -Q --no-shell -p 3090_risk -w aisurrey18 -c 42 --mem=278G
salloc -Q --no-shell -p 3090_risk -w aisurrey19 --gres=gpu:6 -c 44 --mem=111G
salloc -Q --no-shell -p a100 -w aisurrey22 --gres=gpu:3 -c 32 --mem=284G
salloc -Q --no-shell -p a100 -w aisurrey23 --gres=gpu:1 -c 44 --mem=113G
salloc -Q --no-shell -p 2080ti -w aisurrey04 --gres=gpu:1 -c 12 --mem=162G
salloc -Q --no-shell -p 2080ti -w aisurrey08 --gres=gpu:5 -c 58 --mem=129G
salloc -Q --no-shell -p 2080ti -w aisurrey10 --gres=gpu:3 -c 20 --mem=73G
try -p 2080ti -N 3 --gpus=3 -c 20 --mem=16G
try -p 2080ti -N 2 -n 3 -c 6 --mem=200G -w aisurrey04
try -p a100 -N 2 --gres=gpu:2
try -p 2080ti -N 1 --ntasks-per-node=3 -c 6
try -p 2080ti --ntasks-per-node=2 --gpus=9 -c 2 --mem=32G
try -p 3090_risk -N 2-4 --gpus=4 -c 16 --mem=4G
try -p 2080ti --gres=gpu:1
try -p a100 -c 2 --mem=32G
try -p 3090_risk --ntasks-per-node=1 --gres=gpu:3 -c 3 --mem-per-gpu=40G
try -p a100 -N 3 --gres=gpu:4 -c 8 --mem=32G
try -p 2080ti -N 1 --gpus=1 -c 20 --mem=200G
try -p a100 -N 2-3 --mem=100G
try -p a100 -N 2 --gpus=3 -c 8
try -p 3090_risk -N 1 --gres=gpu:2 -c 12 --mem=100G
try -p 3090_risk -N 1 --gpus=2
try -p 2080ti -N 1-4 -n 4 --gres=gpu:4 -c 6 --mem=200G
try -p 2080ti -N 3 -n 30 --mem=32G
try -p 2080ti --ntasks-per-node=2 --gres=gpu:1
try -p 2080ti -N 2-3 -n 4 --gres=gpu:2 -c 8 --mem=32G
try -p a100 -N 2 --ntasks-per-node=1 --gres=gpu:4 -c 8
try -p a100 --ntasks-per-node=2 -c 8 --mem-per-cpu=4G -w aisurrey25
try -p 3090_risk --gpus=3 -c 4 --mem=32G -x aisurrey11
try -p a100 --gres=gpu:4 -c 2 --mem=100G
try -p 3090_risk -N 3 -n 6 --gres=gpu:1 -c 6
try -p a100 -N 2-4 --ntasks-per-node=2 --gpus-per-task=1 -c 2
try -p 2080ti -N 2 --gpus=2 -c 16
try -p 3090_risk -N 1 -n 70 --mem-per-cpu=4G
try -p a100 --gres=gpu:4 -c 16
try -p a100 --ntasks-per-node=3 -c 4 --mem=4G
try -p 2080ti -n 2 -c 4 --mem-per-cpu=1G
try -p 3090_risk -n 12 --gpus=2
try -p 2080ti -n 4 --mem=4G
try -p 2080ti -N 1 -n 6 --gres=gpu:1
try -p 2080ti -N 1-3 -n 4 --gres=gpu:2 -c 2
try -p a100 -N 2-4 --gpus=5 --mem=64G -w aisurrey26
try -p a100 -n 12 --gpus=2
try -p 2080ti -N 2 -n 3 --gres=gpu:1 -c 4 --mem-per-cpu=8G
try -p 2080ti -N 1 -n 70
try -p 2080ti -N 1 --gres=gpu:1 --mem-per-gpu=40G -x aisurrey05
try -p a100 -N 1 -c 30 --mem-per-cpu=1G
try -p 2080ti -N 2 -n 8 --gpus=2 -c 6
try -p 2080ti -c 4
try -p a100 --gres=gpu:1 -c 8
try -p a100 -N 2 -n 12 --gpus=6 --mem=100G
try -p 3090_risk -N 1 -n 30 --mem=64G
try -p 3090_risk -N 1 --gres=gpu:3 -c 8 --mem=100G
try -p 2080ti -N 3 --mem-per-cpu=4G
try -p 3090_risk -N 1 --gpus=3 -w aisurrey27
try -p 2080ti -x aisurrey09
try -p a100 -N 1 --mem=4G
try -p a100 -N 2 --ntasks-per-node=4 --gpus=6 -c 6 --mem=100G -w aisurrey23
try -p 2080ti -N 1-4 --gpus=4 --mem=200G
try -p a100 -N 1-4 -c 4 --mem=200G
try -p 2080ti -N 1 --gpus=2 --cpus-per-gpu=4
try -p 3090_risk --ntasks-per-node=3 -c 8 --mem=64G
try -p a100 --gres=gpu:1 --mem=32G -w aisurrey24
try -p 3090_risk --mem=200G
try -p a100 -N 1 --gres=gpu:3 -c 4
try -p 2080ti -N 2 --gpus=2 -c 12 --mem=200G
try -p 2080ti -N 2 -n 8 -c 3 --mem=100G
try -p 2080ti -c 20
try -p a100 -N 1 -n 4 -c 8
try -p 2080ti -N 1 --gres=gpu:2 --mem=32G
try -p 3090_risk -c 4 --mem=32G
try -p 3090_risk -n 2 -c 2 --mem=100G
try -p 2080ti -N 3 --ntasks-per-node=3 --gres=gpu:2 -c 6 --mem=64G
try -p 3090_risk -N 1 -n 8 --gpus=5 -c 4 --mem=100G -x aisurrey14
try -p 3090_risk -n 2 -c 6
try -p 3090_risk -N 2 -n 4 -c 6 --mem=200G
try -p 2080ti -N 2 -n 3 --gpus=3 --mem=4G
try -p 3090_risk -c 8 --mem=200G -x aisurrey15
try -p 2080ti -N 1 --gpus=3 --mem-per-gpu=10G
try -p 2080ti --ntasks-per-node=1 -c 8 --mem=100G
try -p 2080ti
try -p 3090_risk -n 6 --mem=4G
try -p 2080ti -N 3 --gres=gpu:3 -c 2 --mem=16G
try -p 2080ti -N 3 -n 8 --gres=gpu:3 -c 2 -w aisurrey07
try -p a100 -n 30 --mem=64G
try -p 2080ti -N 1-4 --gpus=5 --mem-per-cpu=1G -x aisurrey08
try -p 2080ti -N 1-4 --gres=gpu:4 -c 4 --mem=16G
try -p 3090_risk -N 1 -c 12 --mem=32G
try -p 2080ti -N 1-3 -n 12 --mem=32G
try -p a100 -N 2 -x aisurrey25
try -p a100 -N 1 --mem=200G
try -p a100 -N 3 --gpus=9 -c 6 --mem=16G
try -p 3090_risk
try -p 2080ti -N 1 --gres=gpu:1 --cpus-per-gpu=8 --mem-per-gpu=10G
try -p 3090_risk --gpus=4 --mem=32G
try -p 3090_risk -N 3 -c 16 --mem-per-cpu=1G
try -p 2080ti -c 8 --mem=100G
try -p 2080ti -N 3 -n 30 --gres=gpu:4
try -p 2080ti -c 16
try -p 2080ti -N 2-4 --mem=200G
try -p a100 -N 1 -n 70 --gpus=9
try -p 3090_risk -N 2 --gpus=4 -c 12
try -p 2080ti --mem=64G
try -p a100 -N 3 --gpus=3 -c 6 --mem=4G
try -p a100 -N 2 --gpus=3 --mem=100G
try -p a100 -N 1 -c 30
try -p a100 -n 6 -c 2 --mem=16G
try -p 3090_risk -N 2 --gres=gpu:1 -c 2 --mem-per-cpu=8G
try -p 3090_risk
try -p 2080ti -N 1 -n 2 --mem=64G -x aisurrey08
try -p a100 -N 2-4 -n 70 --gres=gpu:4
try -p a100 -N 2 -c 30
try -p 3090_risk -N 2 --gres=gpu:3
try -p 2080ti -N 3 -n 3 --gres=gpu:3 -c 3 --mem=16G
try -p a100 -N 1-3 --gres=gpu:4 --cpus-per-gpu=4 --mem=64G
try -p a100 -N 1 --ntasks-per-node=2 -c 6 --mem-per-cpu=1G
try -p 2080ti --mem=64G
