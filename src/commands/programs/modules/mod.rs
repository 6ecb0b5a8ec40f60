//! `module` and `ml`, over the site's table of modules.

mod listing;
mod loaded;
mod startup;
#[cfg(test)]
mod tests;

use self::loaded::{Loaded, Missing};
use super::FactKind;
use crate::commands::{Context, Environment, Outcome};
use crate::site::{ModuleSystem, Modules};
use crate::units::is_among;

const HELP: &str = "Usage: module COMMAND [ARGUMENTS]

  avail [WORD]        list the modules that can be loaded now
  spider [NAME]       search all modules, and see what one needs
  load NAME...        load modules; also unload and swap
  list                list the loaded ones
  show NAME           see what one does
  purge               unload all but the sticky ones; --force unloads those too
  reset               return to the site's defaults
  initadd NAME...     load modules at each login; also initrm and initlist
";

const VERBS: &str = "add av avail del display help initadd initlist initrm key keyword li list load purge refresh \
    reset restore rm save show spider swap switch try-load unload unuse use whatis";

/// Loads modules in the environment of a process that has yet to start.
pub fn load_modules(table: &Modules, names: &[String], environment: &mut Environment) {
    if !names.is_empty() {
        let mut loaded = Loaded::read(table, environment);
        names.iter().for_each(|name| _ = loaded.load(name));
        loaded.write(environment);
    }
}

/// Whether a module that has this command is loaded. `None` if no module has it.
pub fn is_provided(context: &Context, command: &str) -> Option<bool> {
    let table = &context.cluster.simulation.site().about.modules;
    let is_loaded =
        |name: &str| context.variable("LOADEDMODULES").unwrap_or_default().split(':').any(|it| it == name);
    table.providers(command).map(|module| is_loaded(&module.name)).max()
}

pub fn module(context: &mut Context) -> Outcome {
    let (site, words) = (context.site(), context.arguments.clone());
    if let Some(advice) = &site.about.software.no_modules {
        context.note(FactKind::NoModules);
        context.eprintln(advice);
        return Outcome::NotFound;
    }
    let is_option = |word: &&str| word.starts_with("--") || word.len() == 2 && word.starts_with('-');
    let (options, mut operands): (Vec<&str>, Vec<&str>) =
        words.iter().map(String::as_str).partition(is_option);
    let is_verb = |word: &&str| is_among(word, VERBS);
    match operands.first() {
        None if options.contains(&"--help") || options.contains(&"-h") => operands.push("help"),
        None => operands.push(if context.name() == "ml" { "list" } else { "help" }),
        Some(first) if context.name() == "ml" && !is_verb(first) => operands.insert(0, "load"),
        Some(_) => {}
    }
    let mut environment = Environment::new(&context.process.environment);
    let mut loaded = Loaded::read(&site.about.modules, &environment);
    let answer = act(context, &site.about.modules, &mut loaded, &operands, &options);
    if answer.is_ok() {
        loaded.write(&mut environment);
        export_changes(context, &environment);
    }
    let (Ok(text) | Err(text)) = &answer;
    // Both systems write to standard error, unless they are told otherwise.
    if options.contains(&"--redirect") {
        context.print(text)
    } else {
        context.eprint(text)
    }
    Outcome::Exit(answer.is_err().into())
}

/// What to print. After an `Err` nothing has changed.
fn act(
    context: &mut Context,
    table: &Modules,
    loaded: &mut Loaded,
    words: &[&str],
    options: &[&str],
) -> Result<String, String> {
    let is_terse = options.contains(&"-t") || options.contains(&"--terse");
    let (before, takes_any) = (loaded.clone(), table.all.is_empty() || context.process.lenient);
    let load = |loaded: &mut Loaded, name: &str| {
        if let Some(other) = name.strip_prefix('-') {
            loaded.unload(other);
            return Ok(());
        }
        match loaded.load(name) {
            Err(Missing::Unknown) if takes_any => loaded.assume(name),
            outcome => outcome.map_err(|why| listing::missing(table, name, why))?,
        }
        Ok::<(), String>(())
    };
    match words {
        ["help"] => return Ok(HELP.to_owned()),
        ["list" | "li", ..] if is_terse => {
            return Ok(loaded.active.iter().map(|name| format!("{name}\n")).collect());
        }
        ["list" | "li", ..] => return Ok(listing::list(table, loaded)),
        ["avail" | "av" | "spider" | "key" | "keyword" | "show" | "display" | "help" | "whatis", ..]
            if table.all.is_empty() =>
        {
            return Ok("This site's modules are not described here, so any name can be loaded.\n".to_owned());
        }
        ["avail" | "av", words @ ..] => return Ok(listing::avail(table, loaded, words, is_terse)),
        ["spider" | "key" | "keyword", words @ ..] => {
            let unknown = || {
                format!("Lmod has detected the following error: Unable to find: \"{}\".\n", words.join(" "))
            };
            return listing::spider(table, words).ok_or_else(unknown);
        }
        ["show" | "display" | "help" | "whatis", names @ ..] => {
            let show = |name: &&str| {
                loaded.find(name).map(listing::show).map_err(|why| listing::missing(table, name, why))
            };
            return names.iter().map(show).collect();
        }
        [verb @ ("initadd" | "initrm" | "initlist"), names @ ..] => {
            let mut trial = loaded.clone();
            names.iter().filter(|_| *verb == "initadd").try_for_each(|name| load(&mut trial, name))?;
            return startup::edit(context, verb, names);
        }
        ["use" | "unuse" | "save" | "restore" | "refresh", ..] => {}
        ["purge"] => {
            let is_forced = options.contains(&"--force") || options.contains(&"-f");
            let sticky = loaded.modules().filter(|module| module.sticky && !is_forced);
            loaded.start_again(&sticky.map(|module| module.name.clone()).collect::<Vec<_>>());
            let heading =
                "The following modules were not unloaded:\n  (Use \"module --force purge\" to unload all):\n";
            return Ok(listing::block(heading, &loaded.active).trim_start().to_owned());
        }
        ["reset"] => {
            loaded.start_again(&table.default);
            let is_said = table.system == ModuleSystem::Lmod && !table.all.is_empty();
            return Ok(if is_said { "Resetting modules to system default.\n" } else { "" }.to_owned());
        }
        ["unload" | "rm" | "del", names @ ..] => names.iter().for_each(|name| loaded.unload(name)),
        ["swap" | "switch", old, new] => {
            loaded.unload(old);
            load(loaded, new)?;
        }
        ["try-load", names @ ..] => names.iter().for_each(|name| _ = load(loaded, name)),
        ["load" | "add" | "swap" | "switch", names @ ..] => {
            names.iter().try_for_each(|name| load(loaded, name))?
        }
        _ => return Err(format!("module: cannot make sense of \"{}\"\n{HELP}", words.join(" "))),
    }
    Ok(listing::side_effects(table, &before, loaded))
}

fn export_changes(context: &mut Context, after: &Environment) {
    let before = context.process.clone();
    for (name, _) in before.environment.iter().filter(|(name, _)| after.get(name).is_none()) {
        context.export(name, None);
    }
    for (name, value) in after.to_list().iter().filter(|entry| !before.environment.contains(entry)) {
        context.export(name, Some(value));
    }
}
