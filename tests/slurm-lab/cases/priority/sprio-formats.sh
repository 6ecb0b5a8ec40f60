# sprio's fields, filters and sorts, and sshare's columns.
# slurm.conf: PriorityWeightTRES=CPU=1000,Mem=200,GRES/gpu=3000
# slurm.conf: PriorityWeightAssoc=500
# slurm.conf: PriorityWeightAge=0
# slurm.conf: PriorityCalcPeriod=30
sudo -u admin scontrol update PartitionName=rtx8000 State=DOWN
sudo -u admin scontrol update PartitionName=rtx5000 State=DOWN
sbatch -Q -p rtx8000 --gpus=1 -c 20 --array=1-3 --wrap true
sudo -u bob sbatch -Q -p rtx8000,rtx5000 --gres=gpu:4 -c 30 --nice=30 --wrap true
sudo -u carol sbatch -Q -H --wrap true
sudo -u carol sbatch -Q -d afterok:1 --wrap true
sudo -u carol sbatch -Q --begin=now+1hour --wrap true
sudo -u carol sbatch -Q -p rtx8000 --gpus=2 --wrap true
sleep 5
for opts in "" "-l" "-n" "-l -n" "-w" "-w -l" "-w -n" "-j 1" "-j 1_2" "--jobs=2" "-j 99" "-j abc" "-u bob,carol" "-u nope" "-p rtx5000" "-S y" "-S -Y" "-S u,-i" "-S r" "-S -j" "-h -o %i|%r|%u|%o|%y|%Y|%S|%b|%B|%f|%F|%j|%J|%p|%P|%n|%q|%Q|%N|%t|%T" "-o %.10y|%12f|%.5Y|%3u" "-o %z" "--nope"; do
  echo "## sprio $opts"; sprio $opts; echo "rc=$?"
done
sudo -u admin sacctmgr -i modify account pair set GrpTRESMins=cpu=100 > /dev/null
for opts in "-l" "-m" "-a -U" "-U -l -p" "-u nope" "-A nope" "-A general,pair -u carol" "-A pair -a -P -o account,user,grptresmins,levelfs,normusage" "-o account%5,user%-10,raw,cluster,partition" "-o nope" "-e"; do
  echo "## sshare $opts"; sshare $opts; echo "rc=$?"
done
