# A sub-account and a second association change the shares.
sudo -u admin sacctmgr -i add account students Parent=general Fairshare=2 > /dev/null
sudo -u admin sacctmgr -i add user carol Account=students > /dev/null
sudo -u admin sacctmgr -i add qos low Priority=10 > /dev/null
sudo -u admin sacctmgr -i modify qos normal set Priority=40 > /dev/null
sudo -u admin sacctmgr -i modify user bob set qos+=low DefaultQOS=low > /dev/null; sleep 3
echo "## shares"; sshare -a -P -o Account,User,RawShares,NormShares
sbatch -Q -p rtx8000 --exclusive --wrap 'sleep 900'; sleep 3
sudo -u bob sbatch -Q -p rtx8000 -J low --wrap 'sleep 900'
sudo -u bob sbatch -Q -p rtx8000 -q normal -J normal --wrap 'sleep 900'
sudo -u carol sbatch -Q -p rtx8000 -A students -c 30 -J student --wrap 'sleep 900'; sleep 5
echo "## accounts"; squeue -h -t PD -S i -o '%j %a %q'
echo "## factors"; sprio -o '%i %u %o %n %Q %J'
echo "## normalised"; sprio -h -o '%i %q %p'
echo "## hold"; sudo -u bob scontrol hold 3; sleep 3; squeue -h -j 3 -o '%Q %r'; sprio -h -o %i
echo "## move"; sudo -u carol scontrol update JobId=4 Account=pair; echo "rc=$?"; squeue -h -j 4 -o %a
