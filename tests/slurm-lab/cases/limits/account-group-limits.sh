# Limits that an account's users share.
sudo -u admin sacctmgr -i modify account general set GrpTRES=gres/gpu=6,cpu=40 GrpJobs=3; sleep 3
show() { sleep 6; squeue -h -S i -o '%i %u %T %r'; }
echo "## alice takes four"; sbatch -Q -p 3090 --gpus=4 --wrap 'sleep 900'; show
echo "## bob wants three"; sudo -u bob sbatch -Q -p a100 --gpus=3 --wrap 'sleep 900'; show
echo "## bob wants two"; sudo -u bob sbatch -Q -p a100 --gpus=2 --wrap 'sleep 900'; show
echo "## too many CPUs"; sbatch -Q -p 2080ti -c 39 --wrap 'sleep 900'; show
echo "## a third job"; sbatch -Q --wrap 'sleep 900'; show
echo "## a fourth"; sbatch -Q --wrap 'sleep 900'; show
echo "## another account"; sudo -u carol sbatch -Q -p a100 --gpus=8 --wrap 'sleep 900'; show
echo "## limits lifted"; sudo -u admin sacctmgr -i modify account general set GrpTRES=gres/gpu=-1,cpu=-1 GrpJobs=-1; sleep 3; show
echo "## listing"; sacctmgr -nP show assoc account=general format=User,GrpTRES,GrpJobs
