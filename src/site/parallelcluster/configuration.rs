//! What a ParallelCluster file says about scheduling, checked as `pcluster` would check it.

use super::instance_types::{InstanceType, special_types};
use super::yaml::{Fault, Value};
use crate::input::limits;
use crate::units::Megabytes;

const MEMORY_SCRIPT: &str = "mem.sh";
/// Each lets the script ask EC2 how much memory an instance type has. The first is the least that does.
const POLICIES: [&str; 4] =
    ["AmazonEC2ReadOnlyAccess", "AmazonEC2FullAccess", "ReadOnlyAccess", "AdministratorAccess"];

pub struct Configuration {
    pub schedules_memory: bool,
    /// The head node runs `mem.sh`, which overwrites every node's `RealMemory`.
    pub has_memory_script: bool,
    /// `None` for never.
    pub idle_minutes: Option<u32>,
    pub system: String,
    pub region: Option<String>,
    /// Further lines of `slurm.conf`.
    pub custom_lines: Vec<String>,
    pub queues: Vec<Queue>,
    pub warnings: Vec<Fault>,
}

pub struct Queue {
    pub name: String,
    pub is_spot: bool,
    pub is_exclusive: bool,
    /// Further settings of its partition, each after a space.
    pub custom: String,
    pub resources: Vec<Resource>,
}

pub struct Resource {
    pub name: String,
    /// The cheapest of its types, which is the one that EC2 tries first.
    pub instance: InstanceType,
    pub has_one_type: bool,
    pub cpus: u32,
    pub memory: Megabytes,
    pub has_efa: bool,
    pub static_nodes: u32,
    pub dynamic_nodes: u32,
    pub static_weight: u32,
    pub dynamic_weight: u32,
    pub highest_spot_price: Option<f64>,
    pub custom: String,
}

impl Configuration {
    pub fn read(root: &Value) -> Result<Self, Fault> {
        let scheduling = root.require("Scheduling", "a ParallelCluster 3 file")?;
        scheduling.read("Scheduler", "slurm", |name| name.eq_ignore_ascii_case("slurm").then_some(()))?;
        let idle = |text: &str| if text == "-1" { Some(None) } else { text.parse::<u16>().ok().map(Some) };
        let idle = scheduling.read("SlurmSettings.ScaledownIdletime", "a number of minutes, or -1", idle)?;
        let word = |path| root.get(path).and_then(Value::text).map(str::to_owned);
        let custom =
            scheduling.get("SlurmSettings.CustomSlurmSettings").map(Value::items).unwrap_or_default();
        let mut configuration = Self {
            schedules_memory: scheduling.flag("SlurmSettings.EnableMemoryBasedScheduling")?,
            has_memory_script: false,
            idle_minutes: idle.unwrap_or(Some(10)).map(u32::from),
            system: word("Image.Os").unwrap_or_default(),
            region: word("Region"),
            custom_lines: custom.into_iter().map(settings).collect::<Result<_, _>>()?,
            queues: Vec::new(),
            warnings: Vec::new(),
        };
        configuration.find_memory_script(root);
        let queues = scheduling.require("SlurmQueues", "Scheduling")?;
        queues.items().into_iter().try_for_each(|queue| configuration.add_queue(queue))?;
        if configuration.queues.is_empty() {
            return Err(queues.fault("SlurmQueues needs at least one queue".into()));
        }
        Ok(configuration)
    }

    pub fn resources(&self) -> impl Iterator<Item = (&Queue, &Resource)> {
        self.queues.iter().flat_map(|queue| queue.resources.iter().map(move |resource| (queue, resource)))
    }

    fn find_memory_script(&mut self, root: &Value) {
        let Some(action) = root.get("HeadNode.CustomActions.OnNodeConfigured") else { return };
        let steps = action.get("Sequence").map_or_else(|| vec![action], Value::items);
        let mut words = steps
            .into_iter()
            .flat_map(|step| ["Script", "Args"].map(|key| step.get(key)))
            .flatten()
            .flat_map(Value::items);
        let ends_in =
            |value: &Value, name: &str| value.text().and_then(|text| text.rsplit('/').next()) == Some(name);
        let Some(script) = words.find(|word| ends_in(word, MEMORY_SCRIPT)) else { return };
        self.has_memory_script = true;
        let policies = root.get("HeadNode.Iam.AdditionalIamPolicies").map(Value::items).unwrap_or_default();
        let policies: Vec<&Value> = policies.into_iter().filter_map(|entry| entry.get("Policy")).collect();
        if !policies.iter().any(|policy| POLICIES.iter().any(|name| ends_in(policy, name))) {
            self.warnings.push(script.fault(format!(
                "{MEMORY_SCRIPT} asks EC2 for each instance type's memory, and the head node lacks the policy for that: \
                 add arn:aws:iam::aws:policy/{} to HeadNode.Iam.AdditionalIamPolicies. Here the script is taken to work",
                POLICIES[0]
            )));
        }
    }

    fn add_queue(&mut self, entry: &Value) -> Result<(), Fault> {
        let name = name_of(entry, "a queue")?;
        if self.queues.iter().any(|other| other.name == name) {
            return Err(entry.fault(format!("two queues are named {name}")));
        }
        let capacity = |text: &str| {
            ["ONDEMAND", "SPOT", "CAPACITY_BLOCK"].iter().position(|known| known.eq_ignore_ascii_case(text))
        };
        let mut queue = Queue {
            is_spot: entry.read("CapacityType", "ONDEMAND, SPOT or CAPACITY_BLOCK", capacity)? == Some(1),
            is_exclusive: entry.flag("JobExclusiveAllocation")?,
            custom: entry.get("CustomSlurmSettings").map(settings).transpose()?.unwrap_or_default(),
            resources: Vec::new(),
            name,
        };
        let resources = entry.require("ComputeResources", &format!("the queue {}", queue.name))?;
        for entry in resources.items() {
            let resource = self.resource(entry)?;
            if queue.resources.iter().any(|other| other.name == resource.name) {
                return Err(entry.fault(format!("two compute resources are named {}", resource.name)));
            }
            queue.resources.push(resource);
            let all = || self.resources().map(|(_, resource)| resource).chain(&queue.resources);
            let nodes = all().map(|resource| (resource.static_nodes + resource.dynamic_nodes) as usize).sum();
            let fits = limits::COMPUTE_RESOURCES.check(all().count()).and(limits::NODES.check(nodes));
            fits.map_err(|refusal| entry.fault(refusal))?;
        }
        if queue.resources.is_empty() {
            return Err(resources.fault(format!("the queue {} needs a compute resource", queue.name)));
        }
        self.queues.push(queue);
        Ok(())
    }

    fn resource(&mut self, entry: &Value) -> Result<Resource, Fault> {
        let name = name_of(entry, "a compute resource")?;
        let types = instance_types(entry, &name)?;
        let instance = types.iter().min_by(|a, b| a.price.total_cmp(&b.price)).unwrap_or(&types[0]).clone();
        let installed = types.iter().map(|kind| kind.memory).min().unwrap_or_default();
        let fits = |text: &str| text.parse().ok().filter(|size| (1..=installed).contains(size));
        let stated =
            entry.read("SchedulableMemory", &format!("from 1 to the instance's {installed} MiB"), fits)?;
        if let Some(value) = entry.get("SchedulableMemory").filter(|_| self.has_memory_script) {
            self.warnings.push(value.fault(format!("{MEMORY_SCRIPT} overwrites SchedulableMemory")));
        }
        let counts =
            |text: &str| text.parse().ok().filter(|&count: &u32| count as usize <= limits::NODES.most);
        let count = |key| entry.read(key, &format!("a whole number up to {}", limits::NODES.most), counts);
        let (least, most) = (count("MinCount")?.unwrap_or(0), count("MaxCount")?.unwrap_or(10));
        if most < least.max(1) {
            let cause = format!("MaxCount is {most}, and must be at least 1 and at least MinCount");
            return Err(entry.get("MaxCount").unwrap_or(entry).fault(cause));
        }
        let threads =
            if entry.flag("DisableSimultaneousMultithreading")? { instance.threads_per_core } else { 1 };
        let price = |text: &str| text.parse::<f64>().ok().filter(|price| price.is_finite() && *price >= 0.0);
        Ok(Resource {
            name,
            has_one_type: types.len() == 1,
            cpus: instance.vcpus / threads,
            memory: if self.has_memory_script {
                installed * 85 / 100
            } else {
                stated.unwrap_or(installed * 95 / 100)
            },
            has_efa: entry.flag("Efa.Enabled")?,
            static_nodes: least,
            dynamic_nodes: most - least,
            static_weight: entry.count("StaticNodePriority")?.unwrap_or(1),
            dynamic_weight: entry.count("DynamicNodePriority")?.unwrap_or(1000),
            highest_spot_price: entry.read("SpotPrice", "a number of dollars", price)?,
            custom: entry.get("CustomSlurmSettings").map(settings).transpose()?.unwrap_or_default(),
            instance,
        })
    }
}

fn name_of(entry: &Value, holder: &str) -> Result<String, Fault> {
    let is_valid = |name: &str| {
        name.starts_with(|first: char| first.is_ascii_lowercase())
            && name.chars().all(|each| each.is_ascii_lowercase() || each.is_ascii_digit() || each == '-')
            && name.len() <= 25
            && name != "default"
    };
    let expected = "up to 25 small letters, digits and hyphens, a letter first, and not `default`";
    let name = entry.read("Name", expected, |name| is_valid(name).then(|| name.to_owned()))?;
    name.ok_or_else(|| entry.fault(format!("{holder} needs a Name")))
}

/// Never empty.
fn instance_types(resource: &Value, name: &str) -> Result<Vec<InstanceType>, Fault> {
    let holders = match (resource.get("InstanceType"), resource.get("Instances").map(Value::items)) {
        (Some(_), None) => vec![resource],
        (None, Some(list)) if !list.is_empty() => list,
        _ => return Err(resource.fault(format!("{name} needs either InstanceType or Instances"))),
    };
    let mut types: Vec<InstanceType> = Vec::new();
    for holder in holders {
        let value = holder.require("InstanceType", "each of Instances")?;
        let wanted = value.text().unwrap_or_default();
        let kind = InstanceType::named(wanted).ok_or_else(|| {
            value.fault(format!(
                "the instance type {wanted} is not known here: use a size of the families c, m or r, or one of {}",
                special_types()
            ))
        })?;
        let counts = |kind: &InstanceType| (kind.vcpus, kind.gpus.map(|gpus| gpus.count));
        if let Some(first) = types.first().filter(|first| counts(first) != counts(&kind)) {
            return Err(
                value.fault(format!("{wanted} and {} differ in their number of vCPUs or GPUs", first.name))
            );
        }
        types.push(kind);
    }
    Ok(types)
}

/// A table as `slurm.conf` would have it, with a space before each setting.
fn settings(table: &Value) -> Result<String, Fault> {
    let setting = |(key, value): (&str, &Value)| {
        let is_plain = |text: &&str| !text.contains(['"', '\n', '\r']) && !key.contains(char::is_whitespace);
        match value.text().filter(is_plain) {
            Some(text) if text.contains(' ') => Ok(format!(" {key}=\"{text}\"")),
            Some(text) => Ok(format!(" {key}={text}")),
            None => Err(value.fault(format!("the custom setting {key} must be one line of plain text"))),
        }
    };
    table.pairs().map(setting).collect()
}
