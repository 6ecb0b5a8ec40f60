# Ways to write --begin and --deadline. The jobs are held, so none starts.
for opts in --begin={now+5,now+5min,now+1h,now+1hourx,now+1week,now+1month,nowx,NOW+1HOUR,tomorrow,teatime,16:00,4:00pm,13:00pm,4pm,24:00,16:60,16:5,16:00:61,1230,12/30/2027,13/01,12/32,0/1,2040-01-02,2040-1-2,2040-13-01,2040-02-31,2040-01-02T10,2040-01-02T10:00,2040-01-02T10:00:00Z,+1hour,1hour,60,-,} --deadline=x "--deadline=now+1hour --begin=now+2hours"; do
  echo "## $opts"
  id=$(sbatch --parsable --hold $opts --wrap true)
  echo "rc=$?"
  if [ -n "$id" ]; then squeue -h -j $id -o %T; fi
done
