#!/bin/bash
#SBATCH --job-name=sweep
#SBATCH --partition=cpu
#SBATCH --array=0-23
#SBATCH --cpus-per-task=4
#SBATCH --mem=12G
#SBATCH --time=00:30:00
#SBATCH --output=%x-%A_%a.out

# 24 tasks of 4 CPUs fill one instance, so none of what is paid for stands idle.
#SIM runtime=20m mem=8G
./simulate --seed "$SLURM_ARRAY_TASK_ID" --threads "$SLURM_CPUS_PER_TASK"
