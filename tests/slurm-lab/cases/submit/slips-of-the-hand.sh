# Typing mistakes on the command line.
printf '#!/bin/bash\ntrue\n' > job.sh; mkdir folder
for opts in "--partion=a100 job.sh" "-partition=a100 job.sh" "--time 1h job.sh" "--mem=16 GB job.sh" "--nodes=0 job.sh" "-c 0 job.sh" "--gres gpu:1 -p A100 job.sh" "--array=5-1 job.sh" "--array=0-1001 job.sh" "--dependency=afterok job.sh" "--signal=USR9@10 job.sh" "--mail-type=DONE job.sh" "folder" "jobs.sh" "--wrap=true job.sh" "--time-min=20 -t 10 job.sh"; do
  echo "## $opts"
  sbatch -Q $opts; echo "rc=$?"
done
