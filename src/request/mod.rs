//! What a job asks for, read from options and `#SBATCH` lines as Slurm's commands read them.

mod model;

pub use model::*;
