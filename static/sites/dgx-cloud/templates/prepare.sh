#!/bin/bash
#SBATCH --job-name=tokenise
#SBATCH --partition=cpu
#SBATCH --cpus-per-task=16
#SBATCH --mem=64G
#SBATCH --time=02:00:00
#SBATCH --output=%x-%j.out

#SIM runtime=80m mem=40G writes=20G
python tokenise.py --workers "$SLURM_CPUS_PER_TASK" --output-dir "/lustre/fs0/scratch/$USER"
