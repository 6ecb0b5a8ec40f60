#!/bin/bash
#SBATCH --job-name=nccl
#SBATCH --partition=defq
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=1
#SBATCH --gpus-per-node=8
#SBATCH --exclusive
#SBATCH --time=00:15:00
#SBATCH --output=%x-%j.out

# The topology file tells NCCL which network card is next to which GPU.
export NCCL_TOPO_FILE=/cm/shared/etc/ndv4-topo.xml

srun --mpi=pmix --container-image="nvcr.io#nvidia/pytorch:23.12-py3" \
    --container-mounts="$NCCL_TOPO_FILE:$NCCL_TOPO_FILE" \
    all_reduce_perf_mpi -b 1G -e 4G -f 2 -g 8
