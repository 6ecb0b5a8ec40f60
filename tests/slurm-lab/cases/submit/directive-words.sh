# Quotes, backslashes and colons in directives, and which of two faults is reported.
for text in '#SBATCH -J a\\"b' '#SBATCH -J a\\\\b' '#SBATCH -J a\\#b' '#SBATCH -J a"b c"d' '#SBATCH -J ""' '#SBATCH -t 5 "" -J lost' '#SBATCH --job-name="" -t 5' "#SBATCH -J it's" "#SBATCH -J a # it's" '#SBATCH  -J  "a' '#SBATCH   "a' '#SBATCH -J a \\\n#SBATCH -t 5' '#SBATCH -J #x\n#SBATCH -t 5' '#SBATCH -J\n#SBATCH --time=5' '#SBATCH -J a : -J b' '#SBATCH -J ":a"' '#SBATCH foo\n#SBATCH --time=x' '#SBATCH --time=x\n#SBATCH -J "a' '#SBATCH --nope\n#SBATCH --time=x' '#SBATCH -' '#SBATCH --' '#SBATCH ---time=5' '#SBATCH -Ok -t5' '#SBATCH -kO' '#SBATCH --exclusive user' '#SBATCH --nice 5' '#SBATCH --wrap=ls' '#SLURM -t 5\n#SLURM -J old' ':\n#SBATCH -t 5' '#SBATCH --tasks=2'; do
  echo "## $text"
  printf "#!/bin/bash\n$text\ntrue\n" > job.sh
  id=$(sbatch --parsable --begin=now+1hour job.sh)
  echo "rc=$?"
  if [ -n "$id" ]; then squeue -h -j $id -o '%l %j'; fi
done
