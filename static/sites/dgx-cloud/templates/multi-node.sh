#!/bin/bash
#SBATCH --job-name=pretrain
#SBATCH --partition=defq
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=1
#SBATCH --gpus-per-node=8
#SBATCH --exclusive
#SBATCH --time=12:00:00
#SBATCH --output=%x-%j.out

FIRST_NODE=$(scontrol show hostnames "$SLURM_JOB_NODELIST" | head -n 1)

#SIM runtime=10h mem=600G gpu-mem=70G
srun --container-image="nvcr.io#nvidia/pytorch:23.12-py3" \
    --container-mounts="/lustre/fs0/scratch/$USER:/scratch" \
    torchrun --nnodes="$SLURM_NNODES" --nproc-per-node=8 \
    --rdzv-backend=c10d --rdzv-endpoint="$FIRST_NODE:29500" train.py
