# Prepare, train as an array, then gather; one training task fails.
prep=$(sbatch --parsable -J prep --wrap 'sleep 12; echo data > data.txt')
train=$(sbatch --parsable -J train -d afterok:$prep -a 1-3 -o 'train-%a.log' --wrap 'cat data.txt; echo task $SLURM_ARRAY_TASK_ID of $SLURM_ARRAY_TASK_COUNT; sleep 15; [ $SLURM_ARRAY_TASK_ID != 2 ]')
sbatch -Q -J gather -d afterok:$train --wrap true
sbatch -Q -J first -d afterok:${train}_1 --wrap true
sbatch -Q -J rescue -d afternotok:$train --wrap 'echo $SLURM_JOB_NAME'
sbatch -Q -J tidy -d afterany:$train --wrap true
sleep 5
echo "## preparing"; squeue -h -S j -o '%j %T %r %E'
sleep 16
echo "## training"; squeue -h -S j,i -o '%j %T %r %E'
sleep 30
echo "## afterwards"; squeue -h -S j -o '%j %T %r %E'
echo "## logs"; cat train-*.log
echo "## states"; sacct -X -n -P -o JobID,JobName,State,ExitCode | sort
echo "## rescue"; cat slurm-5.out
echo "## give up"; scancel -n gather; sleep 3; sacct -j 3 -n -P -o JobID,State,ExitCode,NodeList
