# Settings of a partition that refuse, change or hold back jobs.
try() { id=$(sbatch --parsable -p rtx5000 "$@" --wrap 'sleep 900'); echo "rc=$?"; if [ -n "$id" ]; then sleep 5; squeue -h -j $id -o '%T %r %D %C %m %l'; scancel $id; sleep 2; fi; }
set_to() { echo "## $*"; sudo -u admin scontrol update PartitionName=rtx5000 "$@"; }
set_to MinNodes=2; try; try -N 1; try -N 1-2
set_to MinNodes=0 MaxNodes=2; try -N 3; try -N 1-3; try -n 100
set_to MaxNodes=UNLIMITED MaxCPUsPerNode=8; try -c 9; try -n 12
set_to MaxCPUsPerNode=UNLIMITED MaxMemPerCPU=5000; try --mem=20G; try --mem-per-cpu=12G; try -c 8 --mem=20G
set_to MaxMemPerNode=10000; try --mem=20G; try -c 4
set_to MaxMemPerNode=0 DefMemPerNode=7000; try -c 4
set_to OverSubscribe=EXCLUSIVE; try
set_to OverSubscribe=NO DenyAccounts=general; try
set_to DenyAccounts= AllowQos=high; try
set_to AllowQos=ALL MaxTime=30; try; try -t 60 --time-min=10; try -t 31
