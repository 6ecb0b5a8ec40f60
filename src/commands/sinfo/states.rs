//! `sinfo --states`.

use crate::commands::node_view::{BaseState, NodeState};
use crate::sched::Power;
use crate::site::values::abbreviates;

type Test = fn(NodeState) -> bool;

/// The name, the short name and the test of each state. No node here is ever in those that share `NEVER`.
const STATES: &[(&str, &str, Test)] = &[
    ("unknown", "unk", NEVER),
    ("down", "", |state| state.base == BaseState::Down),
    ("idle", "", |state| state.base == BaseState::Idle),
    ("allocated", "", |state| matches!(state.base, BaseState::Allocated | BaseState::Mixed)),
    ("?", "", NEVER),
    ("mixed", "", |state| state.base == BaseState::Mixed),
    ("future", "futr", NEVER),
    ("drain", "", |state| state.drain),
    ("drained", "", |state| state.drain && !state.is_busy()),
    ("draining", "drng", |state| state.drain && state.is_busy()),
    ("no_respond", "", NEVER),
    ("reserved", "resv", |state| state.reserved),
    ("planned", "plnd", |state| state.planned),
    ("blocked", "", NEVER),
    ("cloud", "", |state| state.cloud),
    ("completing", "", |state| state.completing),
    ("powering_down", "", |state| state.power == Power::Stopping),
    ("powered_down", "", |state| state.power == Power::Off),
    ("power_down", "", NEVER),
    ("powering_up", "", |state| state.power == Power::Booting),
    ("fail", "", NEVER),
    ("maint", "", |state| state.maintenance),
    ("reboot", "", NEVER),
    ("reboot^", "", NEVER),
];
const NEVER: Test = |_| false;

pub struct StateFilter {
    tests: Vec<Test>,
    /// With `&` between the states, a node must be in all of them.
    needs_all: bool,
}

impl StateFilter {
    pub fn parse(list: &str) -> Result<Self, String> {
        let test = |word: &str| {
            let is_named = |&&(name, short, _): &&(&str, &str, Test)| {
                abbreviates(word, name, 1) || word.eq_ignore_ascii_case(short)
            };
            match STATES.iter().find(is_named) {
                _ if word.eq_ignore_ascii_case("all") => Ok((|_| true) as Test),
                Some(&(_, _, test)) => Ok(test),
                None => Err(format!(
                    "sinfo: error: Bad state string: \"{word}\"\nsinfo: error: valid states: {}\n",
                    names(",")
                )),
            }
        };
        let tests =
            list.split([',', '&']).filter(|word| !word.is_empty()).map(test).collect::<Result<_, _>>()?;
        Ok(Self { tests, needs_all: list.contains('&') })
    }

    pub fn allows(&self, state: NodeState) -> bool {
        let mut results = self.tests.iter().map(|test| test(state));
        if self.needs_all { results.all(|holds| holds) } else { results.any(|holds| holds) }
    }
}

pub fn names(separator: &str) -> String {
    STATES.iter().map(|&(name, ..)| name).collect::<Vec<_>>().join(separator)
}
