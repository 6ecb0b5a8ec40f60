# scontrol update and create for nodes and partitions, and their refusals.
admin() { echo "## $*"; sudo -u admin scontrol "$@"; echo "rc=$?"; }
for u in "nope State=DRAIN Reason=x" "aisurrey11 State=nope" "aisurrey11 Nope=1" "aisurrey11" "aisurrey11 Nope" "aisurrey11 State=DOWN" "aisurrey11 State=UNDRAIN" "aisurrey11 State=IDLE" "aisurrey12 Weight=5 Comment=hello" "aisurrey12 AvailableFeatures=a,b" "aisurrey12 AvailableFeatures=fs_weka,b" "aisurrey13 AvailableFeatures=a ActiveFeatures=a" "aisurrey14 State=DOWN Reason=a" "aisurrey14 Reason=b" "aisurrey[15-16] State=DRAIN Reason=c" "aisurrey[11,15] State=RESUME" "aisurrey17 State=DOWN Reason=d" "aisurrey17 State=DRAIN Reason=e"; do
  admin update NodeName=$u
done
echo "## the nodes"; sinfo -N -p 3090 -o '%N %t %w %f %E'
scontrol show node aisurrey[12,17] | grep -oE ' State=[^ ]*|Comment=.*'
for u in "nope State=UP" "debug State=nope" "debug Nope=1" "debug MaxTime=abc" "debug MaxNodes=abc" "debug" "debug Nodes=nope" "debug QoS=nope" "debug Default=maybe" "debug PreemptMode=x" "debug OverSubscribe=x" "debug PriorityTier=x" "debug TRESBillingWeights=x" "debug Nodes+=aisurrey05" "debug Nodes=-aisurrey-debug01" "debug DefaultTime=600" "rtx8000 Default=YES Priority=7 DefaultTime=90" "3090_risk Hidden=YES" \
  "debug DefMemPerCPU=1000 MaxMemPerNode=5000 DenyAccounts=pair,nice AllowQos=normal OverSubscribe=EXCLUSIVE JobDefaults=DefCpuPerGPU=2,DefMemPerGPU=100 QoS=normal MaxNodes=2 MinNodes=1 MaxCPUsPerNode=4 LLN=YES GraceTime=5 PreemptMode=CANCEL TRESBillingWeights=CPU=2"; do
  admin update PartitionName=$u
done
admin create PartitionName=new Nodes=aisurrey[01-03] MaxTime=60
admin create PartitionName=new Nodes=aisurrey01
for p in debug rtx8000 new 3090_risk; do echo "## partition $p"; scontrol show partition $p; done
echo "## sinfo"; sinfo -o '%P %h %L %B %s %l'
echo "## hidden"; sinfo -a -h -o %R | grep 3090; scontrol -a show partition | grep -c PartitionName
admin delete PartitionName=nope
for args in "update" "update Nope=1" "create" "create nope" "delete" "delete nope=1"; do admin $args; done
for args in "update PartitionName=debug State=DOWN" "create PartitionName=x" "delete PartitionName=debug" "reconfigure" "shutdown" "show" "version" "--nope" "show hostnames a[" "show hostlist a[" "show hostnames a b" "show licenses" "ping x" "show partition a b" "show partition rtx8000,a100" "-Q show node nope" "show p" "-o sho part=rtx5000"; do
  echo "## as a user: $args"; scontrol $args; echo "rc=$?"
done
echo "## config"
scontrol show config | grep -E '^(AccountingStorage(Enforce|TRES|Type)|FirstJobId|GresTypes|JobRequeue|MaxJobCount|MaxMemPerNode|NEXT_JOB_ID|OverTimeLimit|PreemptExemptTime|Priority(CalcPeriod|FavorSmall|Flags|UsageResetPeriod)|SchedulerParameters|SLURM_VERSION|Licenses|JobDefaults) '
