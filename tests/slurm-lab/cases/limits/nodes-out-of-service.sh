# Jobs that need drained nodes, and reservations for accounts.
try() { echo "## $*"; id=$(sbatch --parsable "$@" --wrap 'sleep 900'); echo "rc=$?"; if [ -n "$id" ]; then sleep 6; squeue -h -j $id -o '%T %R'; scancel $id; sleep 2; fi; }
sudo -u admin scontrol update NodeName=aisurrey[24-26] State=DRAIN Reason=fans
try -p a100 --gres=gpu:8; try -p a100 -N 4; try -p a100 -w aisurrey24; try -p a100 --gpus=13; try -p a100 --gpus=12; try -p a100 -c 70; try -p a100,3090 --gres=gpu:8
sudo -u admin scontrol create reservation ReservationName=course StartTime=now Duration=120 Nodes=aisurrey[30-31] Accounts=general
sudo -u admin scontrol create reservation ReservationName=later StartTime=now+1hour Duration=120 Nodes=aisurrey20 Users=alice; sleep 3
try -p rtx5000 -t 10; try -p rtx5000 -N 2 -t 10; try -p rtx5000 --reservation=course -t 10; try -p rtx5000 --reservation=course -t 300; try -p rtx5000 --reservation=course
try -p rtx5000 --reservation=course -N 3 -t 10; try --reservation=course -t 10; try -p rtx8000 --reservation=later -t 10; try -p rtx8000 -t 10; try -p rtx8000 -t 100
echo "## another account"; sudo -u carol sbatch -p rtx5000 --reservation=course --wrap true; echo "rc=$?"
