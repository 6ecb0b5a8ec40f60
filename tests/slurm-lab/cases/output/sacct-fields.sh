# sacct's other columns and filters.
sbatch -Q -p a100 --gres=gpu:2 -n 2 -c 4 --mem=1536M -t 90 -J train -C fs_weka --comment=hi -o o-%j.txt --wrap 'srun -n1 true; srun -J x bash -c "exit 4"; true'; sleep 4
sudo -u bob sbatch -Q -p 3090 -N 3 --wrap 'sleep 900'; sleep 3
sbatch -Q -p a100,3090 -H -n 2 --wrap true; sleep 2
sbatch -Q -H -J gone --wrap true; scancel -n gone; sleep 2
sbatch -Q -p rtx8000 --gpus=2 -a 1-6 -t 10 --wrap 'sleep 900'; sleep 4
srun -Q true; sleep 2
sbatch -Q --begin=now+1hour --wrap true; sleep 2
sbatch -Q -d afternotok:1 --kill-on-invalid-dep=yes --wrap true; sleep 2
sbatch -Q -d afterok:2 --wrap true
sleep 9
for name in AllocNodes AllocTRES Cluster Comment Constraints DerivedExitCode ExitCode GID Group JobID JobIDRaw MaxRSS NCPUS NNodes NodeList NTasks Partition Priority QOS Reason ReqCPUS ReqMem ReqNodes ReqTRES Restarts State StdErr StdIn StdOut SubmitLine Suspended Timelimit TimelimitRaw TotalCPU UID User; do
  echo "## $name"; sacct -j 99 -o $name; sacct -j 1,2,3,4,5,8,9,10,11 -n -P -o $name | tr '\n' '|'; echo
done
echo "## times that are not known"; sacct -n -P -j 3,4 -o Eligible,Start,Elapsed,CPUTime; sacct -n -P -X -j 2,3 -o End
echo "## long headings"; sacct -l -j 99
for opts in "" "-a" "--array" "-j 5" "-j 5_1" "-j 5_5" "-j 5_[1,5]" "-j 6" "-j x" "-j 2 -u alice" "-u nope" "-u bob,1001" "-a -A general" "-s PD" "-s CD -S now-1hour" "-s CD -j 1" "-s R -S now-1hour -E now" "-s CA -S now-1hour -E now" "-s PD -j 3" "-s nope" "-S now" "-S nope" "-S now-1hour -E now+2hours" "-j 3 -S now-1hour" "-j 1 -S now" "-N aisurrey21" "-q nope" "-a -r 3090" "-a -i 3" "-C fs_weka" "--name=train,gone" "1" "--units=x"; do
  echo "## sacct $opts"; sacct -X -n -P -o JobID,State $opts; echo "rc=$?"
done
for opts in "-j 1.0,1.1" "-j 5_1.batch" "-j 1.0 -b -o jobname" "-j 1.0 -o jobid -o state" "-j 1 -X --noconvert -o reqmem" "-j 1 -X --units=K -o reqmem" "-j 99 -o j,e,t,n,c,r,p,u,jobn,ex,st,no,cpu" "-o ReqGRES"; do
  echo "## sacct $opts"; sacct $opts; echo "rc=$?"
done
echo "## SACCT_FORMAT"; SACCT_FORMAT=JobID,User sacct -X -j 1
for opts in "" "-j 99" "-j 1" "-j 2" "-j 2.batch" "-a -j 2" "-j 2.7" "-j 2 -o nope"; do
  echo "## sstat $opts"; sudo -u bob sstat -o JobID,Nodelist $opts; echo "rc=$?"
done
