#!/bin/bash
#SBATCH --job-name=pretrain
#SBATCH --partition=a100
#SBATCH --nodes=1
#SBATCH --ntasks=1
#SBATCH --gpus-per-node=4
#SBATCH --cpus-per-task=24
#SBATCH --mem=160G
#SBATCH --time=12:00:00
#SBATCH --output=%x-%j.out

set -euo pipefail

work="/mnt/fast/nobackup/users/$USER"
gpus="$SLURM_GPUS_ON_NODE"
export OMP_NUM_THREADS=$((SLURM_CPUS_PER_TASK / gpus))

# One task is enough: torchrun starts a worker for each GPU.
#SIM runtime=9h mem=130G gpu-mem=64G gpu-util=92
apptainer exec --nv --bind "$work" "$work/pytorch.sif" \
    torchrun --standalone --nproc_per_node="$gpus" pretrain.py
