#!/bin/bash
#SBATCH --job-name=long-run
#SBATCH --partition=cpu
#SBATCH --exclusive
#SBATCH --time=12:00:00
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --output=%x-%j.out

# Turn the spot queue on and choose it above. A job that loses its instance is requeued, and starts here again.
echo "Start number $((${SLURM_RESTART_COUNT:-0} + 1)) on $(hostname)"

#SIM runtime=8h mem=100G checkpoint=30m
./simulate --checkpoint-dir checkpoints --resume
