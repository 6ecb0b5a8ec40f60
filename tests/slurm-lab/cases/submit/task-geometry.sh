# Tasks, nodes and CPUs in combination, on 2080ti (six nodes of 60 CPUs).
for opts in "-n 7 -c 9" "-n 61" "-n 361" "-N 2-4 -n 3" "-N 3 -n 2" "--ntasks-per-node=5 -n 12" "--ntasks-per-node=31 -c 2" "-N 2 --ntasks-per-node=4 -n 6" "--mincpus=12" "-N 7" "-N 2-9 -c 30" "-n 4 --mem-per-cpu=100G" "-n 100 -O -N 1"; do
  echo "## $opts"
  id=$(sbatch --parsable --begin=now+2hours -p 2080ti $opts --wrap true)
  echo "rc=$?"
  if [ -n "$id" ]; then scontrol show job $id | grep -E 'NumNodes|ReqTRES|MinCPUsNode'; fi
done
