//! A bash evaluator, its processes and its files. It knows no Slurm.
