# What people type to find a free GPU.
sbatch -Q -p 2080ti -w aisurrey05 --gres=gpu:3 -c 10 --mem=50G --wrap 'sleep 900'
sbatch -Q -p 2080ti -w aisurrey08 -c 60 --wrap 'sleep 900'
sbatch -Q -p l40s_risk --gpus=1 --wrap 'sleep 900'
sleep 5
sudo -u admin scontrol update NodeName=aisurrey10 State=DRAIN Reason=fan
for opts in "-p 2080ti" "-o %P|%G|%D|%t" "-p 2080ti,l40s_risk -N -O NodeHost:14,Gres:40,GresUsed:50" "-p 2080ti -o %.10P%.6a%.12l%.16F" "-n aisurrey35" "-n aisurrey[04-08] -N -o %N|%c|%m|%C|%f" "-t alloc,mix -h -o %N" "-s -p 2080ti,debug" "-e -p a100,cogvis-project -o %R|%c|%m|%N" "-p 2080ti -S -t -o %t|%N" "-d" "-p nope"; do
  echo "## sinfo $opts"
  sinfo $opts; echo "rc=$?"
done
echo "## node"; scontrol show node aisurrey05 | grep -E 'State=|TRES=|CPUAlloc|Gres|Partitions' | grep -v Load
