//! `nvidia-smi`: the step's cards, with what its modelled programs are doing to them.

use super::arguments::Arguments;
use super::place::Card;
use super::snippet::CUDA_VERSION;
use super::{FactKind, container};
use crate::commands::{Context, Outcome};
use crate::units::{Megabytes, format_moment_ctime};

const DRIVER_VERSION: &str = "550.127.05";
const NO_DEVICES_STATUS: u8 = 6;
const UNKNOWN: &str = "N/A";

/// A card at this moment.
struct Reading {
    card: Card,
    /// Within the step, which sees no other cards.
    number: usize,
    uuid: String,
    utilisation: u32,
    used: Megabytes,
}

pub fn nvidia_smi(context: &mut Context) -> Outcome {
    let Some(place) = context.job_place().filter(|_| !container::hides_driver(context)) else {
        return Outcome::NotFound;
    };
    let words = context.arguments.clone();
    let arguments = Arguments(&words);
    let read = |(number, card)| Reading::take(context, place.share.node.0, number, card);
    let mut readings: Vec<Reading> = context.cards().into_iter().enumerate().map(read).collect();
    if readings.is_empty() {
        context.note(FactKind::NoGpu("nvidia-smi".to_owned()));
    }
    if let Some(chosen) =
        arguments.value(&["i", "id"]).filter(|&list| Some(list) != context.variable("CUDA_VISIBLE_DEVICES"))
    {
        readings.retain(|reading| chosen.split(',').any(|number| number.parse() == Ok(reading.number)));
    }
    if readings.is_empty() {
        context.println("No devices were found");
        return Outcome::Exit(NO_DEVICES_STATUS);
    }
    let is_shown =
        |name: &str| ["i", "id", "l", "loop", "L", "list-gpus", "query-gpu", "format"].contains(&name);
    let is_other = arguments.options().any(|(name, _)| !is_shown(&name))
        || words.first().is_some_and(|word| !word.starts_with('-'));
    let text = match arguments.value(&["query-gpu"]) {
        // Scripts run these only for their logs, so the job goes on.
        _ if is_other => format!("nvidia-smi: `{}` is not modelled in this playground\n", words.join(" ")),
        Some(fields) => query(&readings, fields, arguments.value(&["format"]).unwrap_or_default()),
        None if arguments.has(&["L", "list-gpus"]) => readings.iter().map(Reading::listed).collect(),
        None => format!("{}\n{}", format_moment_ctime(context.now()), table(&readings)),
    };
    context.print(&text);
    Outcome::Exit(0)
}

impl Reading {
    fn take(context: &Context, node: usize, number: usize, card: Card) -> Self {
        let running = context.usage().into_iter().flat_map(|usage| usage.running());
        let users =
            running.filter(|program| program.node.0 == node && program.demand.gpus.contains(&card.index));
        let (utilisation, used) = users.fold((0, 1), |(utilisation, used): (u32, Megabytes), program| {
            (
                utilisation + u32::from(program.demand.gpu_utilisation),
                used.saturating_add(program.demand.gpu_memory),
            )
        });
        let uuid = format!("GPU-{node:08x}-0000-4000-8000-{:012x}", card.index);
        let used = card.memory.map_or(used, |total| total.min(used));
        Self { card, number, uuid, utilisation: utilisation.min(100), used }
    }

    fn listed(&self) -> String {
        format!("GPU {}: {} (UUID: {})\n", self.number, self.card.name, self.uuid)
    }

    /// A field of `--query-gpu` and its unit.
    fn field(&self, name: &str) -> Option<(String, &'static str)> {
        Some(match name {
            "index" => (self.number.to_string(), ""),
            "name" | "gpu_name" => (self.card.name.clone(), ""),
            "uuid" | "gpu_uuid" => (self.uuid.clone(), ""),
            "driver_version" => (DRIVER_VERSION.to_owned(), ""),
            "pci.bus_id" | "gpu_bus_id" => (format!("00000000:{:02X}:00.0", 1 + 3 * self.card.index), ""),
            "memory.total" => (self.card.memory?.to_string(), "MiB"),
            "memory.used" => (self.used.to_string(), "MiB"),
            "memory.free" => ((self.card.memory? - self.used).to_string(), "MiB"),
            "utilization.gpu" => (self.utilisation.to_string(), "%"),
            "temperature.gpu" => ((30 + self.utilisation * 2 / 5).to_string(), ""),
            "power.draw" => (format!("{:.0}", self.card.power.at(self.utilisation.into())), "W"),
            "power.limit" => (self.card.power.most.to_string(), "W"),
            _ => return None,
        })
    }

    fn cell(&self, name: &str) -> String {
        self.field(name).map_or(UNKNOWN.to_owned(), |(value, unit)| value + unit)
    }
}

fn query(readings: &[Reading], fields: &str, format: &str) -> String {
    let line = |cell: &dyn Fn(&str) -> String| {
        fields.split(',').map(str::trim).map(cell).collect::<Vec<_>>().join(", ") + "\n"
    };
    let mut text = String::new();
    if !format.contains("noheader") {
        text += &line(&|name| match readings[0].field(name) {
            None | Some((_, "")) => name.to_owned(),
            Some((_, unit)) => format!("{name} [{unit}]"),
        });
    }
    for reading in readings {
        text += &line(&|name| match reading.field(name) {
            None => format!("[{UNKNOWN}]"),
            Some((value, unit)) if unit.is_empty() || format.contains("nounits") => value,
            Some((value, unit)) => format!("{value} {unit}"),
        });
    }
    text
}

fn table(readings: &[Reading]) -> String {
    let rule = format!("+{}+\n", "-".repeat(79));
    let row = |[number, name, heat, power, memory, busy]: [&str; 6]| {
        format!("| {number:>3}  {name:<22.22} {heat:>4} {power:>11} | {memory:>19} | {busy:>8} |\n")
    };
    let versions = format!(
        "NVIDIA-SMI {DRIVER_VERSION}    Driver Version: {DRIVER_VERSION}    CUDA Version: {CUDA_VERSION}"
    );
    let heading = row(["GPU", "Name", "Temp", "Pwr:Use/Cap", "Memory-Usage", "GPU-Util"]);
    let mut text = format!("{rule}| {versions:77} |\n{rule}{heading}{}", rule.replace('-', "="));
    for reading in readings {
        let pair = |first, second| format!("{} / {}", reading.cell(first), reading.cell(second));
        text += &row([
            &reading.cell("index"),
            &reading.card.name,
            &(reading.cell("temperature.gpu") + "C"),
            &pair("power.draw", "power.limit"),
            &pair("memory.used", "memory.total"),
            &reading.cell("utilization.gpu"),
        ]);
    }
    text + &rule
}
