# Options that srun and salloc refuse before they reach the controller.
for opts in --requeue --array=1-2 "-t x" "-c 0" --signal=B:USR1 "--mem=1 --mem-per-cpu=1" --immediate=x --cpu-bind=x "--overlap --exclusive" "--exact --whole" "--pty -o x" "-r 1" "-r 1 -w a" -Z --x11 --mpi=x --ex --no --version; do
  echo "## srun $opts"
  srun $opts true; echo "rc=$?"
done
for opts in --output=x -l "-N x" --kill-command=x "--exclusive -s" "-m plane=4 -N3 -n4" --no --container=x; do
  echo "## salloc $opts"
  salloc $opts true; echo "rc=$?"
done
