# sbatch --wait notices the end only when it next looks. The times are rounded down to 4 seconds.
for length in 4 14 50; do
  (start=$SECONDS; sbatch -Q -W --wrap "sleep $length"; echo $(((SECONDS - start) / 4 * 4)) > $length.txt) &
done
wait
for length in 4 14 50; do echo "## $length seconds"; cat $length.txt; done
