#!/bin/bash
#SBATCH --job-name=train
#SBATCH --gpus-per-node=a100:1
#SBATCH --cpus-per-task=12
#SBATCH --mem=64G
#SBATCH --time=03:00:00
#SBATCH --output=%x-%j.out

#SIM runtime=2h mem=30G gpu-mem=24G reads=40G
module load python/3.11

# The node's own disk is the fastest, and is emptied when the job ends.
virtualenv --no-download "$SLURM_TMPDIR/env"
source "$SLURM_TMPDIR/env/bin/activate"
pip install --no-index torch torchvision
tar xf "$PROJECT/datasets/images.tar" -C "$SLURM_TMPDIR"

python train.py --device cuda --data "$SLURM_TMPDIR/images"
