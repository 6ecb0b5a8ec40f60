//! `sandbatch import`: a site's folder, from what people have.

use std::fs;
use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;

use super::files::{included_files, read_file};
use super::{COULD_NOT_RUN, Outcome, print};
use crate::import::{Import, Input, check_size, import, unpack};
use crate::input::limits;
use crate::site::{SNAPSHOT_FILE, SiteFiles};

/// In a folder, only these are looked at, and whatever they include.
const FOLDER_FILES: [&str; 6] =
    ["slurm.conf", "gres.conf", "accounts.cfg", "site.toml", "weights.toml", SNAPSHOT_FILE];

#[derive(Args)]
pub struct Arguments {
    /// slurm.conf, gres.conf, a sacctmgr dump, the output of scontrol, a snapshot, ParallelCluster YAML, or a folder
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The folder to write, for use with --site
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Replace a site that is already in that folder
    #[arg(long)]
    force: bool,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let result = import(&read_inputs(&arguments.files)?, None);
    if let Some(site) = &result.site {
        write_folder(&arguments.out, &site.files, arguments.force)?;
    }
    let written: Vec<&str> =
        result.site.iter().flat_map(|site| site.files.0.keys()).map(String::as_str).collect();
    if arguments.json {
        print(&format!("{:#}\n", json!({ "files": written, "remarks": result.remarks })))?;
        return Ok(if result.site.is_some() { 0 } else { COULD_NOT_RUN });
    } else if result.site.is_none() {
        return Err(format!("nothing was imported:\n{}", errors(&result)));
    }
    let mut text = String::new();
    for group in result.remarks.chunk_by(|a, b| a.kind == b.kind) {
        text += &format!("{}\n", group[0].kind.heading());
        text.extend(group.iter().map(|remark| format!("    {remark}\n")));
    }
    let out = arguments.out.display();
    print(&format!("{text}\nWrote {} to {out}. Use it with --site {out}\n", written.join(", ")))?;
    Ok(0)
}

/// `site` as the snapshot in the file at `path` finds it.
pub fn with_snapshot(site: &SiteFiles, path: &Path) -> Result<SiteFiles, String> {
    let result = import(&unpack(&path.display().to_string(), read_file(path, limits::IMPORT)?), Some(site));
    let cannot_use = |cause: String| format!("cannot use the snapshot {}:\n{cause}", path.display());
    match &result.site {
        Some(site) if site.files.0.contains_key(SNAPSHOT_FILE) => Ok(site.files.clone()),
        Some(_) => Err(cannot_use(result.why_no_queue())),
        None => Err(cannot_use(errors(&result))),
    }
}

fn errors(result: &Import) -> String {
    result.remarks.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n")
}

fn read_inputs(paths: &[PathBuf]) -> Result<Vec<Input>, String> {
    let mut paths: Vec<PathBuf> =
        paths.iter().map(|path| files_at(path)).collect::<Result<Vec<_>, _>>()?.concat();
    let (mut inputs, mut next) = (Vec::new(), 0);
    while let Some(path) = paths.get(next).cloned() {
        next += 1;
        let read = unpack(&path.display().to_string(), read_file(&path, limits::IMPORT)?);
        for included in read.iter().flat_map(|input| included_files(&path, &input.text)) {
            if paths.iter().all(|known| known.file_name() != included.file_name()) {
                paths.push(included);
            }
        }
        inputs.extend(read);
        check_size(&inputs).map_err(|refusal| format!("cannot import {}: {refusal}", path.display()))?;
    }
    Ok(inputs)
}

fn files_at(path: &Path) -> Result<Vec<PathBuf>, String> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let templates =
        path.join("templates").read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let mut files: Vec<PathBuf> = FOLDER_FILES.iter().map(|name| path.join(name)).chain(templates).collect();
    files.retain(|file| file.is_file());
    files.sort();
    if files.is_empty() {
        Err(format!("{} has no slurm.conf; name the files to read", path.display()))
    } else {
        Ok(files)
    }
}

fn write_folder(folder: &Path, files: &SiteFiles, force: bool) -> Result<(), String> {
    let cannot_write =
        |path: &Path, error: std::io::Error| format!("cannot write {}: {error}", path.display());
    let differs = |name: &&str| {
        fs::read(folder.join(name))
            .is_ok_and(|old| files.0.get(*name).is_none_or(|new| old != new.as_bytes()))
    };
    let names = files.0.keys().map(String::as_str).chain(FOLDER_FILES);
    for name in names.filter(differs) {
        let path = folder.join(name);
        if !force {
            return Err(format!("{} is already there; give --force to replace that site", path.display()));
        }
        // What is left of the old site would be read as part of the new one.
        fs::remove_file(&path).map_err(|error| cannot_write(&path, error))?;
    }
    for (name, text) in &files.0 {
        let path = folder.join(name);
        let write =
            || fs::create_dir_all(path.parent().unwrap_or(folder)).and_then(|()| fs::write(&path, text));
        write().map_err(|error| cannot_write(&path, error))?;
    }
    Ok(())
}
