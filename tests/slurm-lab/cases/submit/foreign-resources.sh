# The #PBS and #BSUB options that sbatch translates, drops or refuses.
for text in 'echo\n#PBS -N late' '#SBATCH --ignore-pbs\n#PBS -N x' '#PBS -P project' '#PBS foo' '#PBS -N' '#PBS -m x' '#PBS -V -j oe -S /bin/sh' '#PBS -l walltime=x' '#PBS -l walltime=90,mem=4gb,nodes=1:ppn=2' '#PBS -l pmem=4gb' '#PBS -l ngpus=1' '#PBS -l nodes=1:ppn=4:gpus=1' '#PBS -l nodes=2:ppn=4+1:ppn=2' '#PBS -l select=2:ncpus=8:mpiprocs=2:mem=8gb' '#PBS -l foo=bar,walltime=5' '#BSUB -M 4000' '#BSUB -n 2,4' '#BSUB -W 1:30' '#BSUB -R "rusage[mem=4]"' '#BSUB -gpu num=1' '#PBS -N pbs\n#BSUB -J lsf' '#PBS -q a100\n#BSUB -J lsf'; do
  echo "## $text"
  printf "#!/bin/bash\n$text\ntrue\n" > job.sh
  id=$(sbatch --parsable --begin=now+1hour job.sh)
  echo "rc=$?"
  if [ -n "$id" ]; then squeue -h -j $id -o '%P %j %l %D %C %m %b'; fi
done
