#!/bin/bash
#SBATCH --job-name=finetune
#SBATCH --partition=2080ti
#SBATCH --gpus=1
#SBATCH --cpus-per-task=4
#SBATCH --mem=16G
#SBATCH --time=06:00:00
#SBATCH --output=%x-%j.out

# No -u: conda's own scripts read variables that are not set.
set -eo pipefail

# A batch job has no conda command until this file is read.
work="/mnt/fast/nobackup/users/$USER"
source "$work/miniforge3/etc/profile.d/conda.sh"
conda activate research

#SIM runtime=4h30m mem=12G gpu-mem=9G gpu-util=80
python -u finetune.py --device cuda "$@"
