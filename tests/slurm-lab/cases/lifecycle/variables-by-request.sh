# The variables that each kind of request sets.
for opts in "-n 5 -N 2" "-p a100 --gpus=2 --cpus-per-gpu=3" "-p 3090 --gpus-per-node=2 -N 2 --mem=3G" "-p 3090 --ntasks-per-node=3 --gpus-per-task=1 --mem-per-gpu=2G" "--exclusive" "-a 3-9:3%1 -J x" "--mem-per-cpu=100 -c 4 --export=NONE"; do
  echo "## $opts"
  sbatch -Q -W -o env.txt $opts --wrap env
  grep -E '^(CUDA|SLURM_(NTASKS|NPROCS|NNODES|TASKS|CPUS|GPUS|MEM|JOB_(CPUS|GPUS|NODELIST)|ARRAY_TASK))' env.txt | sort
done
