# sbatch --wait, working directories and standard input.
echo "## success"; sbatch -W --wrap 'echo fine'; echo "rc=$?"; cat slurm-1.out
echo "## failure"; sbatch -W --parsable --wrap 'exit 42'; echo "rc=$?"
echo "## array"; sbatch -W -a 1-3 --wrap 'exit $SLURM_ARRAY_TASK_ID'; echo "rc=$?"
echo "## directory"; mkdir work; sbatch -Q -W -D work -o here.txt --wrap 'pwd; echo $SLURM_SUBMIT_DIR'; cat work/here.txt
echo "## input"; printf 'one\ntwo\n' > in.txt; sbatch -Q -W -i in.txt -o count.txt --wrap 'wc -l'; cat count.txt
echo "## two streams"; sbatch -Q -W -J two -o %x.%u.out -e %x.%N.err --wrap 'echo out; echo err >&2'; ls two.*; cat two.*
echo "## from a pipe"; printf '#!/bin/bash\necho $SLURM_JOB_NAME $SLURM_JOB_PARTITION $SLURM_CPUS_ON_NODE\n' | sbatch -Q -W -c 3 -o pipe.txt; cat pipe.txt
echo "## set -e"; printf '#!/bin/bash\nset -e\nls nothing\necho after\n' > strict.sh; sbatch -Q -W -o strict.txt strict.sh; echo "rc=$?"; cat strict.txt
echo "## a job that submits"; sbatch -Q -W -J parent -o parent.txt --wrap 'sbatch -H -J child --wrap true'; cat parent.txt; squeue -h -o '%j %r'
echo "## accounting"; sacct -X -n -P -o JobID,JobName,State,ExitCode
