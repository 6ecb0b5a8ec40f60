# The owner cancels during the grace period; a second owner needs only CPUs.
sudo -u admin scontrol update PartitionName=l40s_risk GraceTime=25
show() { squeue -h -S i -o '%i %j %T %R'; }
sbatch -Q -p l40s_risk --gpus=2 -c 4 -J victim --wrap 'sleep 900'; sleep 5
sudo -u erin sbatch -Q -p nice-project -c 12 -J cpus --wrap 'sleep 900'; sleep 6
echo "## room for both"; show
sudo -u erin scancel 2; sleep 3
sudo -u erin sbatch -Q -p nice-project -c 13 -J more --wrap 'sleep 900'; sleep 7
echo "## one CPU too many"; show
echo "## node"; sinfo -h -n aisurrey35 -o '%P %T %C'
sudo -u erin scancel 3; sleep 4
echo "## cancelled"; show
sleep 55
echo "## after the grace period"; show
echo "## accounting"; sacct -a -D -X -P -n -o JobID,JobName,State
