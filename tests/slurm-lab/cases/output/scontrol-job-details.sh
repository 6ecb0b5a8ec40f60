# scontrol show job's optional lines and other forms, show step, and write batch_script.
volatile='Time=20|RunTime=|LastSchedEval=|AllocNode|SrunHost'
echo "## nothing"; scontrol show job; scontrol show step
sbatch -Q -p 3090_risk -N 2 -n 5 --gpus=3 --mem-per-gpu=1G --mail-type=ALL --mail-user=a@b.org --wrap 'srun -n 2 -N 2 sleep 900'; sleep 4
echo "## details"; scontrol -d show job 1 | grep -vE "$volatile"
echo "## may be preempted"; scontrol show job 1 | grep -o 'PreemptTime=.*'
sudo -u bob sbatch -Q -p a100 -N 2 --exclusive --wrap 'sleep 900'; sleep 3
echo "## whole nodes"; scontrol show job 2 -d | grep -E 'Nodes=|GRES|OverSub'
srun -Q -p a100 -J mine --gpus-per-node=1 --exclusive=user --mem=0 sleep 200 2> /dev/null & sleep 4
echo "## from srun"; scontrol show job 3 | grep -vE "$volatile"
sbatch -Q -H --wrap true; scancel 4
echo "## cancelled while held"; scontrol show job 4 | grep -vE "$volatile"
echo "## one line"; scontrol -o show job 4 | cut -d' ' -f1-12; scontrol -o show job 4 | grep -o 'Command=.*'
echo "## steps"; scontrol show step 1 | grep -vE 'SrunHost|StartTime'
for args in "job=2" "jobid 2" "job abc" "job 1,2" "step 99" "step 1.9" "step 4"; do
  echo "## show $args"; scontrol show $args > shown; echo "rc=$?"; head -1 shown
done
for args in "1" "1 copy.sh" "1 -" "2 -" "3 -" "99"; do
  echo "## write batch_script $args"; scontrol write batch_script $args; echo "rc=$?"
done
for opts in "-c 3" "-n 4 -c 3" "-n 40 -c 4" "-n 70" "-N 1" "-N 1-3" "-N 2 -c 2" "--ntasks-per-node=3" "--gpus=10" "-O -n 4" "-n 2 --gpus-per-task=1" "--kill-on-invalid-dep=yes --spread-job" "--gres=gpu:1 --gres-flags=enforce-binding" "--gpus=1 --cpus-per-gpu=3" "--cores-per-socket=2 --prefer=fs_weka"; do
  for wait in -H "-d afterany:1"; do
    id=$(sbatch --parsable -p 3090 $wait $opts --wrap true)
    echo "## $wait $opts"; squeue -h -j $id -o '%D %C %c'
    scontrol show job $id | grep -E 'NumNodes|Tres|=Yes|Prefer'
  done
done
echo "## a reason with spaces"; scontrol requeuehold 1; sleep 6; scontrol show job 1 | grep -E 'JobState|Restarts|NodeList|NumNodes|AllocTRES|BatchHost'
squeue -h -j 1 -o '%N|%B|%C|%D'
scancel 3; wait
