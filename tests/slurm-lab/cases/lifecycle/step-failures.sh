# How srun reports tasks that fail, and where their streams go.
cat > job.sh <<'END'
#!/bin/bash
try() { echo "## srun $*"; srun "$@" 2>&1 | sed 's/ AT [^ ]*//' | sort; echo "rc=${PIPESTATUS[0]}"; }
touch plain; printf 'one\ntwo\n' > input
try bash -c 'exit $SLURM_PROCID'
try -n 1 bash -c 'kill -9 $$'
try -n 1 bash -c 'kill -USR1 $$'
try bash -c '[ $SLURM_PROCID = 1 ] && exit 200; sleep 1; kill -9 $$'
try -K bash -c '[ $SLURM_PROCID = 1 ] && sleep 1 && exit 3; exec sleep 20'
try -n 1 ./nope
try -n 1 ./plain
try -n 1 -D /nope pwd
try -n 1 --export=A=1 hostname
try -n 1 --pty echo plain
try -n 1 -J other printenv SLURM_JOB_NAME
try -l -i input cat
try -l -o 1 echo only
try -o none echo nothing
try -l -o logs/both.txt echo labelled; sort logs/both.txt
try -o task%t.%s.txt printenv SLURM_PROCID; grep . task*.txt
try -n 1 -e errors.txt bash -c 'echo out; echo err >&2'; cat errors.txt
echo "## input goes to every task"; echo in | srun cat
echo "## srun swallows a loop's input"; while read line; do srun -n 1 echo $line; done < input
END
sbatch -Q -p 3090 -n 2 job.sh
while [ -n "$(squeue -h)" ]; do sleep 1; done; sleep 3
cat slurm-1.out
echo "## accounting"; sacct -P -n -o JobID,State,ExitCode,DerivedExitCode
