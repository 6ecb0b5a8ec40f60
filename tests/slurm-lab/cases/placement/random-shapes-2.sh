# Random requests of every shape on part-filled partitions (seed 2).
try() {
  echo "## $*"
  id=$(salloc --no-shell -I "$@" 2>&1 | grep -o 'Granted job allocation [0-9]*' | cut -d' ' -f4)
  if [ -z "$id" ]; then echo busy; return; fi
  scontrol -d show job $id | grep ' Nodes=' | cut -d' ' -f6-
  scancel $id
  while [ -n "$(squeue -h -t CG)" ]; do sleep 1; done
}
salloc -Q --no-shell -p 3090_risk -w aisurrey13 --gres=gpu:1 -c 24 --mem=87G
salloc -Q --no-shell -p 3090_risk -w aisurrey15 --gres=gpu:4 -c 17 --mem=311G
salloc -Q --no-shell -p 3090_risk -w aisurrey16 -c 38 --mem=82G
salloc -Q --no-shell -p 3090_risk -w aisurrey18 --gres=gpu:5 -c 35 --mem=228G
salloc -Q --no-shell -p 3090_risk -w aisurrey19 -c 56 --mem=15G
salloc -Q --no-shell -p 3090_risk -w aisurrey27 --gres=gpu:5 -c 25 --mem=217G
salloc -Q --no-shell -p a100 -w aisurrey22 --gres=gpu:4 -c 12 --mem=121G
salloc -Q --no-shell -p a100 -w aisurrey23 --gres=gpu:1 -c 21 --mem=89G
salloc -Q --no-shell -p a100 -w aisurrey24 --gres=gpu:4 -c 24 --mem=264G
salloc -Q --no-shell -p a100 -w aisurrey25 --gres=gpu:1 -c 58 --mem=229G
salloc -Q --no-shell -p 2080ti -w aisurrey09 --gres=gpu:7 -c 11 --mem=103G
try -p a100 -N 1-4 -n 70 --gpus=4 --mem=64G
try -p 2080ti -N 2-4
try -p 2080ti -N 1 --gpus=3
try -p 2080ti -N 2-4 --gpus=4 --mem-per-gpu=10G
try -p a100 --gres=gpu:1 -c 2 --mem=16G
try -p 3090_risk -N 1-4 -n 6 -c 2 --mem=32G
try -p 2080ti -n 3 --gres=gpu:1 -c 3 -x aisurrey05
try -p 2080ti --ntasks-per-node=1 -c 2 --mem=100G
try -p 2080ti -n 70 --gres=gpu:4 --mem-per-gpu=10G
try -p a100 --gres=gpu:3 --mem=16G
try -p a100 -N 3 --gres=gpu:3 -c 20 --mem-per-gpu=10G
try -p a100 -n 4 --gres=gpu:2 -c 2
try -p a100 -n 6 --gpus-per-task=1
try -p a100 -N 1 --gres=gpu:1 -c 6 --mem=200G -x aisurrey21
try -p 3090_risk -n 6 --gres=gpu:1 -c 6 --mem=100G
try -p 3090_risk -N 1 --gpus=9 -c 2
try -p 2080ti -c 2 --mem-per-cpu=1G
try -p a100 -N 2 --ntasks-per-node=4 --gres=gpu:3 -c 2 -w aisurrey26
try -p a100 -N 3 -n 3 --gres=gpu:1 -c 2 --mem=64G
try -p 2080ti -N 2 --ntasks-per-node=4 --gres=gpu:3 -c 2 --mem=4G -x aisurrey07
try -p 2080ti -N 2 -c 30
try -p a100 -N 1 --ntasks-per-node=4 --gres=gpu:3 -c 8
try -p 2080ti -N 2 -c 8 --mem=100G
try -p a100 -c 16 --mem=100G -x aisurrey24
try -p 3090_risk --mem=32G
try -p 2080ti -N 2 --gpus=2 -c 20 --mem=100G
try -p 2080ti -N 1 -n 4 --gpus=2 -c 4
try -p 3090_risk -N 3 --gres=gpu:4 --mem=100G -w aisurrey15
try -p a100 -N 1 --mem=100G
try -p 2080ti -c 8 --mem=200G
try -p 2080ti --ntasks-per-node=4 --gpus-per-task=1 --mem=16G
try -p 2080ti -N 2 -c 8 --mem=100G
try -p a100 -n 30 --gpus=9 --mem=16G
try -p 3090_risk -N 2 -n 70 --gpus=2 --mem=200G
try -p a100 -N 1 --gpus=1 --cpus-per-gpu=4 --mem=64G
try -p 2080ti -n 70 --gpus=6 --mem=32G
try -p 3090_risk -N 2 -n 30 --gpus=2 --mem=200G -x aisurrey19
try -p 2080ti -N 1 -n 12 --gpus=3 --mem=4G
try -p 3090_risk -N 2 -c 4 --mem=16G
try -p 2080ti -N 1 --gres=gpu:1 -c 20
try -p a100 --ntasks-per-node=3 --gres=gpu:4 --mem=16G
try -p a100 -N 1 --gpus=1 --mem=200G
try -p 3090_risk -N 2 -n 4 --gres=gpu:4 -c 4 --mem=200G
try -p 2080ti -N 2
try -p 2080ti -N 1 -c 12 --mem=16G
try -p a100 -N 3 -c 20 --mem=4G -x aisurrey22
try -p a100 --mem=100G
try -p 2080ti -N 2 --gpus=2 -c 8 -x aisurrey05
try -p 3090_risk -N 2 -n 30 --gpus=2 --mem=16G
try -p 3090_risk -N 2
try -p 3090_risk -N 2 --gres=gpu:3 -c 4 --mem=200G
try -p a100 -N 1 --gpus=6 -c 16 --mem-per-cpu=8G
try -p 2080ti -N 2-4 --gpus=5 -c 30 --mem=4G
try -p 2080ti -n 4 --gres=gpu:3 -c 2 --mem=200G
try -p 3090_risk -n 3 --gpus=6 -c 6 --mem=64G -x aisurrey11
try -p 3090_risk -N 1-3 -n 4 -c 8 -x aisurrey18
try -p 3090_risk --gres=gpu:4 -c 2 --mem-per-gpu=40G
try -p 2080ti -N 2 -c 6 --mem-per-cpu=1G
try -p 3090_risk --ntasks-per-node=3 --gpus=2 -c 6 --mem=32G
try -p 2080ti --gres=gpu:4 --mem=200G -x aisurrey09
try -p 2080ti -n 6 --gres=gpu:4 -c 3 --mem-per-gpu=40G
try -p a100 -N 1-3 --gpus=4 --cpus-per-gpu=2 --mem=200G
try -p 3090_risk -c 12 -x aisurrey16
try -p 2080ti -N 1 --gpus=1 -c 20 --mem-per-gpu=10G
try -p 2080ti --mem=64G
try -p 2080ti -N 2 --mem=16G
try -p a100 -N 3 --gpus=3 --cpus-per-gpu=8 --mem=16G
try -p 2080ti -N 2 --ntasks-per-node=2 --gpus=6 -c 8 --mem-per-gpu=10G
try -p a100 -N 1 -c 2 --mem=32G -w aisurrey25
try -p a100 -N 2 --gres=gpu:4 --mem=100G
try -p 3090_risk -n 30 --mem=32G
try -p a100 -N 3 -c 12
try -p 3090_risk -N 1 -c 20 --mem-per-cpu=1G
try -p 2080ti -n 6 --gres=gpu:4 --mem=64G
try -p a100 -N 2 -n 6 --gres=gpu:1 --mem-per-cpu=1G -w aisurrey26
try -p a100 -N 2 -n 8 --gres=gpu:3 -c 6 --mem-per-cpu=8G
try -p 2080ti -N 1 -n 2 --gpus=2 --mem=16G
try -p 2080ti -c 4 -x aisurrey10
try -p 3090_risk --ntasks-per-node=3 --gpus=9 -c 4 -x aisurrey16
try -p 3090_risk -N 2 --ntasks-per-node=3 --mem-per-cpu=1G -w aisurrey16
try -p a100 --ntasks-per-node=1 -c 8 --mem-per-cpu=4G
try -p 3090_risk -n 2 --gres=gpu:3 --mem=4G
try -p 2080ti -N 1 --ntasks-per-node=3 --gres=gpu:1 -c 8 --mem=4G
try -p 3090_risk -N 2-3 -n 30 --gpus=4 --mem=200G
try -p 2080ti --gpus=5 -c 30 --mem=100G
try -p a100 -n 4 --mem-per-cpu=4G
try -p a100 -N 3 -n 30 --gres=gpu:2 --mem-per-gpu=10G
try -p 2080ti -c 30 --mem-per-cpu=8G
try -p a100 -N 3 --ntasks-per-node=4 -c 8 --mem=32G
try -p a100 -N 2 -n 6 -x aisurrey25
try -p a100 -N 2-3 -c 16
try -p 3090_risk -n 4 --gpus=6
try -p a100 -N 2 --gpus=3 --cpus-per-gpu=8 --mem=100G -w aisurrey24
try -p 3090_risk -n 12 --gpus=4 --mem=32G
try -p 2080ti -N 3 --ntasks-per-node=2 --gpus=3 --mem=32G
try -p 2080ti -n 30 --gpus=1 --mem-per-gpu=10G
try -p 2080ti -N 2 -n 8 -c 8
try -p a100 --gpus=2 -c 16
try -p 3090_risk -N 1-3 --gres=gpu:3 -c 6 --mem=64G
try -p 2080ti --mem=64G
try -p 2080ti -c 4 --mem=200G
try -p 3090_risk -N 1 --ntasks-per-node=1 --gres=gpu:1 -c 8 --mem=64G -x aisurrey18
try -p 3090_risk -c 4 --mem=64G
try -p 2080ti -N 1 -n 2 --gpus=9 -c 6
try -p a100 -N 3 --mem=4G -x aisurrey22
try -p 2080ti -N 2 -x aisurrey05
try -p 3090_risk -N 2 -n 3 --gpus=2 -c 8 --mem=16G
try -p 2080ti -N 1 --ntasks-per-node=1 -c 3
try -p 3090_risk --gpus=5 --cpus-per-gpu=4 --mem-per-gpu=40G -w aisurrey13
try -p 2080ti -n 3 -c 3
