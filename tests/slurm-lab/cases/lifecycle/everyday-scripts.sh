# Patterns from everyday job scripts.
submit() { printf '#!/bin/bash\n%s\n' "$3" | sbatch -Q -J "$1" -o '%x.out' $2; }
submit hosts "-p 3090 -N 2 --ntasks-per-node=2 --gpus-per-node=2" 'master=$(scontrol show hostnames $SLURM_JOB_NODELIST | head -1); echo $master; srun bash -c "echo \$SLURM_PROCID/\$SLURM_NTASKS \$SLURM_NODEID.\$SLURM_LOCALID $master" | sort'
submit exit-trap "-p 2080ti" 'set -e; trap "echo cleanup \$?" EXIT; srun bash -c "exit 5"; echo unreachable'
submit requeues "-p 2080ti --open-mode=append" 'echo run ${SLURM_RESTART_COUNT:-0}; [ -n "$SLURM_RESTART_COUNT" ] || { scontrol requeue $SLURM_JOB_ID; exec sleep 30; }'
submit farm "-p a100 -n 2 --gpus=2" 'for i in 1 2; do srun -n 1 --exact --gpus=1 -o farm$i.txt bash -c "echo \$CUDA_VISIBLE_DEVICES; sleep 4" & sleep 1; done; wait; cat farm?.txt'
submit watcher "-p 2080ti -c 2" 'srun sleep 5 & sleep 2; squeue -h -s -j $SLURM_JOB_ID -o "%i %j %N" | sort; wait'
submit nested "-p rtx5000 -n 2 --mem=1G" 'sbatch -Q -J child -o child.out -p 2080ti --wrap "env | grep -E \"NTASKS|_MEM_|JOB_NAME\" | sort; srun true"'
submit both-files "-p 2080ti -e both-files.out" 'echo a; echo b >&2; echo c'
submit redirected "-p 2080ti" 'exec > own.txt 2>&1; echo inside; srun false'
submit input "-p 2080ti -i /dev/null -D /tmp -o /home/alice/input.out" 'cat; pwd; echo $SLURM_SUBMIT_DIR; srun pwd'
submit uneven "-p 3090 -n 50 --mem=1G" 'echo $SLURM_TASKS_PER_NODE $SLURM_JOB_CPUS_PER_NODE; srun -n 12 -l true; srun hostname | sort | tail -1'
submit threads "-p 2080ti -c 4" 'srun printenv SLURM_CPUS_PER_TASK; SRUN_CPUS_PER_TASK=2 srun printenv SLURM_CPUS_PER_TASK SLURM_CPUS_ON_NODE | sort'
sleep 15; scontrol update JobId=3 StartTime=now
while [ -n "$(squeue -h)" ]; do sleep 1; done; sleep 3
for name in hosts exit-trap requeues farm watcher child both-files redirected input uneven threads; do
  echo "## $name"
  sed 's/ AT [^ ]*//' $name.out; sacct -D -P -n --name $name -o JobName,State,ExitCode,NTasks,AllocCPUS
done
