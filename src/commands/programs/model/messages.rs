//! What modelled programs print.

use super::{Language, Profile};
use crate::commands::Context;
use crate::commands::programs::{ProgramRun, remote};
use crate::units::{Megabytes, Seconds, format_duration_words};

const DEFAULT_EPOCHS: u32 = 50;

/// An uncaught Python exception.
pub fn traceback(file: &str, exception: &str) -> String {
    format!("Traceback (most recent call last):\n  File \"{file}\", line 1, in <module>\n{exception}\n")
}

pub fn no_gpu(has_driver: bool) -> &'static str {
    if has_driver {
        "RuntimeError: No CUDA GPUs are available"
    } else {
        "RuntimeError: Found no NVIDIA driver on your system."
    }
}

pub fn out_of_gpu_memory(wanted: Megabytes, capacity: Megabytes, free: Megabytes) -> String {
    let [more, capacity, held] = [wanted - free, capacity, free].map(|size| size as f64 / 1024.0);
    format!(
        "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate {more:.2} GiB. GPU 0 has a total \
         capacity of {capacity:.2} GiB of which 0 bytes is free. This process has {held:.2} GiB memory in use."
    )
}

/// The exception as the program would report it.
pub fn failure(profile: &Profile, exception: &str) -> String {
    match profile.language {
        Language::Python => traceback(&profile.name, exception),
        Language::Unknown => {
            format!(
                "{}: {}\n",
                profile.short_name(),
                exception.split_once(": ").map_or(exception, |(_, why)| why)
            )
        }
    }
}

pub fn greeting(program: &ProgramRun) -> String {
    let (name, progress) = (&program.name, &program.progress);
    let hardware = match (program.demand.gpus.len(), program.demand.cpus) {
        (0, 1) => "1 CPU".to_owned(),
        (0, cpus) => format!("{cpus} CPUs"),
        (1, _) => "1 GPU".to_owned(),
        (gpus, _) => format!("{gpus} GPUs"),
    };
    match progress.resumed_from {
        0 => format!("{name}: starting on {hardware} (simulated)"),
        saved => {
            format!("{name}: resuming from the checkpoint at {}% on {hardware}", progress.percent(saved))
        }
    }
}

pub fn progress(profile: &Profile, program: &ProgramRun, done: Seconds) -> String {
    let percent = program.progress.percent(done);
    let (name, time) = (&program.name, format_duration_words(done));
    let trains = ["train", "tune", "fit"].iter().any(|word| name.contains(word));
    let Some(epochs) = profile.epochs().or(trains.then_some(DEFAULT_EPOCHS)) else {
        return format!("{name}: {percent:3}% after {time}");
    };
    let (epoch, loss) = (Seconds::from(epochs) * percent / 100, 0.18 + 2.1 / (1.0 + percent as f64 / 8.0));
    format!("{name}: {percent:3}% after {time}, epoch {epoch}/{epochs}, loss {loss:.4}")
}

pub fn remind_of_login_node(context: &mut Context) {
    if !remote::is_on_laptop(context) {
        let host = &context.process.host;
        context.eprintln(&format!(
            "Reminder: {host} is a login node, which everyone shares and which has no GPU.\n\
             Run real work as a job, with sbatch or srun."
        ));
    }
}
