# Backfill around a maintenance window, with --time-min and with wide jobs.
sudo -u admin scontrol create reservation ReservationName=m StartTime=now+3hours Duration=60 Nodes=aisurrey[30-31] Users=root Flags=MAINT
for opts in "-t 600" "-N 2 -t 600" "-N 2 -t 100" "-w aisurrey30 -t 600" "-w aisurrey30 -t 600 --time-min=300" "-N 3 -t 170" "-N 1-3 -t 600"; do
  echo "## $opts"
  id=$(sbatch --parsable -p rtx5000 $opts --wrap 'sleep 900'); sleep 7
  squeue -h -j $id -o '%T %R %Y'; scancel $id; sleep 3
done
echo "## a job held back by maintenance does not block the queue"
sbatch -Q -p rtx5000 -J wide -N 3 -t 600 --wrap 'sleep 900'; sleep 5
sbatch -Q -p rtx5000 -J short --nice=100 -t 60 --wrap 'sleep 900'; sleep 7
sbatch -Q -p rtx5000 -J long --nice=200 -t 600 --wrap 'sleep 900'; sleep 7
squeue -h -S i -o '%j %T %R'
