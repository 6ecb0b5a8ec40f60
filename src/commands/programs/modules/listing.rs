//! What `module` prints, in Lmod's layout or that of Environment Modules.

use super::loaded::{Loaded, Missing, short_name};
use crate::site::{Module, ModuleSystem, Modules, module_matches};
use crate::units::WIDEST_COLUMN;

const WIDTH: usize = 80;

pub fn list(table: &Modules, loaded: &Loaded) -> String {
    let is_lmod = table.system == ModuleSystem::Lmod;
    let mark = |name: &String| match table.named(name) {
        Some(module) if module.sticky && is_lmod => format!("{name} (S)"),
        _ => name.clone(),
    };
    let names = numbered(&loaded.active.iter().map(mark).collect::<Vec<_>>());
    let mut text = match (is_lmod, names.is_empty()) {
        (true, true) => "No modules loaded\n".to_owned(),
        (true, false) => format!("Currently Loaded Modules:\n{names}"),
        (false, true) => "No Modulefiles Currently Loaded.\n".to_owned(),
        (false, false) => format!("Currently Loaded Modulefiles:\n{names}"),
    };
    if names.contains(" (S)") {
        text += "\n  Where:\n   S:  Module is Sticky, requires --force to unload or purge\n";
    }
    text + &block("Inactive Modules:", &loaded.inactive)
}

pub fn avail(table: &Modules, loaded: &Loaded, words: &[&str], is_terse: bool) -> String {
    let is_lmod = table.system == ModuleSystem::Lmod;
    let is_shown = |module: &&Module| loaded.is_available(module) && is_sought(&module.name, words);
    let shown: Vec<&Module> = table.all.iter().filter(is_shown).collect();
    if is_terse {
        return shown.iter().map(|module| format!("{}\n", module.name)).collect();
    }
    let label = |module: &&&Module| {
        let short = short_name(&module.name);
        let has_rivals = shown.iter().filter(|other| short_name(&other.name) == short).count() > 1;
        let is_default = has_rivals && loaded.find(short).is_ok_and(|found| found.name == module.name);
        let marks = [(module.sticky, "S"), (loaded.active.contains(&module.name), "L"), (is_default, "D")];
        let marks: Vec<&str> =
            marks.into_iter().filter_map(|(applies, mark)| applies.then_some(mark)).collect();
        module.name.clone()
            + &if is_lmod && !marks.is_empty() { format!(" ({})", marks.join(",")) } else { String::new() }
    };
    let (mut text, mut sections) = (String::new(), Vec::new());
    for section in shown.iter().map(|module| module.section.as_str()) {
        if !sections.contains(&section) {
            sections.push(section);
            let names: Vec<String> =
                shown.iter().filter(|it| it.section == section).map(|it| label(&it)).collect();
            let heading = format!(" {} ", if section.is_empty() { "Modules" } else { section });
            text += &format!("{heading:-^WIDTH$}\n{}\n", columns(&names));
        }
    }
    let hint = "Use \"module spider\" to find all possible modules and extensions.\n";
    match (is_lmod, shown.is_empty()) {
        (true, true) => format!("No module(s) or extension(s) found!\n{hint}"),
        (true, false) => format!(
            "{text}  Where:\n   S:  Module is Sticky\n   L:  Module is loaded\n   D:  Default Module\n\n{hint}"
        ),
        (false, _) => text,
    }
}

/// `None` if nothing has such a name.
pub fn spider(table: &Modules, words: &[&str]) -> Option<String> {
    let rule = "-".repeat(WIDTH);
    let named = |module: &&Module| matches!(words, [word] if module_matches(&module.name, word));
    let mut found: Vec<&Module> = table.all.iter().filter(named).collect();
    if found.is_empty() {
        found.extend(table.all.iter().filter(|module| is_sought(&module.name, words)));
    }
    if let [module] = found[..] {
        let Module { name, description, needs, .. } = module;
        let how = match needs.iter().map(|names| format!("      {names}\n")).collect::<String>() {
            lines if lines.is_empty() => format!("This module can be loaded directly: module load {name}\n"),
            lines => format!(
                "You will need to load all module(s) on any one of the lines below before the \"{name}\" \
                 module is available to load.\n\n{lines}"
            ),
        };
        let short = short_name(name);
        return Some(format!(
            "{rule}\n  {short}: {name}\n{rule}\n    Description:\n      {description}\n\n    {how}"
        ));
    }
    found.sort_by_key(|module| short_name(&module.name).to_lowercase());
    let family = |versions: &[&Module]| {
        let names: Vec<&str> = versions.iter().map(|module| module.name.as_str()).collect();
        format!("  {}: {}\n    {}\n\n", short_name(names[0]), names.join(", "), versions[0].description)
    };
    let families: String =
        found.chunk_by(|a, b| short_name(&a.name) == short_name(&b.name)).map(family).collect();
    let example = &found.last()?.name;
    Some(format!(
        "{rule}\n{families}{rule}\n  To see how to load a module, give its full name:\n\n     $ module spider {example}\n{rule}\n"
    ))
}

pub fn show(module: &Module) -> String {
    let rule = "-".repeat(WIDTH);
    let loads = module.loads.iter().map(|name| format!("load(\"{name}\")\n"));
    let path = module.path.iter().map(|folder| format!("prepend_path(\"PATH\",\"{folder}\")\n"));
    let variables = module.variables.iter().map(|(name, value)| format!("setenv(\"{name}\",\"{value}\")\n"));
    let effects: String = loads.chain(path).chain(variables).collect();
    format!("{rule}\n   {}:\n{rule}\nwhatis(\"Description: {}\")\n{effects}", module.name, module.description)
}

pub fn missing(table: &Modules, name: &str, why: Missing) -> String {
    match (table.system, why) {
        (ModuleSystem::EnvironmentModules, _) => {
            format!("ERROR: Unable to locate a modulefile for '{name}'\n")
        }
        (_, Missing::Unknown) => format!(
            "Lmod has detected the following error: The following module(s) are unknown: \"{name}\"\n\n\
             Please check the spelling or version number. Also try \"module spider ...\"\n"
        ),
        (_, Missing::Hidden) => format!(
            "Lmod has detected the following error: These module(s) or extension(s) exist but cannot be \
             loaded as requested: \"{name}\"\n   Try: \"module spider {name}\" to see how to load the module(s).\n"
        ),
    }
}

/// What Lmod says of the modules that a command changed without being asked to.
pub fn side_effects(table: &Modules, before: &Loaded, after: &Loaded) -> String {
    let (mut text, mut reloaded) = (String::new(), Vec::new());
    for old in before.modules().filter(|old| !after.active.contains(&old.name)) {
        let is_kin = |new: &&Module| new.family.is_some() && new.family == old.family;
        if let Some(new) = after.modules().find(|new| short_name(&new.name) == short_name(&old.name)) {
            reloaded.push(format!("{} => {}", old.name, new.name));
        } else if let Some(new) = after.modules().find(is_kin) {
            text += &format!("\nLmod is automatically replacing \"{}\" with \"{}\".\n", old.name, new.name);
        }
    }
    let idle: Vec<String> =
        after.inactive.iter().filter(|name| !before.inactive.contains(name)).cloned().collect();
    let was_idle = |name: &&String| before.inactive.iter().any(|old| short_name(old) == short_name(name));
    text += &block("Inactive Modules:", &idle);
    text += &block("Activating Modules:", &after.active.iter().filter(was_idle).cloned().collect::<Vec<_>>());
    text += &block("The following have been reloaded with a version change:", &reloaded);
    if table.system == ModuleSystem::Lmod { text } else { String::new() }
}

pub fn block(heading: &str, names: &[String]) -> String {
    if names.is_empty() { String::new() } else { format!("\n{heading}\n{}", numbered(names)) }
}

fn is_sought(name: &str, words: &[&str]) -> bool {
    words.is_empty() || words.iter().any(|word| name.to_lowercase().contains(&word.to_lowercase()))
}

fn numbered(names: &[String]) -> String {
    names.iter().zip(1..).map(|(name, number)| format!("{number:>3}) {name}\n")).collect()
}

/// Filled downwards, as many as fit.
fn columns(names: &[String]) -> String {
    let width = names.iter().map(String::len).max().unwrap_or(0).min(WIDEST_COLUMN) + 3;
    let rows = names.len().div_ceil((WIDTH / width).max(1));
    let row = |first| {
        names.iter().skip(first).step_by(rows).map(|name| format!("{name:width$}")).collect::<String>()
    };
    (0..rows).map(|first| format!("   {}\n", row(first).trim_end())).collect()
}
