# Which refused jobs leave a record.
for opts in "-p a100 --mem=2T" "-p a100 --gres=gpu:9" "-p a100 -c 200" "-p a100 -N 7" "-t 9-0" "-p nope" "-C fs_weka" "-p pair-project" "--test-only --gres=gpu:9"; do
  sbatch -J "$opts" $opts --wrap true 2> /dev/null
done
srun -J srun -p a100 --gres=gpu:9 true; sleep 8
echo "## accounting"; sacct -P -o JobID,JobName,State,ExitCode,Partition,AllocCPUS,NodeList,ReqTRES,AllocTRES,Start,Reason,Timelimit
echo "## queue"; squeue; squeue -t all -S i
