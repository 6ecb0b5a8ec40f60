# What sacctmgr says when things are modified and deleted, and what it refuses.
admin() { echo "## $*"; sudo -u admin sacctmgr -i "$@"; echo "rc=$?"; }
for args in "qos high" "qos low" "account sub parent=general" "account spare" "user carol account=sub" "user bob account=spare"; do
  sudo -u admin sacctmgr -i add $args > /dev/null
done
for args in "alice set fairshare=10 maxjobs=1" "where name=bob account=general set MaxWall=2-0" "set MaxSubmit=4 where account=sub" "nope set MaxJobs=2" "alice set Nope=2" "alice set MaxJobs=abc" "alice set MaxWall=abc" "alice set GrpTRES=foo=1" "alice set GrpTRES=gres/gpu:foo=1" "alice" "alice set qos+=high" "bob set qos=nope" "bob set defaultqos=nope" "bob set defaultqos=high" "bob set qos=high defaultqos=high" "bob set defaultaccount=nice" "bob set defaultaccount=spare" "erin set adminlevel=operator priority=4" "bob set RawUsage=0" "bob account=general set RawUsage=0"; do
  admin modify user $args
done
for args in "general set GrpTRES=gres/gpu=6,cpu=50" "general set GrpTRES=cpu=-1" "general set maxjobs=9" "general set maxtres=cpu=3" "general set qos+=low" "general set description=Everyone" "nice,cogvis set organization=o maxwall=100" "root set maxsubmit=50" "sub set parent=pair" "nope set fairshare=2" "general set RawUsage=5"; do
  admin modify account $args
done
for args in "normal,high set Flags=DenyOnLimit MaxWall=1-0" "high set Flags+=NoDecay Preempt=low" "low set Preempt=high" "set priority=3" "nope set priority=1" "high set maxwall=abc"; do
  admin modify qos $args
done
admin modify cluster aisurrey set maxjobs=50
echo "## the associations"; sacctmgr -P show assoc format=account,user,share,qos,defaultqos,grptres,maxjobs,maxsubmit,maxtres,maxwall,priority
echo "## the QOS"; sacctmgr -P show qos format=name,priority,flags,preempt,maxwall
for args in "modify qos normal set priority=1" "modify account general set fairshare=3" "modify user bob set maxjobs=1" "modify user alice set adminlevel=admin" "modify user alice set defaultaccount=general" "delete user dave"; do
  echo "## as a user: $args"; sacctmgr -i $args; echo "rc=$?"
done
sbatch -Q -t 30 --wrap 'sleep 900'; sleep 8
for args in "user alice" "user bob account=spare" "account spare" "user bob account=general" "user dave" "user where account=nice" "user nope" "user" "account narrative" "account root" "qos high" "qos low" "qos nope"; do
  admin delete $args
done
echo "## who is left"; sacctmgr -P show user; sacctmgr -P show assoc format=account,user,qos
echo "## a deleted user"; sudo -u dave sbatch --wrap true; echo "rc=$?"
