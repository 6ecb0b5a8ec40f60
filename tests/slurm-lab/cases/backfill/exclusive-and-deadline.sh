# Whole-node jobs, one user's nodes, and deadlines.
sbatch -Q -J a -N 4 -c 2 -t 100 --wrap 'sleep 900'; sleep 4
echo "## exclusive waits"; sbatch -Q -J whole --exclusive -t 30 --wrap 'sleep 900'; sleep 7; squeue -h -n whole -o '%T %r %Y'
echo "## a long small job goes elsewhere"; sbatch -Q -J small --nice=50 -t 200 --wrap 'sleep 900'; sleep 7; squeue -h -n small -o '%T %R'
scancel -u alice; sleep 4
echo "## --exclusive=user"; sbatch -Q -p rtx8000 -J mine --exclusive=user --wrap 'sleep 900'; sleep 4
sbatch -Q -p rtx8000 -J also --wrap 'sleep 900'; sleep 4
sudo -u bob sbatch -Q -p rtx8000 -J bob --wrap 'sleep 900'; sleep 7; squeue -h -S i -o '%j %T %R'
scancel -u alice; sleep 6
echo "## the other way round"; sbatch -Q -p rtx8000 -J mine --exclusive=user --wrap 'sleep 900'; sleep 7; squeue -h -S i -o '%j %T %R'
for opts in "-t 60 --deadline=now+30minutes" "-t 20 --deadline=now+30minutes" "--deadline=now+1hour" "-t 60 --time-min=10 --deadline=now+30minutes" "-t 10 --time-min=20" "-t 10 --begin=now+1hour --deadline=now+30minutes"; do
  echo "## $opts"
  id=$(sbatch --parsable $opts --wrap 'sleep 900' 2>/dev/null); echo "rc=$?"
  if [ -n "$id" ]; then sleep 5; squeue -h -t all -j $id -o '%T %r'; scancel $id; fi
done
