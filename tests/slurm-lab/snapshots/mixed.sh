# Fills the lab with jobs of many shapes: tasks on any nodes, features, several partitions, named nodes, arrays.
pick() { shift $((RANDOM % $#)); picked=$1; }
sudo -u admin scontrol update NodeName=aisurrey22 State=DRAIN Reason="new disk"

submit() {
    pick alice alice bob carol dave erin frank; user=$picked
    pick 2080ti 2080ti 3090 3090 a100 rtx5000 2080ti,rtx5000; partition=$picked
    pick "-n $((40 + RANDOM % 60)) --mem-per-cpu=2G" "-N 2 --ntasks-per-node=30" "-N 1 -c $((20 + RANDOM % 16)) --mem=100G" \
        "--gpus=4 -N 1 -c 16" "-N 1 --exclusive --mem=0" "-n 4 -c 8 --gpus-per-task=1" "-N 1 -n 32 -C 'fs_nfs|fs_weka'" \
        "-N 1 -c 30 --nice=$((RANDOM % 5000))" "-N 1 -c 30 -x aisurrey04,aisurrey11,aisurrey21" "-N 1 -c 32 --array=1-4%2"
    eval sudo -u "$user" sbatch -Q -o /dev/null -p "$partition" "$picked" -t $((30 + RANDOM % 500)) --wrap "'sleep 900'"
}

for _ in {1..30}; do submit; done
sleep 5
for _ in {31..80}; do submit; done
sleep 100
