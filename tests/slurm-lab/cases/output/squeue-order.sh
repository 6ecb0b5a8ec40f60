# The order of jobs that the sort letters do not part: latest start first, then those with none, newest first.
sbatch -Q -p rtx8000 --gpus=4 --wrap 'sleep 900'; sleep 3
sbatch -Q -p l40s_risk --exclusive -t 1-12 --wrap 'sleep 900'; sleep 3
for name in a b c; do sbatch -Q -p rtx8000 --gpus=4 -J $name --wrap 'sleep 900'; done
for name in a b c d; do sbatch -Q -p l40s_risk --gpus=1 -t 1-0 --exclusive -J $name --wrap 'sleep 900'; done
for name in a b c; do sbatch -Q -d afterok:1 -J $name --wrap true; done
for name in a b c; do sbatch -Q -p a100 -H -J $name --wrap true; done
sleep 7
echo "## default"; squeue -o '%i %P %j %Y %r'
for opts in "-S u" "-S S" "-S -S" "-S P" "-S -p" "-S j" "-j 10,11,12" "--start"; do
  echo "## $opts"; squeue -h -o %i $opts | tr '\n' ' '; echo
done
