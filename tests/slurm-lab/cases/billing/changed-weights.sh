# New weights, and a cap on what a user may be billed at once.
tres() { id=$(sbatch --parsable "$@" --wrap 'sleep 900'); sleep 5; squeue -h -j $id -O State:10,Reason:24,tres-alloc:110; }
echo "## before"; tres -p rtx8000 --gpus=1 -c 3 --mem=10G
echo "## reweigh"; sudo -u admin scontrol update PartitionName=rtx8000 TRESBillingWeights="CPU=2,Mem=0.5G,GRES/gpu=100"; echo "rc=$?"
echo "## after"; tres -p rtx8000 --gpus=1 -c 3 --mem=10G
echo "## shown"; scontrol show partition rtx8000 | grep TRES
scancel -u alice; sleep 3
echo "## cap"; sudo -u admin sacctmgr -i modify user alice set GrpTRES=billing=1000; sleep 2
echo "## two A100s"; tres -p a100 --gpus=2
echo "## a 3090 too"; tres -p 3090 --gpus=1
echo "## a debug GPU"; tres --gpus=1
echo "## room again"; scancel 3; sleep 7; squeue -h -S i -o '%i %T %r'
