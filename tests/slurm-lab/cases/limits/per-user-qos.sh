# Per-user and group limits in a QOS, met by arrays and plain jobs.
sudo -u admin sacctmgr -i modify qos normal set MaxJobsPerUser=3 MaxTRESPerUser=cpu=20,mem=64G GrpTRES=gres/gpu=5 > /dev/null; sleep 3
show() { sleep 6; squeue -h -S i -o '%i %u %T %r'; }
echo "## an array"; sbatch -Q -p 3090 -a 1-5 --gpus=1 --wrap 'sleep 900'; show
echo "## the group's GPUs"; sudo -u bob sbatch -Q -p a100 --gpus=3 --wrap 'sleep 900'; show
echo "## memory"; sudo -u carol sbatch -Q -p a100 --mem=40G --wrap 'sleep 900'; sleep 3; sudo -u carol sbatch -Q -p a100 --mem=30G --wrap 'sleep 900'; show
echo "## CPUs"; sudo -u dave sbatch -Q -p a100 -c 21 --mem=1G --wrap 'sleep 900'; show
echo "## the array goes"; scancel 1; show
echo "## srun will not wait"; sudo -u carol srun -I -p a100 --mem=30G true; echo "rc=$?"
echo "## test only"; sudo -u dave sbatch --test-only -p a100 -c 21 --mem=1G --wrap true 2>&1 | grep -v 'to start'
echo "## lifted"; sudo -u admin sacctmgr -i modify qos normal set MaxTRESPerUser=cpu=-1,mem=-1 > /dev/null; sleep 3; show
