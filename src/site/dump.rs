//! Writes the accounting database in the format of `sacctmgr dump`, which `accounts.cfg` is read in.

use super::{Accounts, AdminLevel, AssociationId, Holder, LIMITS, Limit, LimitValue, QOS_FLAGS, Qos, QosId};
use crate::units::{MINUTE, format_tres_sorted};

/// The order of an association's limits in a dump.
const LIMIT_ORDER: &str = "GrpTRESMins GrpTRESRunMins GrpTRES GrpJobs GrpSubmitJobs GrpWall \
    MaxTRESMinsPerJob MaxTRESPerJob MaxTRESPerNode MaxJobs MaxSubmitJobs MaxWallDurationPerJob";

impl Accounts {
    /// A line for each QOS.
    pub fn dump_qos(&self) -> String {
        self.qos.iter().filter(|qos| !qos.deleted).map(|qos| self.qos_line(qos)).collect()
    }

    /// The lines for the cluster and for its accounts and users.
    pub fn dump_tree(&self, cluster: &str) -> String {
        let mut text = format!("Cluster - '{cluster}'{}\n", self.association_settings(Self::ROOT));
        let tree = self.subtree(Self::ROOT);
        let mut children = vec![String::new(); self.associations.len()];
        for &id in &tree {
            if let Some(parent) = self.association(id).parent {
                children[parent.0] += &self.association_line(id);
            }
        }
        for id in tree.into_iter().filter(|id| !children[id.0].is_empty()) {
            text += &format!("Parent - '{}'\n{}", self.association(id).account, children[id.0]);
        }
        text
    }

    /// In order of name, with commas between.
    pub fn qos_names(&self, list: &[QosId]) -> String {
        let mut names: Vec<&str> = list.iter().map(|&id| self.qos(id).name.as_str()).collect();
        names.sort_unstable();
        names.join(",")
    }

    /// As `sacctmgr` takes it: `+high,-low`.
    pub fn signed_qos_names(&self, added: &[QosId], removed: &[QosId]) -> String {
        let signed =
            |sign, list: &[QosId]| list.iter().map(|&id| format!("{sign}{}", self.qos(id).name)).collect();
        let mut names: Vec<String> =
            [signed('+', added), signed('-', removed)].map(|names: Vec<_>| names).concat();
        names.sort_unstable();
        names.join(",")
    }

    fn association_line(&self, id: AssociationId) -> String {
        let entry = self.association(id);
        let head = match entry.user.map(|user| self.user(user)) {
            Some(user) => {
                let level = (user.admin_level != AdminLevel::None).then(|| user.admin_level.name());
                let default = quoted("DefaultAccount", Some(&user.default_account));
                format!("User - '{}'{default}{}", user.name, quoted("AdminLevel", level))
            }
            None => {
                let description = quoted("Description", Some(&entry.description));
                let organization = quoted("Organization", Some(&entry.organization));
                format!("Account - '{}'{description}{organization}", entry.account)
            }
        };
        format!("{head}{}\n", self.association_settings(id))
    }

    fn association_settings(&self, id: AssociationId) -> String {
        let entry = self.association(id);
        let mut text = quoted("DefaultQOS", entry.default_qos.map(|qos| self.qos(qos).name.as_str()));
        text += &format!(":Fairshare={}", entry.shares);
        for name in LIMIT_ORDER.split(' ') {
            text.extend(
                Limit::named(Holder::Association, name)
                    .map(|(limit, _)| limit_text(name, limit.of_association(entry))),
            );
        }
        text.extend(entry.priority.map(|priority| format!(":Priority={priority}")));
        let qos = entry.qos.as_ref().map(|own| match entry.parent.filter(|_| entry.qos_is_relative) {
            Some(parent) => {
                let change = super::ListChange::between(self.allowed_qos(parent), own);
                self.signed_qos_names(&change.added, &change.removed)
            }
            None => self.qos_names(own),
        });
        text + &quoted("QOS", qos.as_deref())
    }

    fn qos_line(&self, qos: &Qos) -> String {
        let mut text = format!("QOS - '{}'{}", qos.name, quoted("Description", Some(&qos.description)));
        text += &format!(":Priority={}:GraceTime={}", qos.priority, qos.grace_time);
        text.extend(qos.usage_factor.map(|factor| format!(":UsageFactor={factor}")));
        text += &quoted("Flags", Some(&qos.flag_names()));
        text += &quoted("Preempt", Some(&self.qos_names(&qos.preempts)));
        text += &quoted("PreemptMode", qos.preempt_mode.map(|mode| mode.name()));
        for limit in LIMITS {
            text.extend(limit.name(Holder::Qos).map(|name| limit_text(name, limit.of_qos(qos))));
        }
        text + "\n"
    }
}

impl Qos {
    /// As `sacctmgr` shows them.
    pub fn flag_names(&self) -> String {
        QOS_FLAGS.into_iter().filter(|flag| self.has_flag(flag)).collect::<Vec<_>>().join(",")
    }
}

/// Nothing for a value that is absent or empty. The format has no way to write a quote inside quotes.
fn quoted(key: &str, value: Option<&str>) -> String {
    let value = value.filter(|value| !value.is_empty());
    value.map(|value| format!(":{key}='{}'", value.replace(['\'', '\n'], " "))).unwrap_or_default()
}

fn limit_text(name: &str, value: LimitValue) -> String {
    let text = match value {
        LimitValue::Count(count) => count.map(|count| count.to_string()),
        LimitValue::Wall(wall) => wall.map(|wall| (wall / MINUTE).to_string()),
        LimitValue::Tres(amounts) if amounts.is_empty() => None,
        LimitValue::Tres(amounts) => Some(format_tres_sorted(
            &amounts.into_iter().filter_map(|(tres, amount)| Some((tres, amount?))).collect(),
        )),
    };
    text.map(|text| format!(":{name}={text}")).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use crate::site::{Site, SiteFiles};

    #[test]
    fn a_dump_is_read_and_written_unchanged() {
        let dump = "\
QOS - 'normal':Description='normal qos default':Priority=0:GraceTime=0
QOS - 'high':Description='a: b':Priority=9:GraceTime=60:UsageFactor=2.5:Flags='DenyOnLimit':Preempt='normal':\
PreemptMode='CANCEL':MaxJobsPerUser=2:MaxTRESPerUser=gres/gpu:nvidia_l40s=1,mem=8G
Cluster - 'c':Fairshare=1:QOS='normal'
Parent - 'root'
User - 'root':DefaultAccount='root':AdminLevel='Administrator':Fairshare=1
Account - 'lab':Description='lab':Organization='uni':Fairshare=5:GrpTRES=cpu=4:MaxWallDurationPerJob=90
Parent - 'lab'
User - 'zoe':DefaultAccount='lab':DefaultQOS='high':Fairshare=1:Priority=3:QOS='+high,-normal'
";
        let mut files = SiteFiles::lab();
        files.0.insert("accounts.cfg".into(), dump.into());
        let accounts = Site::read(&files, &[]).site.accounts;
        assert_eq!(accounts.dump_qos() + &accounts.dump_tree("c"), dump);
    }
}
