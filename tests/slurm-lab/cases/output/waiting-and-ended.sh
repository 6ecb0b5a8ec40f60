# Less common columns for jobs in several states.
sbatch -Q -p a100 -N 2 --gres=gpu:4 -C fs_weka -t 1-0 -J wide --wrap 'sleep 900'; sleep 3
sbatch -Q -p 3090,a100 -n 8 -d singleton -J wide -x aisurrey11 --mem-per-cpu=2500 --wrap true
sbatch -Q -t 5 -J bad --wrap 'kill -9 $$'; sleep 6
for cmd in "squeue -t all -o %i|%e|%x|%n|%W|%Z -j 2" "squeue -t all -O JobID:6,StateCompact:4,exit_code:6,NumTasks:6,cpus-per-task:6,MinMemory:8" "squeue -j 2 --start" "squeue -t PD -o %.5i%20P%.10m%.4D%.20E" "squeue -j 1 -O Partition:.8,NodeList:.20,Feature:.10,StdOut:40" "sacct -j 3 -o JobID,State,ExitCode,DerivedExitCode,Reason" "sacct -j 2 -P -o JobID,Partition,State,NodeList,ReqMem,Start,End,Elapsed" "sinfo -p a100 -o %20N%10c%10m%25f%10G" "sinfo -p a100 -O Partition,Available,CPUs,Memory,NodeAIOT" "sinfo -R" "sacctmgr show qos format=name%10,usagefactor,maxjobspu" "sprio -j 2"; do
  echo "## $cmd"
  $cmd; echo "rc=$?"
done
