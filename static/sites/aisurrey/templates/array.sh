#!/bin/bash
#SBATCH --job-name=sweep
#SBATCH --partition=2080ti
#SBATCH --array=0-7%4
#SBATCH --gpus=1
#SBATCH --cpus-per-task=4
#SBATCH --mem=12G
#SBATCH --time=01:00:00
#SBATCH --output=%x-%A_%a.out

set -euo pipefail

# Eight tasks, four at a time. Each picks its own rate.
rates=(0.3 0.1 0.03 0.01 0.003 0.001 0.0003 0.0001)
rate="${rates[$SLURM_ARRAY_TASK_ID]}"
echo "Task $SLURM_ARRAY_TASK_ID: learning rate $rate"

work="/mnt/fast/nobackup/users/$USER"
results="$work/sweep-$SLURM_ARRAY_JOB_ID/$rate"
mkdir -p "$results"

#SIM runtime=45m mem=9G gpu-mem=8G gpu-util=75
apptainer exec --nv --bind "$work" "$work/pytorch.sif" \
    python -u train.py --lr "$rate" --out "$results"
