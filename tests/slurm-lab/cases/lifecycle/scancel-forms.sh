# scancel on tasks, with --verbose and --interactive.
sbatch -Q -J run --wrap 'sleep 900'
sbatch -Q -J over --wrap true
sbatch -Q -J held -H --wrap true
sudo -u bob sbatch -Q --wrap 'sleep 900'
sbatch -Q -a 1-20 --begin=now+1hour --wrap true
sudo -u bob sbatch -Q -H -a 1-4 --wrap true
sbatch -Q -J sweep -a 1-5%2 --wrap 'exec sleep 900'
sleep 6
for opts in "-v 99" "-v 2" "-v 5_99" "99.0" "-s USR1 2" "-s USR1 4" "-v -s CONT 1" "6" "6_[1-2]" "-u bob" "5_1 5_[2-4]" "-v 5_[8,10]" "5_13,5_14" "5_x" "0" "-t R 3" "-v -n nope" "-n nope 99" "-n over 2" "-u alice 4" "-w aisurrey21" "8" "-t PD 7" "-n sweep" "-v 5" "-f -s TERM 1"; do
  echo "## scancel $opts"; scancel $opts; echo "rc=$?"
  sleep 2; squeue -h -S i -o %i | tr '\n' ' '; echo
done
echo "## yes"; echo y | scancel -i -n held; echo; squeue -h -u alice -o %i
sbatch -Q -J shell --wrap 'sleep 900'; sleep 3
echo "## the batch shell"; scancel -b -n shell; sleep 8; sacct -P -n --name=shell -o State,ExitCode
echo "## accounting"; sacct -P -n -j 1,3,5 -o JobID,State,ExitCode
