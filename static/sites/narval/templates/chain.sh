#!/bin/bash
#SBATCH --job-name=chain
#SBATCH --gpus-per-node=a100:1
#SBATCH --cpus-per-task=12
#SBATCH --mem=64G
#SBATCH --time=03:00:00
#SBATCH --signal=B:USR1@300
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --output=%x-%j.out

# Eight hours of work in jobs of three, which may use the most nodes and so start soonest.
#SIM runtime=8h mem=30G gpu-mem=24G checkpoint=30m
module load python/3.11
python train.py --device cuda --resume --checkpoint-dir "$SCRATCH/chain-$SLURM_JOB_ID" &

# Five minutes before the limit: save, and go back into the queue.
trap 'kill -USR1 $!; wait $!; scontrol requeue "$SLURM_JOB_ID"' USR1
wait $!
