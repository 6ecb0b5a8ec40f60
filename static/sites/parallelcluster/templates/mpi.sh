#!/bin/bash
#SBATCH --job-name=flow
#SBATCH --partition=cpu
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
#SBATCH --cpus-per-task=24
#SBATCH --time=02:00:00
#SBATCH --output=%x-%j.out

export OMP_NUM_THREADS=$SLURM_CPUS_PER_TASK

#SIM runtime=90m mem=20G cpu-util=95
srun --mpi=pmix ./solver --case wing
