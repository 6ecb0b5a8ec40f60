# Eight-GPU jobs queue for the three large a100 nodes.
show() { sleep 7; squeue -h -S i -o '%j %T %R'; }
for t in 3 9 20; do sbatch -Q -p a100 --gres=gpu:6 -t $t:00:00 -J run$t --wrap 'sleep 900'; sleep 2; done
echo "## first"; sbatch -Q -p a100 --gres=gpu:8 -t 4:00:00 -J eightA --wrap 'sleep 900'; show
echo "## second"; sbatch -Q -p a100 --gres=gpu:8 -t 30:00:00 -J eightB --wrap 'sleep 900'; show
echo "## planned"; sinfo -h -p a100 -o '%t %N'
echo "## small and long"; sbatch -Q -p a100 --gres=gpu:2 -t 2-0 -J small --wrap 'sleep 900'; show
echo "## many CPUs"; sbatch -Q -p a100 -c 70 -t 12:00:00 -J cpus --wrap 'sleep 900'; show
echo "## more of them"; sbatch -Q -p a100 -c 70 -t 13:00:00 -J more --wrap 'sleep 900'; show
echo "## the last ends first"; scancel 3; show
