#!/bin/bash
#SBATCH --job-name=unload --gpus=1 --cpus-per-task=4 --time=03:00:00
nvidia-smi
