#!/bin/bash
#SBATCH --job-name=analysis
#SBATCH --cpus-per-task=2
#SBATCH --mem=10G
#SBATCH --time=01:00:00
#SBATCH --mail-type=END,FAIL
#SBATCH --output=%x-%j.out

# 10 GB counts as 2.5 cores, so here it is the memory that is charged.
#SIM runtime=40m mem=8G
module load scipy-stack
python analyse.py
