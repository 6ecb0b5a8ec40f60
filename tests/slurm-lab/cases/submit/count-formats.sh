# Counts that are odd, huge or not numbers at all.
for opts in --nodes={1-,-2,1-x,x-1,1.5,+2,2-0,2-2,1-2-3,99999999999,2x,2:} --ntasks={2k,+2,010,0x2,2147483647,99999999999,} --cpus-per-task={,+3,2x} --mincpus=0 --tasks-per-node=x --tasks-per-node=2 --ntasks-per-core=0 --sockets-per-node=1-2 --cores-per-socket=0 --threads-per-core=x --cpus-per-gpu=0 --switches=0 --wait-all-nodes=2 --nice --nice=5x --nice=2147483646 --priority=-1 --priority=99999999999 --tmp=1.5G "-B 1:x" "-B 1:2"; do
  echo "## $opts"
  id=$(sbatch --parsable --begin=now+1hour $opts --wrap true)
  echo "rc=$?"
  if [ -n "$id" ]; then squeue -h -j $id -o '%D %C %y'; fi
done
