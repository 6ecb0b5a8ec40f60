# The variables of a step's last task, of salloc's command, and of jobs with less usual options.
cat > show.sh <<'END'
#!/bin/bash
[ "${SLURM_STEP_ID:+$SLURM_PROCID}" = "${SLURM_STEP_ID:+$((SLURM_NTASKS - 1))}" ] || exit 0
env | grep -E '^(SLURM|SRUN|CUDA|MAIL)' | grep -vE '_TIME=|_PID=|_PORT=' | sort
END
chmod +x show.sh
for opts in "" "-p a100 -N 2 -n 5" "-p a100 --gpus=2 --ntasks-per-gpu=2" "-p a100 -n 2 -c 2 --gpus-per-task=1 --mem=3G" "-p 3090 -N 2 -n 4 -m cyclic"; do
  echo "## a step in: $opts"
  sbatch -Q -o env.out $opts --wrap 'srun ./show.sh'; while [ -n "$(squeue -h)" ]; do sleep 1; done
  cat env.out
done
for opts in "--export=NONE --open-mode=append" "--export=ALL" "-p a100 --gpus-per-node=2 --cpus-per-gpu=3" "-p a100 --gpus=2 --gpus-per-task=1" "--array=2-6:4%1" "--array=1,3,5%1" "-n 4 -O --mem=0"; do
  echo "## sbatch $opts"
  rm env.out; sbatch -Q -o env.out $opts show.sh; while [ -n "$(squeue -h)" ]; do sleep 1; done
  cat env.out
done
for command in srun "srun -p a100 --gpus=1 -c 2 --mem=1G -J x" "salloc -Q" "salloc -Q -p a100 -N 2 -n 3 -c 2 --gpus=2 --mem=2G" "salloc -Q srun"; do
  echo "## $command"; $command ./show.sh; sleep 2
done
