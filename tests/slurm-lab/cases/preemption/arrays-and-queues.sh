# Array tasks as victims, an owner's array, and jobs that arrive during a grace period.
sudo -u admin scontrol update PartitionName=l40s_risk GraceTime=0
sbatch -Q -p l40s_risk -J sweep --array=1-3 --gpus=1 --wrap 'sleep 900'; sleep 6
sudo -u erin sbatch -Q -p nice-project -J owner --gpus=1 --wrap 'sleep 900'; sleep 14
echo "## one task goes"; squeue -h -S i -o '%i %T %R'
echo "## accounting"; sacct -D -X -P -n -o JobID,State
sbatch -Q -p rtx_a6000_risk -J risky -w aisurrey28 --gpus=2 --wrap 'sleep 900'; sleep 4
sudo -u dave sbatch -Q -p cogvis-project -J owner -w aisurrey28 --gpus=1 -t 60 --wrap 'sleep 900'; sleep 8
echo "## in the grace period"; squeue -h -S i -p rtx_a6000_risk,cogvis-project -o '%j %T %R %l'
for opts in "-t 10" "-t 10 -w aisurrey28" "-t 600 -w aisurrey28" "-t 600 --gpus=1"; do
  echo "## meanwhile $opts"
  id=$(sbatch --parsable -p rtx_a6000_risk $opts --wrap 'sleep 900'); sleep 7
  squeue -h -j $id -o '%T %R'; scancel $id; sleep 3
done
echo "## a second owner's job"
sudo -u dave sbatch -Q -p cogvis-project -J second --gpus=1 -t 60 --nice=10 --wrap 'sleep 900'; sleep 7
squeue -h -n second -o '%T %R'
echo "## the victim is cancelled"; scancel -n risky; sleep 8
squeue -h -S i -p rtx_a6000_risk,cogvis-project -o '%j %T %R'
sacct -D -X -P -n --name=risky -o State
