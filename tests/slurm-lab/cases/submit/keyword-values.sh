# Options whose values are keywords.
for opts in --signal={USR1,SIGUSR1@5,b:usr1@60,R:10,B:R:USR1,B:,@5,USR1@,USR1@5x,USR1@65536,0,SEGV,XCPU} --mail-type={all,NONE,FAILED,} --mail-type=end,x --open-mode={apple,T,} --exclusive={USER,u,} --distribution={block:cyclic,plane,plane=2,fcyclic,arbitrary} --hint={nomultithread,nomulti} --kill-on-invalid-dep={YES,y} --profile={task,x} --propagate=stack --gres-flags={enforce-binding,enforce,allow-task-sharing} --gpu-bind={closest,single,map_gpu:x} --gpu-freq={low,x} --cpu-freq={high,x,1000-2000} --mem-bind={local,map_mem,x} --acctg-freq=task=x --no-kill=yes --uid=bob "-S 1" --resv-ports --export-file=nope --gres=help; do
  echo "## $opts"
  id=$(sbatch --parsable --begin=now+1hour $opts --wrap true)
  echo "rc=$?"
  if [ -n "$id" ]; then squeue -h -j $id -o %r; fi
done
