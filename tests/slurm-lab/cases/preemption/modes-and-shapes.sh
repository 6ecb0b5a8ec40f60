# PreemptMode=CANCEL, an exclusive owner, an interactive victim, and a victim of two nodes.
for p in l40s_risk rtx_a6000_risk 3090_risk; do sudo -u admin scontrol update PartitionName=$p GraceTime=0; done
sudo -u admin scontrol update PartitionName=l40s_risk PreemptMode=CANCEL
sbatch -Q -p l40s_risk -J a --wrap 'sleep 900'; sleep 3
sbatch -Q -p l40s_risk -J b --gpus=1 --wrap 'sleep 900'; sleep 3
sudo -u erin sbatch -Q -p nice-project -J owner --exclusive --wrap 'sleep 900'; sleep 14
echo "## cancelled, not requeued"; squeue -h -S i -o '%j %T %R'; sacct -D -X -P -n -o JobName,State
salloc -Q --no-shell -p rtx_a6000_risk -J hand -N 2 --gres=gpu:2; sleep 3
sudo -u dave sbatch -Q -p cogvis-project -C fs_nfs -J owner --gpus=1 --wrap 'sleep 900'; sleep 14
echo "## an allocation"; squeue -h -S i -p rtx_a6000_risk,cogvis-project -o '%j %T %R'; sacct -D -X -P -n --name=hand -o State
sbatch -Q -p 3090_risk -J two -w aisurrey[18-19] --gres=gpu:4 --wrap 'sleep 900'; sleep 3
sbatch -Q -p 3090_risk -J one18 -w aisurrey18 --gres=gpu:4 --wrap 'sleep 900'; sleep 3
sbatch -Q -p 3090_risk -J one19 -w aisurrey19 --gres=gpu:3 --wrap 'sleep 900'; sleep 3
sudo -u carol sbatch -Q -p pair-project -J owner -N 2 --gres=gpu:2 --wrap 'sleep 900'; sleep 14
echo "## small jobs go first"; squeue -h -S i -p 3090_risk,pair-project -o '%j %T %R'
sudo -u carol sbatch -Q -p 3090_risk,pair-project -J list -w aisurrey18 --gres=gpu:5 --wrap 'sleep 900'; sleep 14
echo "## an owner with a list of partitions"; squeue -h -S i -p 3090_risk,pair-project -o '%j %P %T %R'
