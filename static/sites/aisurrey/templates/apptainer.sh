#!/bin/bash
#SBATCH --job-name=train
#SBATCH --partition=3090
#SBATCH --gpus=1
#SBATCH --cpus-per-task=4
#SBATCH --mem=32G
#SBATCH --time=02:00:00
#SBATCH --output=%x-%j.out

set -euo pipefail

work="/mnt/fast/nobackup/users/$USER"
echo "Job $SLURM_JOB_ID is running on $(hostname)"

# Slurm ignores #SIM; it tells Sandbatch what train.py needs.
#SIM runtime=1h30m mem=24G gpu-mem=18G gpu-util=85

# --nv lets the container see the GPU.
apptainer exec --nv --bind "$work" "$work/pytorch.sif" \
    python -u train.py --workers "$SLURM_CPUS_PER_TASK"
