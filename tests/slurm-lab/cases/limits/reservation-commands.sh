# Creating, showing, changing and deleting reservations.
admin() { echo "## $*"; sudo -u admin scontrol "$@"; echo "rc=$?"; }
sbatch -Q -p a100 -w aisurrey21 --wrap 'sleep 900'; sleep 4
soon="StartTime=now Duration=10"
for r in "Users=bob StartTime=2040-01-01T09:00 Duration=60 Nodes=aisurrey30" "ReservationName=m StartTime=2041-01-01T10:00:00 EndTime=2041-01-01T12:00:00 Nodes=ALL Users=root Flags=MAINT,IGNORE_JOBS" "Reservation=c StartTime=2042-01-01 Duration=1-0 NodeCnt=2 PartitionName=3090 Accounts=general,pair" "Accounts=pair StartTime=2043-01-01 Duration=10 PartitionName=rtx5000" \
  "Reservation=c $soon Nodes=aisurrey31 Users=bob" "Duration=10 Nodes=aisurrey31 Users=bob" "StartTime=now Nodes=aisurrey31 Users=bob" "$soon Users=bob" "$soon Nodes=aisurrey31" "$soon Nodes=nope Users=bob" "$soon Nodes=aisurrey31 Users=nope" "$soon Nodes=aisurrey31 Accounts=nope" "$soon NodeCnt=1 PartitionName=nope Users=bob" "$soon Nodes=aisurrey21 Users=bob" "$soon NodeCnt=99 Users=bob" \
  "StartTime=2040-01-01T09:30 Duration=10 Nodes=aisurrey30 Users=bob" "StartTime=2020-01-01 Duration=10 Nodes=aisurrey31 Users=bob" "StartTime=abc" "Duration=abc" "Flags=nope" "Nope=1"; do
  admin create reservation $r
done
for args in "show reservation" "-o show res c" "show res nope"; do echo "## $args"; scontrol $args; echo "rc=$?"; done
echo "## sinfo -T"; sinfo -T
admin update Reservation=bob_1 Duration=30 Users+=alice Nodes=aisurrey[30-31] Flags=MAINT
admin update Reservation=bob_1 StartTime=2040-02-01
admin show res bob_1
admin update Reservation=bob_1 EndTime=2040-02-02 Users-=bob Flags-=MAINT
admin show res bob_1
admin update Reservation=nope Duration=3
admin delete Reservation=nope
admin delete reservation c
for args in "create reservation $soon Nodes=aisurrey31 Users=bob" "update Reservation=m Duration=3" "delete Reservation=m"; do
  echo "## as a user: $args"; scontrol $args; echo "rc=$?"
done
