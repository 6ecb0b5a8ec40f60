#!/bin/bash
#SBATCH --job-name=md
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=64
#SBATCH --mem=0
#SBATCH --time=12:00:00
#SBATCH --output=%x-%j.out

#SIM runtime=9h mem=2G
module load gcc/12.3 openmpi/4.1.5 gromacs/2024.4
cd "$SCRATCH" || exit
srun gmx_mpi mdrun -deffnm md
