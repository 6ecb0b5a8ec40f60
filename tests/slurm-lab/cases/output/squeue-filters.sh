# Choosing and sorting jobs of several users.
sbatch -Q -p rtx8000 --gpus=4 -c 12 --mem=48G -t 8:00:00 -J resnet50_baseline --wrap 'sleep 900'; sleep 3
sudo -u carol sbatch -Q -p pair-project -N 2 --gres=gpu:2 -t 1-6 -J llm --wrap 'sleep 900'; sleep 3
sudo -u bob sbatch -Q -p rtx8000 --gpus=1 -t 45 -J eval --wrap 'sleep 900'; sleep 3
sbatch -Q -p rtx8000 --gpus=2 -t 50 -a 1-4 -J sweep --wrap 'sleep 900'
sudo -u dave sbatch -Q -p 3090 -d afterany:2 --comment=later -J post --wrap true; sleep 7
for opts in "--me -o %i|%j|%t" "-u bob,carol -o %.6i%.10u%.12a%.12l" "-t PD" "-t PD -l -h" "-A pair -o %i|%N|%D|%C|%m" "-p rtx8000 -S -l -o %i|%l" "-n eval,post -O JobID:8,Name:10,Reason:14,Comment" "-r -j 4 -o %A|%F|%K|%i" "-S u,-i -o %u|%i" "-w aisurrey[18-20] -o %i|%R" "-q normal -t R -O UserName,NumCPUs,MinMemory,tres-per-job" "-u nobody2" "-p nope" "-t sleeping"; do
  echo "## squeue $opts"
  squeue $opts; echo "rc=$?"
done
