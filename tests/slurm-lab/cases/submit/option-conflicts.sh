# Options that exclude one another, and which complaint comes first.
for opts in "-N2-4 -n1" "-Q -N2 -n1" "-N3 -n2 --ntasks-per-node=1" "-w aisurrey-debug0[1-3] -n2" "-w a[3-1]" "-w ./nope" "-F nope" "--tres-per-task=cpu=2 -c2" --tres-per-task=cpu=0 --tres-per-task=mem=1G "--tres-per-task=cpu=2 --cpus-per-gpu=2" "--tres-per-task=gres/gpu=1 --gpus-per-task=1 -n1" "--ntasks-per-gpu=2 --gpus-per-task=1" "--ntasks-per-gpu=2 --ntasks-per-node=1" "--hint=nomultithread --threads-per-core=1" "--exclusive=user -s" "--requeue --no-requeue" "-m plane=4 -N3 -n4" "-v -Q" "--ntasks-per-core=2 --threads-per-core=1" "--mem=1 --mem-per-cpu=1 -N2 -n1 --exclusive -s" "-N2 -n1 --exclusive -s -c2 --cpus-per-gpu=2" "-t x --nope" "--nope -t x" "-c x -t x"; do
  echo "## $opts"
  id=$(sbatch --parsable --begin=now+1hour $opts --wrap true)
  echo "rc=$?"
  if [ -n "$id" ]; then squeue -h -j $id -o '%D %C'; fi
done
