# A deeper tree of accounts, and the questions that users ask about it.
# slurm.conf: PriorityCalcPeriod=1
admin() { echo "## $*"; sudo -u admin sacctmgr -i "$@"; echo "rc=$?"; }
admin add account science fairshare=60 Description="faculty of science" Organization=surrey
admin add account chem,bio parent=science fairshare=30
admin add user alice,bob account=chem
admin add user name=carol account=bio fairshare=2 cluster=aisurrey
admin add qos short MaxWall=04:00:00 Priority=50 MaxJobsPU=2 MaxTRESPU=gres/gpu=2
admin create qos name=long MaxWallDurationPerJob=7-00:00:00 flags=PartitionTimeLimit,OverPartQOS
admin modify account name=science set QOS=normal,short,long
admin modify user where name=alice account=chem set DefaultQOS=short
admin modify account chem set GrpTRES=gres/gpu=8 MaxSubmitJobs=20
admin modify user carol set MaxTRESPerJob=gres/gpu=2,mem=64G
admin modify qos short set MaxTRESPU=gres/gpu=-1 Priority=-1
sleep 65
for args in "" "-a" "-A science,chem,bio -a" "-U" "-u carol -U -P" "--all --noheader --format=Account,User,RawShares,NormShares,FairShare" "-A chem -l -a -o Account%-10,User,LevelFS"; do
  echo "## sshare $args"; sshare $args
done
for args in "show assoc user=alice format=Cluster,Account,User,Partition,QOS%30,DefaultQOS" "list associations cluster=aisurrey accounts=chem format=Account,User,Fairshare,GrpTRES%20,MaxSubmit" "show user alice -s" "-n -P list user carol withassoc format=account,maxtres" "show account chem withassoc" "show accounts science,bio" "-p show qos" "show qos short,long format=name%12,priority,maxwall,maxjobspu,maxtrespu%20,flags%35" "show assoc tree format=account%30,user,share" "list cluster format=cluster,qos" "show user name=alice format=user,defaultaccount%15" "-nP show assoc where account=chem user=bob format=qos" "show assoc user=nope" "-P show tres gres"; do
  echo "## sacctmgr $args"; sacctmgr $args; echo "rc=$?"
done
sudo -u admin scontrol update PartitionName=a100 State=DOWN
sbatch -Q -p a100 -A chem --gpus=1 -t 60 --wrap true; sbatch -Q -p a100 -N 3 --wrap true; sleep 3
echo "## sprio"; sprio -o '%i %o %n %F %J %Q'
