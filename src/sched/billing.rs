//! Counting a job's resources, and pricing them.

use crate::site::{GpuTypeId, PartitionId, Site};
use crate::units::{Megabytes, Tres, TresMap};

/// Totals over all of a job's nodes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Resources {
    pub cpus: u32,
    pub memory: Megabytes,
    pub nodes: u32,
    pub gpus: u32,
    /// Those of `gpus` whose type is known.
    pub typed_gpus: Vec<(GpuTypeId, u32)>,
    pub licenses: Vec<(String, u32)>,
}

/// An hour's cost, resource by resource.
#[derive(Clone, Debug, PartialEq)]
pub struct Bill {
    pub items: Vec<BillItem>,
    /// Units an hour, unrounded.
    pub rate: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct BillItem {
    pub resource: Tres,
    /// Memory is in megabytes, and its weight is per megabyte.
    pub amount: u64,
    pub weight: f64,
    /// What it adds to the rate: under `MAX_TRES`, nothing unless it is the dearest.
    pub rate: f64,
}

impl Resources {
    pub fn amount(&self, site: &Site, resource: &Tres) -> u64 {
        match resource {
            Tres::Cpu => self.cpus.into(),
            Tres::Memory => self.memory,
            Tres::Node => self.nodes.into(),
            Tres::Gpu => self.gpus.into(),
            Tres::GpuOfType(name) => {
                let of_type = self.typed_gpus.iter().filter(|(kind, _)| site.gpu_types[kind.0] == *name);
                of_type.map(|&(_, count)| u64::from(count)).sum()
            }
            Tres::License(name) => {
                let named = self.licenses.iter().filter(|(license, _)| license == name);
                named.map(|&(_, count)| u64::from(count)).sum()
            }
            Tres::Billing => 0,
        }
    }

    pub fn bill(&self, site: &Site, partition: PartitionId) -> Bill {
        let weights = &site.partition(partition).billing_weights;
        let item = |resource: &Tres, weight: f64| {
            let amount = self.amount(site, resource);
            BillItem { resource: resource.clone(), amount, weight, rate: amount as f64 * weight }
        };
        let mut items: Vec<BillItem> = weights.iter().map(|(tres, &weight)| item(tres, weight)).collect();
        if items.is_empty() {
            items.push(item(&Tres::Cpu, 1.0));
        }
        if site.config.priority.bill_largest_only {
            keep_dearest(&mut items);
        }
        Bill { rate: items.iter().map(|item| item.rate).sum(), items }
    }

    /// As Slurm lists them, with its whole-number `billing` and without zeros.
    pub fn tres(&self, site: &Site, partition: PartitionId) -> TresMap<u64> {
        let licenses = self.licenses.iter().map(|(name, _)| Tres::License(name.clone()));
        let counted = [Tres::Cpu, Tres::Memory, Tres::Node].into_iter();
        let counted = counted.chain(site.config.tracked_gres.iter().cloned()).chain(licenses);
        let mut amounts: TresMap<u64> =
            counted.map(|tres| (tres.clone(), self.amount(site, &tres))).collect();
        amounts.insert(Tres::Billing, self.bill(site, partition).whole_units());
        amounts.retain(|_, amount| *amount > 0);
        amounts
    }

    pub fn add_gpu(&mut self, kind: GpuTypeId) {
        self.gpus += 1;
        match self.typed_gpus.iter_mut().find(|(known, _)| *known == kind) {
            Some((_, count)) => *count += 1,
            None => self.typed_gpus.push((kind, 1)),
        }
    }
}

/// Licenses belong to no node, so they are still added on top.
fn keep_dearest(items: &mut [BillItem]) {
    let mut on_nodes: Vec<&mut BillItem> =
        items.iter_mut().filter(|item| !matches!(item.resource, Tres::License(_))).collect();
    on_nodes.sort_by(|a, b| b.rate.total_cmp(&a.rate));
    on_nodes.into_iter().skip(1).for_each(|item| item.rate = 0.0);
}

impl BillItem {
    /// What it would cost an hour by itself.
    pub fn worth(&self) -> f64 {
        self.amount as f64 * self.weight
    }
}

impl Bill {
    /// Slurm's `billing=`, which drops the fraction.
    pub fn whole_units(&self) -> u64 {
        self.rate as u64
    }
}
