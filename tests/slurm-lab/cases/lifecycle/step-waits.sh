# Steps that want what another step has.
submit() { printf '#!/bin/bash\n%s\n' "$3" | sbatch -Q -p 3090 -J "$1" $2; }
submit whole "-n 2" 'srun -n 1 sleep 5 & sleep 2; srun -n 1 echo second; wait'
submit exact "-n 2" 'srun -n 1 --exact sleep 5 & sleep 2; srun -n 1 --exact echo second; wait'
submit memory "-n 2 --mem=8G" 'srun -n 1 --exact sleep 5 & sleep 2; srun -n 1 --exact echo second; wait'
submit overlap "--mem=2G" 'srun sleep 5 & sleep 2; srun --overlap echo second; wait'
submit overlap-per-cpu "" 'srun sleep 7 & sleep 2; srun --overlap echo second; srun --overlap --mem=0 echo third; wait'
submit immediate "" 'srun sleep 5 & sleep 2; srun -I echo second; srun echo third; wait'
submit other-node "-N 2" 'srun -N 1 -n 1 sleep 6 & sleep 2; srun -N 1 -n 1 true; srun -N 1 -n 1 true; wait'
submit left-behind "" '(sleep 2; echo late) & echo done'
while [ -n "$(squeue -h)" ]; do sleep 1; done; sleep 3
for id in 1 2 3 4 5 6 7 8; do
  echo "## $(sacct -X -P -n -j $id -o JobName)"
  cat slurm-$id.out; sacct -P -n -j $id -o JobID,State,AllocCPUS
done
