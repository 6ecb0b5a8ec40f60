#!/bin/bash
#SBATCH --job-name=assemble
#SBATCH --partition=cpu
#SBATCH --ntasks=8
#SBATCH --mem-per-cpu=8G
#SBATCH --time=01:00:00
#SBATCH --output=%x-%j.out

# 8 tasks of 8 GB are 64 GB in all. Try --mem-per-cpu=64G, and turn memory scheduling on and off.
#SIM runtime=40m mem=6G
srun ./assemble --reads sample.fastq
