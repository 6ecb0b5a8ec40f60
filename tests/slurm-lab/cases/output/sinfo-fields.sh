# sinfo's fields, filters and sorts, with nodes in every common state.
sudo -u admin scontrol create reservation Reservation=class StartTime=now Duration=60 Nodes=aisurrey30 Users=bob
sudo -u admin scontrol create reservation Reservation=works StartTime=now Duration=60 Nodes=aisurrey[31-32] Users=bob Flags=MAINT
sbatch -Q -p a100 -w aisurrey21 --gpus=2 -c 16 --mem=64G --wrap 'sleep 900'
sbatch -Q -p a100 -w aisurrey22 --exclusive --wrap 'sleep 900'
sbatch -Q -p a100 -w aisurrey24 --gpus=8 -c 8 --wrap 'sleep 900'
sudo -u bob sbatch -Q -p rtx5000 --reservation=works -w aisurrey31 -t 10 --wrap 'sleep 900'
sleep 6
sudo -u admin scontrol update NodeName=aisurrey[23-24] State=DRAIN Reason="GPU 3 fell off the bus"
sudo -u admin scontrol update NodeName=aisurrey26 State=DOWN Reason=psu
sudo -u admin scontrol update NodeName=aisurrey01 State=DOWN Reason=unused
sleep 40
for f in '%a %A %b %B %c %C %d %D %f %F %g %h %I %l %L %m %M %p %r %s %S %v %V %w %X %Y %z %Z' '%E|%u|%U' '%n %o' '%G %N' '%.12R|%3t|%.P' 'text' '%j %D' '%-10P|'; do
  echo "## sinfo -o $f"; sinfo -p a100 -o "$f"
done
for f in AllocMem,NodeList Comment,Extra,Share,PartitionName 'Partition:.10,Nodes:5|,CPUs:|,Memory:0,Gres:.3x' NodeList,StateComplete:30 NodeHost,GresUsed:50,CPUsState partition,nope,nodes; do
  echo "## sinfo -O $f"; sinfo -p a100,rtx5000 -O "$f"
done
for opts in "" "-s -N" "-R -N" "-R -s" "-d" "-r" "-t idle&drain" "-t alloc" "-t drained" "-t draining" "-t resv" "-t maint" "-t idle" "-t nope" "-S t" "-S -N" "-N -S -m" "-N -S c,-N" "-S E" "-S #P,N" "-n aisurrey[21-22]" "-n a[" "-e -o %N|%C" "-o %N|%t|%T|%C|%F|%i" "-M aisurrey -s" "-a" "--nope" "-Z" "--sort" "--long=3"; do
  echo "## sinfo $opts"; sinfo -p a100,rtx5000 $opts; echo "rc=$?"
done
for opts in "-o %D" "-o %C|%F" "-o %t|%D" "-o %G|%D|%N" "-e -o %c|%m|%N" "-o %l|%D" "-N -n aisurrey19 -o %N|%t" "-s -n aisurrey21" "-N -t comp" "-R -o %E|%N" "-S l,R -o %R|%l" "-p debug -t alloc -o %P|%t|%D|%c|%m|%G|%f|%C|%E|%N|%z" "-p 3090,3090_risk -o %n|%t"; do
  echo "## sinfo $opts"; sinfo $opts
done
echo "## sinfo -l"; sinfo -l -p a100,rtx5000 | tail -n +2
echo "## from the environment"; SINFO_FORMAT=%P SINFO_PARTITION=debug sinfo
echo "## reserved nodes in scontrol"; scontrol show node aisurrey[23-24,26,30-32] | grep -oE ' State=[^ ]*|ReservationName=.*|Reason=[^@]*'
