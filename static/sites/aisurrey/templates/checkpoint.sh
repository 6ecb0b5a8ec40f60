#!/bin/bash
#SBATCH --job-name=long-train
#SBATCH --partition=3090_risk
#SBATCH --gpus=1
#SBATCH --cpus-per-task=4
#SBATCH --mem=32G
#SBATCH --time=12:00:00
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --output=%x-%j.out

set -euo pipefail

# A preempted job is queued again under the same id and runs
# this script from the top, so it finds its own checkpoints.
work="/mnt/fast/nobackup/users/$USER"
checkpoints="$work/checkpoints/$SLURM_JOB_ID"
mkdir -p "$checkpoints"
echo "Attempt $((${SLURM_RESTART_COUNT:-0} + 1)) on $(hostname)"

# train.py saves every 20 minutes, so little is ever lost. There
# is no srun, which would end it as soon as preemption begins.
#SIM runtime=9h mem=24G gpu-mem=18G gpu-util=85 checkpoint=20m
apptainer exec --nv --bind "$work" "$work/pytorch.sif" \
    python -u train.py --checkpoint-dir "$checkpoints" \
    --checkpoint-minutes 20 --resume latest
