# sprio when nothing is queued, and for priorities that are set outright.
for opts in "" "-j 1" "-u alice" "-h -j 1"; do echo "## empty: $opts"; sprio $opts; echo "rc=$?"; done
sbatch -Q -p rtx8000 --exclusive --wrap 'sleep 900'; sleep 3
sudo -u admin sbatch -Q -p rtx8000 --priority=77 --nice=5 --wrap true
sbatch -Q -p rtx8000 --nice=5 --wrap true; sleep 2
sudo -u admin scontrol update JobId=3 Priority=88; sleep 2
echo "## weighted"; sprio
echo "## normalised"; sprio -n
echo "## nice"; squeue -t PD -o '%i %Q %y'
