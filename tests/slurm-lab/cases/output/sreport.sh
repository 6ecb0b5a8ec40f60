# sreport's headings and refusals, for a period before the cluster existed.
period="start=2020-01-01 end=2020-02-01T10:30"
for args in "cluster utilization" "-t percent cluster utilization" "-t hourper cluster utilization" "-T gres/gpu,cpu cluster utilization" "cluster AccountUtilizationByUser" "-t hours -P cluster AccountUtilizationByUser tree" "-t seconds -T billing cluster UserUtilizationByAccount" "cluster AccountUtilizationByUser format=login,used" "user top" "-n user topusage topcount=3" "-t minper user top topcount=3"; do
  echo "## sreport $args"; sreport $args $period; echo "rc=$?"
done
for args in "nope" "cluster" "cluster nope" "user nope" "-T nope cluster utilization" "-V"; do
  echo "## sreport $args"; sreport $args; echo "rc=$?"
done
