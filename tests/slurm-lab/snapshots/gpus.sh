# Fills the lab, and lets fair shares part. `record` sets RANDOM before this, and takes the snapshot after it.
pick() { shift $((RANDOM % $#)); picked=$1; }
sudo -u admin sacctmgr -i add qos short Priority=10 MaxWall=12:00:00 MaxJobsPerUser=2 >/dev/null
sudo -u admin sacctmgr -i modify user where name=bob set QOS+=short >/dev/null
sudo -u admin scontrol update NodeName=aisurrey13 State=DRAIN Reason="bad fan"
sudo -u admin scontrol update NodeName=aisurrey07 State=DOWN Reason="no power"
sudo -u admin scontrol create reservation ReservationName=course StartTime=now+5hours Duration=180 \
    Nodes='aisurrey[30-31]' Users=erin >/dev/null

submit() {
    pick alice alice bob bob carol dave erin frank; user=$picked
    pick 3090:7 3090:7 a100:4 a100:4 2080ti:7 rtx5000:4 3090_risk:7 rtx8000:4; partition=${picked%:*}
    gpus=$((${picked#*:} - RANDOM % 4))
    pick 1 1 1 1 2; nodes=$picked
    [[ $partition == rtx8000 ]] && nodes=1
    pick "--gres=gpu:$gpus -c $((gpus * 4)) --mem=$((gpus * 20))G" "--gpus-per-node=$gpus --ntasks-per-node=$gpus -c 3" \
        "--gres=gpu:$gpus --cpus-per-gpu=4 --mem-per-gpu=16G" "--gres=gpu:1 --exclusive" "--gres=gpu:$gpus -c 8 --mem-per-cpu=8G"
    # shellcheck disable=SC2086 # $picked is several options
    sudo -u "$user" sbatch -Q -J "$user run $1" -o /dev/null -p "$partition" -N "$nodes" $picked \
        -t $((40 + RANDOM % 600)) --wrap 'sleep 900'
}

for n in {1..36}; do submit "$n"; done
sleep 5
for n in {37..90}; do submit "$n"; done
for n in 1 2 3; do sudo -u bob sbatch -Q -o /dev/null --qos=short -t $((50 * n)) --gpus=1 --wrap 'sleep 900'; done
sbatch -Q -o /dev/null --array=0-11 --gres=gpu:2 -t 47 --wrap 'sleep 900'
sbatch -Q -o /dev/null --dependency=afterok:1 -t 10 --wrap 'sleep 900'
sbatch -Q -o /dev/null --hold -t 10 --wrap 'sleep 900'
sbatch -Q -o /dev/null --begin=now+2hours -t 10 --wrap 'sleep 900'
sleep 100
