# The nodes, CPUs, GPUs and memory that steps take from several shapes of job.
cat > job.sh <<'END'
#!/bin/bash
for opts in "$@"; do
  echo "## $SLURM_JOB_NAME: srun $opts"
  srun -l $opts bash -c 'echo $SLURMD_NODENAME $SLURM_CPUS_ON_NODE [$CUDA_VISIBLE_DEVICES] $SLURM_GPUS_ON_NODE $SLURM_DISTRIBUTION $SLURM_NNODES' 2>&1 | sort
done
END
sbatch -Q -J gpus -p a100 -w aisurrey23 -n 2 --gpus=2 job.sh "-n 1 --mem=100M" "-n 1 --mem-per-cpu=100M" "-n 3 -O" "-n 1 --gres=gpu:1" "-n 1 --gpus=3" --gpus-per-task=1 --gpus-per-task=2 --gpu-bind=single:1 "-n 1 --exact" "-n 1 --mem-per-cpu=8G" "-n 1 --mem-per-gpu=1G" --gpus=0
sbatch -Q -J wide -p a100 -w aisurrey[21-22] --ntasks-per-node=2 --gres=gpu:2 -c 2 -N 2 job.sh "-n 3" "-N 1" "-N 1 -n 1 --gpus=1" "-n 2 --gpus=2" "-c 1" "-c 4 -n 2" "-c 4" "-m plane=1" --gres=none --gpus=3
sbatch -Q -J uneven -p 3090 -N 3 -n 6 job.sh "-n 4" "-n 2" "-N 2" "-N 2 -n 2" "-N 1 -n 1" "-m cyclic" "-r 1 -N 1 -n 1" "-r 5 -N 1 -n 1" "-w aisurrey01" "-x aisurrey11 -N 2 -n 2"
sbatch -Q -J whole -p 2080ti -N 2 --exclusive job.sh "" "-n 3" --ntasks-per-node=2 "--gpus=1 -n 1 -N 1" "-c 30"
while [ -n "$(squeue -h)" ]; do sleep 1; done; sleep 3
cat slurm-[1-4].out
for id in 1 2 3 4; do echo "## accounting of job $id"; sacct -P -n -j $id -o JobID,NTasks,NodeList,AllocTRES; done
