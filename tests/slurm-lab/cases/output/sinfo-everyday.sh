# The sinfo and scontrol lines that people put in aliases, on a partly used cluster.
echo "## no reservations"; sinfo -T; echo "rc=$?"
sbatch -Q -p 3090 -w aisurrey14 --gres=gpu:2 -c 8 --mem=40G --wrap 'sleep 900'; sleep 2
sbatch -Q -p 3090_risk -w aisurrey14 --gres=gpu:1 --mem=1500 --wrap 'sleep 900'; sleep 2
sbatch -Q -p 3090 -w aisurrey14 --gres=gpu:3 --wrap 'sleep 900'
sbatch -Q -p rtx8000 --mem=0 --wrap 'sleep 900'
sbatch -Q -p rtx5000 -N 2 -c 36 --wrap 'sleep 900'
sudo -u dave sbatch -Q -p cogvis-project -w aisurrey28 --gpus=1 --wrap 'sleep 900'
sleep 4; scancel 2; sleep 4
sudo -u admin scontrol update NodeName=aisurrey-debug[03-04] State=DRAIN Reason="Rocky 9 upgrade"
sudo -u admin scontrol update NodeName=aisurrey27 State=DOWN Reason="no power"
sudo -u admin scontrol update PartitionName=narrative-project Default=YES
sinfo_probe() { echo "## sinfo $*"; sinfo "$@"; }
sinfo_probe
sinfo_probe --summarize --noheader
sinfo_probe -Nh -p cogvis-project,debug
sinfo_probe -o '%20P %5D %14F %8z %10m %10d %11l %16f %N'
sinfo_probe -p debug,3090,rtx8000 -o '%20N %10c %10m %25f %10G'
sinfo_probe -o '%9P %.5a %.10l %.6D %.6t %C' --sort=+P,-D
sinfo_probe --Node --sort=N,P --Format=nodelist:18,partition:16,statecompact:7,cpusstate:14,allocmem:9,memory:9,gresused:55 --states=mixed,allocated
sinfo_probe --format='%R %A' --partition=3090,rtx5000,cogvis-project
sinfo_probe -h -t idle -o %N
sinfo_probe -h -t IDLE -o %D
sinfo_probe -N -S N,P -t down,drained -o '%N %P %T %E'
sinfo_probe -R -h -o '%30E %N' -S -N
sinfo_probe -R -o '%P %E %N'
sinfo_probe -eO Partition,CPUs:8,Memory:9,Gres:40,NodeAIOT:16,NodeList:50
sinfo_probe -o '%N %m' -e -S m
sinfo_probe -o '%P %G' -S G,P
sinfo_probe -o '%T %D' -S T
sinfo_probe -n aisurrey14,aisurrey27 -N -S N,P -o '%N %P %t'
sinfo_probe -n aisurrey14 -o '%n %C %G'
sinfo_probe -p debug -o '%#P|%D'
sinfo_probe -p debug -O 'NodeList:#,Nodes'
for n in aisurrey14 aisurrey20 aisurrey28 aisurrey30; do
  echo "## node $n"; scontrol -d show node $n | grep -E 'Gres|TRES|State=|Partitions'
done
echo "## every node on one line"; scontrol -o show nodes | grep -c 'State=IDLE '
echo "## the order of nodes"; scontrol show nodes | grep -o '^NodeName=[^ ]*' | head -6
for args in "show partitions rtx5000" "show PartitionName=l40s_risk" "show hostname aisurrey[1-3]" "show hostlist a1,a2,a2,b,a3" "show hostlistsorted a3,a2,a2,b,a1" "show reservations" "show res x" "show node aisurrey06" "--version"; do
  echo "## scontrol $args"; scontrol $args; echo "rc=$?"
done
