//! The modules that one shell has loaded, and how loading or unloading one affects the others.

use crate::commands::Environment;
use crate::site::{Module, Modules, module_matches};

const LOADED: &str = "LOADEDMODULES";
const INACTIVE: &str = "__LMOD_INACTIVE";

/// Ends the work on a site whose modules load each other in a circle.
const MOST_LOADS: u32 = 500;

#[derive(Clone)]
pub struct Loaded<'a> {
    table: &'a Modules,
    pub active: Vec<String>,
    /// They lost what they need, and come back when it does.
    pub inactive: Vec<String>,
    loads: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Missing {
    Unknown,
    /// It exists, and needs another module first.
    Hidden,
}

/// The name without its version.
pub fn short_name(name: &str) -> &str {
    name.split('/').next().unwrap_or_default()
}

impl<'a> Loaded<'a> {
    pub fn read(table: &'a Modules, environment: &Environment) -> Self {
        let list = |name| {
            environment.get(name).unwrap_or_default().split_terminator(':').map(String::from).collect()
        };
        Self { table, active: list(LOADED), inactive: list(INACTIVE), loads: 0 }
    }

    /// Brings an environment from the modules that it names to these.
    pub fn write(&self, environment: &mut Environment) {
        let before = Self::read(self.table, environment);
        let mut path: Vec<String> =
            environment.get("PATH").unwrap_or_default().split_terminator(':').map(String::from).collect();
        for module in before.modules().filter(|module| !self.active.contains(&module.name)) {
            path.retain(|folder| Some(folder) != module.path.as_ref());
            module.variables.keys().for_each(|name| environment.remove(name));
        }
        for module in self.modules().filter(|module| !before.active.contains(&module.name)) {
            path.splice(..0, module.path.clone());
            module.variables.iter().for_each(|(name, value)| environment.set(name, value));
        }
        for (name, list) in [("PATH", &path), (LOADED, &self.active), (INACTIVE, &self.inactive)] {
            if list.is_empty() { environment.remove(name) } else { environment.set(name, &list.join(":")) }
        }
    }

    pub fn is_available(&self, module: &Module) -> bool {
        let is_met = |needs: &String| needs.split_whitespace().all(|wanted| self.has(wanted));
        module.needs.is_empty() || module.needs.iter().any(is_met)
    }

    /// The version that a name means at present.
    pub fn find(&self, wanted: &str) -> Result<&'a Module, Missing> {
        let mut named =
            self.table.all.iter().filter(|module| module_matches(&module.name, wanted)).peekable();
        named.peek().ok_or(Missing::Unknown)?;
        let available = named.filter(|module| self.is_available(module));
        available.max_by_key(|module| (module.name == wanted, module.is_default)).ok_or(Missing::Hidden)
    }

    pub fn load(&mut self, wanted: &str) -> Result<(), Missing> {
        self.add(self.find(wanted)?);
        self.settle();
        Ok(())
    }

    /// Loads a name that the site does not describe.
    pub fn assume(&mut self, name: &str) {
        self.active.retain(|other| short_name(other) != short_name(name));
        self.active.push(name.to_owned());
    }

    pub fn unload(&mut self, wanted: &str) {
        self.inactive.retain(|name| !module_matches(name, wanted));
        self.remove(wanted);
        self.settle();
    }

    /// Unloads everything, and loads `kept` afresh.
    pub fn start_again(&mut self, kept: &[String]) {
        (self.active, self.inactive) = Default::default();
        kept.iter().for_each(|name| _ = self.load(name));
    }

    pub fn modules(&self) -> impl Iterator<Item = &'a Module> {
        self.active.iter().filter_map(|name| self.table.named(name))
    }

    fn has(&self, wanted: &str) -> bool {
        self.active.iter().any(|name| module_matches(name, wanted))
    }

    fn add(&mut self, module: &'a Module) {
        if self.active.contains(&module.name) || self.loads >= MOST_LOADS {
            return;
        }
        self.loads += 1;
        let rivals = self.modules().filter(|other| other.family.is_some() && other.family == module.family);
        let rivals: Vec<&str> = rivals.map(|other| other.name.as_str()).collect();
        rivals.into_iter().chain([short_name(&module.name)]).for_each(|rival| self.remove(rival));
        self.inactive.retain(|name| short_name(name) != short_name(&module.name));
        // What it loads may need it, and is listed before it all the same.
        self.active.push(module.name.clone());
        for wanted in &module.loads {
            if let Some(other) = self.find(wanted).ok().filter(|_| !self.has(wanted)) {
                self.add(other);
            }
        }
        self.active.retain(|name| *name != module.name);
        self.active.push(module.name.clone());
    }

    fn remove(&mut self, wanted: &str) {
        let Some(index) = self.active.iter().position(|name| module_matches(name, wanted)) else { return };
        let name = self.active.remove(index);
        for own in self.table.named(&name).iter().flat_map(|module| &module.loads) {
            if !self.modules().any(|other| other.loads.contains(own)) {
                self.remove(own);
            }
        }
    }

    /// Sets aside the modules whose needs have gone, and brings back those that fit in some version.
    fn settle(&mut self) {
        while self.loads < MOST_LOADS {
            let stranded = self.modules().find(|module| !self.is_available(module));
            let again = |name: &String| self.find(name).or_else(|_| self.find(short_name(name))).ok();
            if let Some(module) = stranded {
                self.active.retain(|name| *name != module.name);
                self.inactive.push(module.name.clone());
            } else if let Some(module) = self.inactive.iter().find_map(again) {
                self.inactive.retain(|name| short_name(name) != short_name(&module.name));
                self.add(module);
            } else {
                return;
            }
        }
    }
}
