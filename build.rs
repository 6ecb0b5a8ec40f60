//! Lists the files of `static/sites` and `static/lessons` for `src/assets.rs`, so that a new site or
//! lesson needs no Rust.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

const FOLDERS: [&str; 2] = ["lessons", "sites"];

fn main() -> io::Result<()> {
    let (mut assets, mut sites) = (String::new(), String::new());
    for folder in FOLDERS {
        println!("cargo::rerun-if-changed=static/{folder}");
        for file in files_under(&Path::new("static").join(folder))? {
            let parts: Vec<_> = file.iter().skip(1).map(|part| part.to_string_lossy()).collect();
            _ = write!(assets, "asset!({:?}),", parts.join("/"));
            if let [_, name, last] = &parts[..]
                && last == "slurm.conf"
            {
                let title = title_in(&file.with_file_name("site.toml"));
                _ = write!(sites, "({name:?}, {:?}),", title.as_deref().unwrap_or(name));
            }
        }
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo runs this"));
    if env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|arch| arch == "wasm32") {
        // For scripts/split. It goes beside `page.wasm`, so the two are always of one build.
        println!("cargo::rustc-link-arg-bin=page=--Map={}", out.join("../../../page.map").display());
    }
    fs::write(out.join("assets.rs"), format!("&[{assets}]"))?;
    fs::write(out.join("sites.rs"), format!("&[{sites}]"))
}

/// In order of name, without hidden files.
fn files_under(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.path().is_dir() {
            files.extend(files_under(&entry.path())?);
        } else if !entry.file_name().to_string_lossy().starts_with('.') {
            files.push(entry.path());
        }
    }
    files.sort();
    Ok(files)
}

/// The page names each site before it has fetched any. A test holds this to what the site's reader finds.
fn title_in(site_toml: &Path) -> Option<String> {
    let text = fs::read_to_string(site_toml).ok()?;
    text.lines().find_map(|line| Some(line.strip_prefix("title = \"")?.strip_suffix('"')?.to_owned()))
}
