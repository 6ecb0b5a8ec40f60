//! Reads the files that the command line names, each within its limit.

use std::collections::btree_map::Entry;
use std::fs::File;
use std::io::{Read, stdin};
use std::path::{Component, Path, PathBuf};

use crate::import::included_paths;
use crate::input::{SizeLimit, limits, plain_text, text_of};
use crate::site::{SNAPSHOT_FILE, SiteFiles};

const SITE_FILE_ENDINGS: [&str; 4] = ["conf", "cfg", "toml", "sh"];

/// The bytes of a file, or of standard input for `-`. A file that is too large is refused unread.
pub fn read_file(path: &Path, limit: &'static SizeLimit) -> Result<Vec<u8>, String> {
    let cannot_read = |reason: &dyn std::fmt::Display| format!("cannot read {}: {reason}", path.display());
    let (source, size): (Box<dyn Read>, _) = if path == Path::new("-") {
        (Box::new(stdin()), None)
    } else {
        let file = File::open(path).map_err(|error| cannot_read(&error))?;
        let size = file.metadata().ok().filter(|about| about.is_file()).map(|about| about.len());
        (Box::new(file), size.map(|size| usize::try_from(size).unwrap_or(usize::MAX)))
    };
    let limit = if size.is_none() && limits::PIPE.most < limit.most { limits::PIPE } else { limit };
    limit.check(size.unwrap_or(0)).map_err(|refusal| cannot_read(&refusal))?;
    let mut bytes = Vec::with_capacity(size.unwrap_or(0));
    source.take(limit.most as u64 + 1).read_to_end(&mut bytes).map_err(|error| cannot_read(&error))?;
    limit.check(bytes.len()).map_err(|refusal| cannot_read(&refusal))?;
    Ok(bytes)
}

/// As [`read_file`], in any encoding.
pub fn read_text(path: &Path, limit: &'static SizeLimit) -> Result<String, String> {
    read_file(path, limit).map(text_of)
}

pub fn read_site_folder(folder: &Path) -> Result<SiteFiles, String> {
    let cannot_read = |reason: &dyn std::fmt::Display| format!("cannot read {}: {reason}", folder.display());
    let entries = folder.read_dir().map_err(|error| cannot_read(&error))?;
    let mut files = SiteFiles::default();
    let templates = folder.join("templates").read_dir().into_iter().flatten();
    let is_site_file = |path: &PathBuf| {
        let ending = path.extension().unwrap_or_default();
        path.is_file()
            && (SITE_FILE_ENDINGS.iter().any(|known| ending == *known) || path.ends_with(SNAPSHOT_FILE))
    };
    let mut paths: Vec<PathBuf> =
        entries.chain(templates).flatten().map(|entry| entry.path()).filter(is_site_file).collect();
    while let Some(path) = paths.pop() {
        let name = path.strip_prefix(folder).unwrap_or(&path).to_string_lossy().replace('\\', "/");
        let limit = SiteFiles::limit_of(&name);
        if let Entry::Vacant(place) = files.0.entry(name) {
            paths.extend(included_files(&path, place.insert(read_text(&path, limit)?)));
            files.check_size().map_err(|refusal| cannot_read(&refusal))?;
        }
    }
    Ok(files)
}

/// The files that the text of the file at `path` includes. A copy beside it wins over the path as written.
pub fn included_files(path: &Path, text: &str) -> Vec<PathBuf> {
    if text.len() > limits::SITE.most {
        return Vec::new();
    }
    let text = &*plain_text(text);
    let folder = path.parent().unwrap_or(Path::new(""));
    let named = |line: &str| {
        Some(
            line.trim()
                .split_once('=')
                .filter(|(key, _)| key.trim().eq_ignore_ascii_case("ClusterName"))?
                .1
                .split_whitespace()
                .next()?
                .to_lowercase(),
        )
    };
    let cluster = text.lines().find_map(named).unwrap_or_default();
    let find = |written: &str| {
        let written = PathBuf::from(written.replace("%c", &cluster));
        // The folder may be a copy of /etc/slurm with its subfolders, so shorter and shorter tails are tried.
        let parts: Vec<_> =
            written.components().filter(|part| matches!(part, Component::Normal(_))).collect();
        let tails = (0..parts.len()).map(|skipped| folder.join(parts[skipped..].iter().collect::<PathBuf>()));
        let (relative, absolute) =
            [folder.join(&written)].into_iter().partition::<Vec<_>, _>(|_| written.is_relative());
        relative.into_iter().chain(tails).chain(absolute).find(|candidate| candidate.is_file())
    };
    included_paths(text).filter_map(find).collect()
}
