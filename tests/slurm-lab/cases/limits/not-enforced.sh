# slurm.conf: EnforcePartLimits=NO
# Without EnforcePartLimits, jobs over a partition's limits are accepted and wait.
for opts in "-t 9:00:00" "-N 5" "-c 99" "-n 73" "-c 19" "--gres=gpu:3" "--mem=900G" "-p debug,a100 -t 9:00:00" "-p debug,a100 -N 5" "-p pair-project" "-p pair-project,a100" "-t 0"; do
  echo "## $opts"
  id=$(sbatch --parsable $opts --wrap 'sleep 900'); echo "rc=$?"
  if [ -n "$id" ]; then sleep 6; squeue -h -j $id -o '%T %P %r'; scancel $id; sleep 1; fi
done
