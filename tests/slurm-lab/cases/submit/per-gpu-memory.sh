# Memory and CPUs that scale with GPUs, on rtx5000 (36 CPUs, 190000 MB, 4 GPUs a node).
for opts in "--gpus=2 --mem-per-gpu=40G" "--gres=gpu:4 --mem-per-gpu=47G" "--gpus=4 --mem-per-gpu=60G" "--mem-per-gpu=10G" "--gres=gpu:4 --cpus-per-gpu=9" "--gres=gpu:4 --cpus-per-gpu=10" "--gpus=1 --mem-per-gpu=8G --mem=8G" "--gpus-per-task=1 -n 12" "--gpus-per-task=1 -n 13" "--gpus-per-task=3 -n 2 -N 1" "--gpus-per-node=quadro_rtx_5000:3 -N 2" "--gpus-per-socket=1" "-c 36 --mem-per-cpu=5300"; do
  echo "## $opts"
  id=$(sbatch --parsable --begin=now+1hour -p rtx5000 $opts --wrap true)
  echo "rc=$?"
  if [ -n "$id" ]; then scontrol show job $id | grep -oE '(NumNodes|ReqTRES|TresPer[A-Za-z]*|CpusPerTres|MemPerTres)=[^ ]*'; fi
done
