# How lists of array tasks are written, when tasks share a line, and the order of equals.
for spec in 1-9:2 0-10:2 0-12:2 0-15:3 0-12:3 1-199:2%3 1-20:2,40; do
  id=$(sbatch --parsable -H -a $spec --wrap true)
  echo "## $spec"; squeue -h -j $id -o '%i %K'; scancel $id
done
long=1,3,5,7,9,11,20,22,31,40,53,67,71,88,90,101,105,110,120,133,140,155,170,200
id=$(sbatch --parsable -H -a $long%2 --wrap true)
echo "## a long list"; squeue -h -j $id -o '%i %K'; squeue -h -j $id -o '%.90i'
scontrol show job $id | head -1
echo "## SLURM_BITSTR_LEN"; for room in 0 20; do SLURM_BITSTR_LEN=$room squeue -h -j $id -o '%i %K'; done
sleep 6
echo "## in sacct"; sacct -X -P -n -j $id -o JobID; scancel $id
sbatch -H -a 1-9 -J sweep --wrap true
for change in "9_1 TimeLimit=5" "9_2 Partition=a100" "9_3 JobName=other" "9_[4-5] Nice=4"; do
  echo "## JobId=$change"; scontrol update JobId=$change; echo "rc=$?"; squeue -h -S i -o '%i %A %j %P %r'
done
echo "## two reasons"; sudo -u admin scontrol hold 9_6; squeue -h -S i -o '%i %r'
echo "## one to a line"; squeue -h -r -o '%i %A %r'
echo "## records"; scontrol show job 9 | grep '^JobId'
echo "## one waiting task"; scontrol show job 9_8 | grep '^JobId'
echo "## no such task"; scontrol show job 9_20; echo "rc=$?"
echo "## cancelled"; scancel 9; sleep 2; squeue -h -t CA -j 9 -S i -o '%i %A %R|%r'
sbatch -Q -p rtx8000 --gpus=4 -t 10 -J first --wrap 'sleep 900'; sleep 3
for name in a b c; do sbatch -Q -p rtx8000 --gpus=4 -t 10 -J $name --wrap 'sleep 900'; done; sleep 7
echo "## equals that backfill has planned"; squeue -h -o '%j %Q %r %Y'
echo "## by expected start"; squeue -h --start -o '%j'
