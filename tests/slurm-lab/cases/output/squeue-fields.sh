# Each of squeue's columns, for jobs that run, wait and have ended.
printf '#!/bin/bash\nsrun -n1 sleep 900 &\nsleep 1\nsrun -n1 -J named -c 1 --mem=100 -t 5 --overlap sleep 800\n' > job.sh
sbatch -Q -p a100 --gres=gpu:2 -n 2 -c 4 --mem=8G -t 90 -J train -C fs_weka --comment=hi -o o-%j.txt job.sh a b; sleep 3
sudo -u bob sbatch -Q -p 3090 -N 3 --exclusive --wrap 'sleep 900'; sleep 3
sbatch -Q -J fails --wrap 'exit 3'; sleep 3
sbatch -Q -p a100,3090 -H -N 1-2 --gpus=2 -n 2 --cpus-per-gpu=2 --mem-per-gpu=2G -x aisurrey11 --nice=5 --time-min=5 --contiguous --no-requeue -d afterany:1 -i in -e err --prefer=fs_weka --wrap true
sbatch -Q --begin=now+1hour -w aisurrey-debug01 --ntasks-per-node=2 -s --threads-per-core=1 --sockets-per-node=1 --wrap true
sbatch -Q -H -J gone --wrap true; scancel -n gone
sbatch -Q -p rtx8000 --gpus=2 -a 1-6%4 -t 10 --wrap 'sleep 900'
sleep 7
for letter in a A b B c C d D E f F g G h H i I j J k K l m n N o O p P q Q r R s t T u U v w W x X y Y z Z; do
  echo "## %$letter"; squeue -t all -S i -o %$letter 2>&1 | tr '\n' '|'; echo
done
for name in AllocNodes BatchFlag Cluster cpus-per-task cpus-per-tres DerivedEC exit_code gres HetJobID MaxCPUs MaxNodes mem-per-tres MinTime NTPerNode NumTasks Prefer Requeue RestartCnt StdErr StdIn StdOut tres-alloc tres-per-job tres-per-task; do
  echo "## $name"; squeue -t all -S i -O $name: | tr '\n' '|'; echo
done
echo "## steps"; squeue -s -o '%i|%j|%A|%N|%P|%u|%l'
echo "## steps by name"; squeue -s -O StepID:12,JobID:7,ArrayJobID:7,NumCPUs:9,StepState
for opts in "-s 1.0" "--steps=1.1,2.batch" "-s -j 7" "-s -u bob" "-j 7" "-r -j 7" "-j 7_1,7_6" "-j 7_4,7_5" "-j 8" "-j 98,99" "-j 7_77" "-P" "-P -p 3090" "-w nope" "-w aisurrey[11,21]" "-q normal -j 1" "-R x" "-u 1002" "-u bob --me" "-S -t,+i" "-S l,i" "-S -m,i" "-S -D,-i" "-S N -t R" "-t cd,f,ca" "-n TRAIN" "-M nope" "-j 0" "-l" "-O JobID"; do
  echo "## squeue $opts"; squeue -h -o '%i %P' $opts; echo "rc=$?"
done
echo "## --noconvert"; squeue -S i --noconvert -o %m
echo "## --expand-patterns"; squeue -S i --expand-patterns -O StdOut:50
echo "## --only-job-state"; squeue --only-job-state -j 1
echo "## variables"; SQUEUE_FORMAT2=JobID:4,UserName SQUEUE_USERS=bob squeue
echo "## a cluster"; squeue -M aisurrey -j 1 -o %i
