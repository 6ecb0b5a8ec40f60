# aftercorr judges each task alone: beside another condition, after the first array has ended, and without a partner.
gate=$(sbatch --parsable -H -p 2080ti --mem=1G --wrap true)
first=$(sbatch --parsable -a 1-4 -p 2080ti --mem=1G --wrap 'exit $((SLURM_ARRAY_TASK_ID == 3))')
second=$(sbatch --parsable -a 1-4 -d afterok:$gate,aftercorr:$first -p 2080ti --mem=1G --wrap true)
sleep 15

echo "## The first array has ended"
squeue -h -r -j $second -o '%i %T %r %E' | sort

echo "## So has the third job"
scontrol release $gate
sleep 20
squeue -h -r -o '%i %T %r %E' | sort
sacct -n -X -P -j $second -s CD -S now-1hour -E now -o jobid | sort

echo "## Submitted after the first array's end"
third=$(sbatch --parsable -a 1-5 -d aftercorr:$first -p 2080ti --mem=1G --wrap true)
sleep 20
squeue -h -r -j $third -o '%K %T %r %E'
sacct -n -X -P -j $third -s CD -S now-1hour -E now -o jobid | cut -d_ -f2 | sort

echo "## A task with no partner waits for the whole array"
short=$(sbatch --parsable -a 1-2 -p 2080ti --mem=1G --wrap 'sleep $((SLURM_ARRAY_TASK_ID * 25 - 25))')
long=$(sbatch --parsable -a 1-3 -d aftercorr:$short -p 2080ti --mem=1G --wrap 'sleep 900')
sleep 15
squeue -h -r -j $long -o '%K %T %r' | sort
sleep 25
squeue -h -r -j $long -o '%K %T %r' | sort
