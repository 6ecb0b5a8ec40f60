//! What `scontrol update` can change in a job.

use crate::commands::options::is_named_by;
use crate::request::{Memory, Request, Sharing, add_mail_types};
use crate::sched::Job;
use crate::units::{Looking, MINUTE, Seconds, Time, UNLIMITED, parse_minutes, parse_moment};

pub struct Setting {
    /// With spaces between if it has several. A name may be cut short, but not before its `|`.
    names: &'static str,
    pub access: Access,
    /// The error is all that `scontrol` prints.
    pub apply: fn(&mut Change) -> Result<(), String>,
}

/// Who may ask for a change, and when. The controller has further rules about the values.
#[derive(Clone, Copy)]
pub enum Access {
    Always,
    WhileWaiting,
    WhileRunning,
    Operator,
}

/// One `KEY=VALUE` on its way into a request.
pub struct Change<'a> {
    pub request: &'a mut Request,
    pub setting: &'a Setting,
    pub value: &'a str,
    /// `None` if there is no such job, and the value is only being checked.
    pub job: Option<&'a Job>,
    pub limit: Option<Seconds>,
    pub now: Time,
}

use Access::{Always, Operator, WhileRunning, WhileWaiting};

#[rustfmt::skip]
const SETTINGS: &[Setting] = &[
    Setting::new("Acc|ount", WhileWaiting, |it| it.set_text(|request| &mut request.account)),
    Setting::new("AdminC|omment", Operator, |it| it.set_option("admin-comment")),
    Setting::new("ArrayT|askThrottle", Always, |it| it.number::<u32>().map(drop)),
    Setting::new("Com|ment", Always, |it| it.set(it.value.to_owned(), |request| &mut request.comment)),
    Setting::new("Con|tiguous", Operator, |it| it.yes_or_no().map(|is_set| it.request.contiguous = is_set)),
    Setting::new("CPUsP|erTask", WhileWaiting, |it| it.set_count(|request| &mut request.cpus_per_task)),
    Setting::new("Dea|dline", Operator, |it| it.set(it.moment()?, |request| &mut request.deadline)),
    Setting::new("Dep|endency", WhileWaiting, |it| it.set(it.value.to_owned(), |request| &mut request.dependency)),
    Setting::new("End|Time", WhileRunning, end_time),
    Setting::new("Exc|NodeList", WhileWaiting, |it| it.set_text(|request| &mut request.exclude)),
    Setting::new("Fea|tures", WhileWaiting, |it| it.set_text(|request| &mut request.constraint)),
    Setting::new("Gr|es", WhileWaiting, gres),
    Setting::new("JobN|ame Na|me", Always, |it| it.set(it.value.to_owned(), |request| &mut request.name)),
    Setting::new("L|icenses", WhileWaiting, |it| it.set_text(|request| &mut request.licenses)),
    Setting::new("MailT|ype", Always, mail_types),
    Setting::new("MailU|ser", Always, |it| it.set_text(|request| &mut request.mail_user)),
    Setting::new("MinC|PUsNode", WhileWaiting, |it| it.set_count(|request| &mut request.min_cpus_per_node)),
    Setting::new("MinMemoryC|PU", WhileWaiting, |it| it.set(Memory::PerCpu(it.number()?), |request| &mut request.memory)),
    Setting::new("MinMemoryN|ode", WhileWaiting, |it| it.set(Memory::PerNode(it.number()?), |request| &mut request.memory)),
    Setting::new("MinT|mpDiskNode", WhileWaiting, |it| it.set(it.number()?, |request| &mut request.tmp_disk)),
    Setting::new("Ni|ce", Always, |it| it.number().map(|nice| it.request.nice = nice)),
    Setting::new("NumC|PUs", WhileWaiting, cpu_count),
    Setting::new("NumN|odes ReqNodes|", Always, node_count),
    Setting::new("NumT|asks ReqP|rocs", WhileWaiting, |it| it.set_count(|request| &mut request.tasks)),
    Setting::new("Ov|erSubscribe Sh|ared", Operator, sharing),
    Setting::new("Pa|rtition", Always, |it| it.set_text(|request| &mut request.partition)),
    Setting::new("Pre|fer", WhileWaiting, |it| it.set_text(|request| &mut request.prefer)),
    Setting::new("Pri|ority", Always, |it| it.set_count(|request| &mut request.priority)),
    Setting::new("Q|OS", Always, |it| it.set_text(|request| &mut request.qos)),
    Setting::new("ReqNodeL|ist NodeL|ist", WhileWaiting, |it| it.set_text(|request| &mut request.node_list)),
    Setting::new("Requ|eue", Always, |it| it.set(it.number::<u16>()? > 0, |request| &mut request.requeue)),
    Setting::new("Res|ervationName", WhileWaiting, |it| it.set_text(|request| &mut request.reservation)),
    Setting::new("StartT|ime El|igibleTime", WhileWaiting, |it| it.set(it.moment()?.max(it.now), |request| &mut request.begin)),
    Setting::new("StdE|rr", WhileWaiting, |it| it.set_text(|request| &mut request.error)),
    Setting::new("StdI|n", WhileWaiting, |it| it.set_text(|request| &mut request.input)),
    Setting::new("StdO|ut", WhileWaiting, |it| it.set_text(|request| &mut request.output)),
    Setting::new("Ta|sksPerNode", Operator, |it| it.set_count(|request| &mut request.tasks_per_node)),
    Setting::new("TimeL|imit", Always, time_limit),
    Setting::new("TimeM|in", Always, |it| it.set(it.minutes(it.value)?, |request| &mut request.time_min)),
    Setting::new("TresPerJ|ob", WhileWaiting, |it| it.set_text(|request| &mut request.tres_per_job)),
    Setting::new("TresPerN|ode", WhileWaiting, |it| it.set_text(|request| &mut request.tres_per_node)),
    Setting::new("TresPerT|ask", WhileWaiting, |it| it.set_text(|request| &mut request.tres_per_task)),
    Setting::new("WC|Key", Always, |it| it.set_option("wckey")),
    Setting::new("Wo|rkDir", WhileWaiting, |it| it.set_text(|request| &mut request.chdir)),
];

impl Setting {
    const fn new(names: &'static str, access: Access, apply: fn(&mut Change) -> Result<(), String>) -> Self {
        Self { names, access, apply }
    }

    pub fn named(key: &str) -> Option<&'static Self> {
        SETTINGS.iter().find(|setting| is_named_by(key, setting.names))
    }

    pub fn name(&self) -> String {
        self.names.split(' ').next().unwrap_or_default().replace('|', "")
    }
}

impl Change<'_> {
    fn set<T>(&mut self, value: T, field: fn(&mut Request) -> &mut Option<T>) -> Result<(), String> {
        *field(self.request) = Some(value);
        Ok(())
    }

    /// An empty value clears the field.
    fn set_text(&mut self, field: fn(&mut Request) -> &mut Option<String>) -> Result<(), String> {
        *field(self.request) = (!self.value.is_empty()).then(|| self.value.to_owned());
        Ok(())
    }

    fn set_count(&mut self, field: fn(&mut Request) -> &mut Option<u32>) -> Result<(), String> {
        self.set(self.number()?, field)
    }

    fn set_option(&mut self, name: &str) -> Result<(), String> {
        self.request.given.insert(name.into(), self.value.into());
        Ok(())
    }

    fn number<T: std::str::FromStr>(&self) -> Result<T, String> {
        self.value.parse().map_err(|_| self.invalid())
    }

    fn yes_or_no(&self) -> Result<bool, String> {
        match self.value.to_lowercase().as_str() {
            "yes" | "y" | "1" => Ok(true),
            "no" | "n" | "0" => Ok(false),
            _ => Err(self.invalid()),
        }
    }

    fn minutes(&self, text: &str) -> Result<Seconds, String> {
        parse_minutes(text).ok_or_else(|| format!("scontrol: error: Invalid {} value", self.setting.name()))
    }

    fn moment(&self) -> Result<Time, String> {
        parse_moment(self.value, self.now, Looking::Ahead)
            .map_err(|fault| format!("{fault}\nNo changes specified"))
    }

    fn invalid(&self) -> String {
        format!("scontrol: error: Invalid {} value: {}", self.setting.name(), self.value)
    }
}

/// A sign makes the value a change to the present limit.
fn time_limit(change: &mut Change) -> Result<(), String> {
    let length = change.minutes(change.value.trim_start_matches(['+', '-']))?;
    let limit = match (change.value.chars().next(), change.limit) {
        (Some('+'), Some(present)) => (present + length).min(UNLIMITED),
        (Some('-'), Some(present)) if length > present => {
            let (length, present) = (length / MINUTE, present / MINUTE);
            return Err(format!(
                "scontrol: error: TimeLimit decrement larger than current time limit ({length} > {present})"
            ));
        }
        (Some('-'), Some(present)) => present - length,
        _ => length,
    };
    change.set(limit, |request| &mut request.time_limit)
}

fn end_time(change: &mut Change) -> Result<(), String> {
    let used = change.job.map_or(0, |job| job.elapsed(change.now));
    let length = (change.moment()? - change.now).max(0) + used;
    change.set((length + MINUTE - 1) / MINUTE * MINUTE, |request| &mut request.time_limit)
}

fn node_count(change: &mut Change) -> Result<(), String> {
    let (least, most) = change.value.split_once('-').unwrap_or((change.value, change.value));
    let range = least.parse().ok().zip(most.parse().ok()).filter(|&(least, most)| 0 < least && least <= most);
    let range =
        range.ok_or_else(|| format!("scontrol: error: \"{}\" is not a valid node count", change.value))?;
    change.set(range, |request| &mut request.nodes)
}

/// A request has no total of CPUs, so this sets as many for each node as make it up.
fn cpu_count(change: &mut Change) -> Result<(), String> {
    let nodes = change.request.nodes.map_or(1, |(least, _)| least.max(1));
    change.set(change.number::<u32>()?.div_ceil(nodes), |request| &mut request.min_cpus_per_node)
}

fn gres(change: &mut Change) -> Result<(), String> {
    let items = change.value.split(',').filter(|item| !["", "none"].contains(item));
    let items =
        items.map(|item| format!("gres/{}", item.trim_start_matches("gres/").trim_start_matches("gres:")));
    change.request.tres_per_node = items.reduce(|all, next| all + "," + &next);
    Ok(())
}

fn mail_types(change: &mut Change) -> Result<(), String> {
    change.request.mail_types.clear();
    add_mail_types(&mut change.request.mail_types, change.value).ok_or_else(|| change.invalid())
}

fn sharing(change: &mut Change) -> Result<(), String> {
    change.request.sharing = if change.yes_or_no()? { Sharing::Oversubscribe } else { Sharing::Exclusive };
    Ok(())
}
