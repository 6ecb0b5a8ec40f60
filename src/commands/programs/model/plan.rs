//! Divides a job's time among the programs that its script is going to run.

use super::profile::Role;
use crate::request::ProgramModel;
use crate::units::{HOUR, Seconds, Time};

/// The share of the time left, and of the memory, that programs are assumed to need.
pub const ASSUMED_PERCENT: u8 = 60;

/// What programs are assumed to take in a job that has no time limit.
const WITHOUT_LIMIT: Seconds = HOUR;

/// One start of a program.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub line: u32,
    pub name: String,
    pub role: Role,
    pub description: Option<Description>,
}

/// The `#SIM` line in force.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Description {
    pub line: usize,
    pub model: ProgramModel,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Allotment {
    pub part: Part,
    /// `None` for a helper beside the real work, which takes no time.
    pub length: Option<Seconds>,
    /// How many programs run side by side, this one included.
    pub company: u32,
    /// Its wave's place in the order of starting.
    pub wave: usize,
    pub taken_at: Option<Time>,
}

/// `waves` holds the programs that run side by side, in the order in which they start.
///
/// A stated run time is shared by the lines that it describes, and spent again each time a loop comes
/// round to them. Programs without one share a part of what then remains of `time_left`.
pub fn allot(waves: &[Vec<Part>], time_left: Option<Seconds>) -> Vec<Allotment> {
    let stages = Stages::of(waves);
    let longest_stated = |wave: &Vec<Part>| wave.iter().filter_map(|part| stages.stated_length(part)).max();
    let stated: Seconds = waves.iter().filter_map(longest_stated).fold(0, Seconds::saturating_add);
    let is_assumed = |part: &Part| stages.takes_time(part) && part.stated_runtime().is_none();
    let assumed_waves = waves.iter().filter(|wave| wave.iter().any(is_assumed)).count().max(1) as Seconds;
    let spare = |left: Seconds| left.saturating_sub(stated).max(0) * Seconds::from(ASSUMED_PERCENT) / 100;
    let assumed = time_left.map_or(WITHOUT_LIMIT, spare) / assumed_waves;

    let mut allotments = Vec::new();
    for (index, wave) in waves.iter().enumerate() {
        allotments.extend(wave.iter().map(|part| Allotment {
            part: part.clone(),
            length: stages.takes_time(part).then(|| stages.stated_length(part).unwrap_or(assumed)),
            company: wave.len() as u32,
            wave: index,
            taken_at: None,
        }));
    }
    allotments
}

impl Part {
    pub fn stated_runtime(&self) -> Option<Seconds> {
        self.description?.model.runtime
    }
}

/// Each different part, with the wave in which it first runs.
struct Stages<'a>(Vec<(&'a Part, usize)>);

impl<'a> Stages<'a> {
    fn of(waves: &'a [Vec<Part>]) -> Self {
        let mut stages: Vec<(&Part, usize)> = Vec::new();
        for (index, wave) in waves.iter().enumerate() {
            for part in wave {
                if stages.iter().all(|&(seen, _)| seen != part) {
                    stages.push((part, index));
                }
            }
        }
        let outranked = |part: &Part| {
            stages.iter().any(|(other, _)| other.description == part.description && other.role > part.role)
        };
        Self(stages.iter().copied().filter(|(part, _)| !outranked(part)).collect())
    }

    fn first_wave(&self, part: &Part) -> Option<usize> {
        self.0.iter().find(|&&(seen, _)| seen == part).map(|&(_, wave)| wave)
    }

    fn takes_time(&self, part: &Part) -> bool {
        self.first_wave(part).is_some()
    }

    fn stated_length(&self, part: &Part) -> Option<Seconds> {
        let (runtime, own) = (part.stated_runtime()?, self.first_wave(part)?);
        let described = self.0.iter().filter(|(other, _)| other.description == part.description);
        let mut waves: Vec<usize> = described.map(|&(_, wave)| wave).collect();
        waves.dedup();
        let count = waves.len() as Seconds;
        Some(runtime / count + if own == waves[0] { runtime % count } else { 0 })
    }
}
