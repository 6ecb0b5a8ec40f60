# Who may send what to the project partitions.
for try in "carol -p pair-project --gpus=16" "carol -p pair-project --gpus=17" "carol -p cogvis-project" "carol -p pair-project -A general" "dave -p cogvis-project --gres=gpu:3" "dave -p cogvis-project --gres=gpu:nvidia_rtx_a6000:3" "dave -p cogvis-project,a100 -c 100" "erin -p nice-project -c 17" "erin -p nice-project,l40s_risk --gpus=2" "frank -p narrative-project -t 3-0:0:1" "bob -p debug,3090 -t 5:00:00" "admin -p nice-project"; do
  echo "## $try"
  id=$(sudo -u $(echo $try | cut -d" " -f1) sbatch --parsable --begin=now+1hour $(echo $try | cut -d' ' -f2-) --wrap true)
  echo "rc=$?"
  if [ -n "$id" ]; then squeue -h -j $id -o '%u %a %P %D %C %l'; fi
done
