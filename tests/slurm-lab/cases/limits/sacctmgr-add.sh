# What sacctmgr says when accounts, users and QOS are added, and how it then shows them.
admin() { echo "## $*"; sudo -u admin sacctmgr -i "$@"; echo "rc=$?"; }
admin add qos high priority=100
admin add qos high
admin add qos low Description="Cheap Jobs" UsageFactor=0.5 Flags=DenyOnLimit,NoReserve MaxWall=1-0 MaxTRESPerUser=gres/gpu=4,cpu=8 MaxJobsPerUser=2 MaxSubmitJobsPerUser=5 GrpTRES=mem=100G GrpJobs=3 GrpSubmit=9 MaxTRES=node=1 MinTRES=cpu=2 GraceTime=60 Preempt=normal,high PreemptMode=requeue MaxTRESPerNode=cpu=3 MaxTRESMins=cpu=100 GrpTRESRunMins=cpu=50 MaxJobsPerAccount=7 MaxSubmitJobsPerAccount=8 MaxTRESPerAccount=cpu=9,mem=4000 priority=5
admin add qos b,a maxjobs=-1 maxcpusperuser=4 maxnodes=2 maxsubmit=3
admin add qos bad Flags=nope
admin add qos bad Nope=1
admin add account physics Description="Physics Dept" Organization=Science
admin add account theory parent=physics fairshare=5 GrpJobs=1 GrpSubmit=3 GrpTRES=cpu=10,mem=10G GrpTRESRunMins=cpu=6 MaxJobs=8 MaxSubmit=10 MaxTRES=cpu=11 MaxTRESPerNode=cpu=12 MaxTRESMins=cpu=13 MaxWall=14 Priority=15 QOS=normal,high DefaultQOS=high
for args in "physics" "physics,x1" "x2,x3" "y parent=nope" "y cluster=nope" ""; do admin add account $args; done
for args in "bob account=physics" "bob account=physics" "zed account=theory,physics" "carol,dave account=theory fairshare=3 maxwall=60 qos+=low" "erin" "erin account=nope" "name=yan DefaultAccount=physics adminlevel=operator" "erin account=physics defaultqos=high"; do
  admin add user $args
done
for args in "add account z" "add user alice account=nice" "add qos z" "dump aisurrey" "add nope"; do
  echo "## as a user: $args"; sacctmgr -i $args; echo "rc=$?"
done
for args in "show qos" "show assoc tree" "-P show user withassoc" "-P show account withassoc" "-s show user bob format=user,account%-12,admin%6" "show qos low,b,high format=name,maxtrespu%30,maxjobspu,maxcpusperuser,maxnodes,descr,flags" "-P show assoc account=physics withsubaccounts woplimits format=acc,us,maxjobs,qos" "-P show assoc tree account=physics,theory format=account,user,parentname,lineage" "-P show assoc onlydefaults format=account,user" "-P show assoc parent=root format=account" "-P show assoc user= format=account" "show user where adminlevel=admin" "show user defaultaccount=general" "-P show account org=surrey" "show cluster" "show tres" "show assoc format=nope" "show assoc nope=1" "show user nope" "show nope" "nope"; do
  echo "## $args"; sacctmgr $args; echo "rc=$?"
done
admin dump aisurrey
echo "## declined"; echo n | sudo -u admin sacctmgr add qos k; sacctmgr -n show qos k
echo "## confirmed"; echo y | sudo -u admin sacctmgr add qos k; sacctmgr -n show qos k format=name
