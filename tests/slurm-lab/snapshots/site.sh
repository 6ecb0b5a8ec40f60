# `../lab run site.sh >site.txt`: the lab as any user sees it, in scontrol's long form.
scontrol show config
scontrol show node
scontrol show partition
