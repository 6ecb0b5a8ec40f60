//! Scripts to start from.

pub struct Template {
    pub title: &'static str,
    pub description: &'static str,

    pub script: &'static str,
}

macro_rules! template {
    ($file:literal, $title:literal, $description:literal) => {
        Template {
            title: $title,
            description: $description,

            script: include_str!(concat!("../../../static/templates/", $file)),
        }
    };
}

/// The first is what a newcomer sees.
pub const TEMPLATES: &[Template] = &[
    template!("apptainer.sh", "One GPU, in a container", "Train inside an Apptainer image"),
    template!("conda.sh", "One GPU, with conda", "Activate your own Python environment"),
    template!("multi-gpu.sh", "Several GPUs", "Data-parallel training on one node with torchrun"),
    template!("array.sh", "Job array", "Sweep a parameter, a few runs at a time"),
    template!("checkpoint.sh", "Checkpointing", "Survive preemption on a risk partition"),
];
