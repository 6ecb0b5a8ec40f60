# Whole scripts as people write them, each with at most one slip.
f='%P|%j|%l|%m|%C|%D|%b|%f'
n=0
for line in '--gres=gpu:nvidia_geforce_rtx_3090:2' '--gres=gpu:3090:2' '--mem = 32G' '--time=72:00:01' '--time=2-23:59' '--job-name="my run" # named' '--cpus-per-task 6' '--partition=3090,a100' '--partition=3090, a100' '--nodes=1 --gpus-per-node=9' '--mem=500GB' '--mem=501G' '--mail-user=a@b.c --mail-type=BEGIN,END,FAIL' '--ntasks=$N'; do
  echo "## $line"
  printf '#!/bin/bash\n#SBATCH -p 3090\n#SBATCH --begin=now+1hour\n#SBATCH %s\n\necho training\n' "$line" > job.sh
  id=$(sbatch --parsable job.sh)
  echo "rc=$?"
  if [ -n "$id" ]; then squeue -h -j $id -o "$f"; fi
done
