# What each way of signalling a job does to its script and its step.
submit() { printf '#!/bin/bash\n%s\n' "$1" | sbatch -Q -p 3090; }
ways=("1.0" "-s TERM 2" "-s INT 3.0" "-f -s USR1 4" "-f -s USR1 5" "-b 6" "-b -s TERM 7" "8" "-s TERM 9")
for id in 1 2 3; do submit 'srun sleep 60; echo after $?'; done
submit 'trap "echo trapped" USR1; srun sleep 60; echo after $?'
submit 'trap "echo trapped" USR1; sleep 60; echo after $?'
for id in 6 7; do submit 'sleep 60; echo after $?'; done
submit 'trap "echo trapped; sleep 2; srun true; exit 3" TERM; sleep 60 & wait'
submit 'sleep 15; echo after $?'
sleep 8
for way in "${ways[@]}"; do scancel $way; done
while [ -n "$(squeue -h)" ]; do sleep 1; done; sleep 3
for id in 1 2 3 4 5 6 7 8 9; do
  echo "## scancel ${ways[id - 1]}"
  sed 's/ AT [^ ]*//' slurm-$id.out | sort; sacct -P -n -j $id -o JobID,State,ExitCode,DerivedExitCode
done
