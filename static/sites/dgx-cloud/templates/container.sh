#!/bin/bash
#SBATCH --job-name=finetune
#SBATCH --partition=defq
#SBATCH --gpus=1
#SBATCH --cpus-per-task=12
#SBATCH --mem=100G
#SBATCH --time=04:00:00
#SBATCH --output=%x-%j.out

#SIM runtime=3h mem=60G gpu-mem=55G
srun --container-image="nvcr.io#nvidia/pytorch:23.12-py3" \
    --container-mounts="/lustre/fs0/scratch/$USER:/scratch" \
    python train.py --epochs 50
