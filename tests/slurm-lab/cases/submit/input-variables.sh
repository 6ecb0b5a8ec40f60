# SBATCH_* variables: flags, empty values, and clashes with typed options.
for setting in SBATCH_REQUEUE=0 SBATCH_NO_REQUEUE=1 SBATCH_NO_REQUEUE= SBATCH_NO_REQUEUE=no SBATCH_EXCLUSIVE= SBATCH_EXCLUSIVE=1 SBATCH_TIMELIMIT= SBATCH_GRES=gpu:1 SBATCH_MEM_PER_CPU=1G "SBATCH_MEM_PER_CPU=1G SBATCH_MEM_PER_NODE=2G" SLURM_NTASKS=3 SBATCH_ACCOUNT=nope; do
  echo "## $setting"
  id=$(env $setting sbatch --parsable --begin=now+1hour --wrap true)
  echo "rc=$?"
  if [ -n "$id" ]; then scontrol show job $id | grep -oE '(Requeue|OverSubscribe|ReqTRES)=[^ ]*'; fi
done
for pair in "SBATCH_MEM_PER_CPU=1G --mem=2G" "SBATCH_CPUS_PER_GPU=1 -c2" "SBATCH_EXCLUSIVE= -s" "SBATCH_TRES_PER_TASK=cpu=2 -c3"; do
  echo "## $pair"
  set -- $pair
  id=$(env $1 sbatch --parsable --begin=now+1hour $2 --wrap true)
  echo "rc=$?"
  if [ -n "$id" ]; then scontrol show job $id | grep -oE '(OverSubscribe|ReqTRES)=[^ ]*'; fi
done
