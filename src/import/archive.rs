//! A site's folder as one `.tar` file, which is how a page can hand a folder over.

use std::io;

use tar::{Archive, Builder, Header};

use super::Input;
use crate::input::text_of;
use crate::site::SiteFiles;

/// An archive of text is itself text. `Err` names a file that cannot be in one, such as `../a`.
pub fn pack(folder: &str, files: &SiteFiles) -> Result<String, String> {
    let mut archive = Builder::new(Vec::new());
    for (name, text) in &files.0 {
        let mut header = Header::new_ustar();
        header.set_size(text.len() as u64);
        header.set_mode(0o644);
        header.set_uid(0);
        header.set_gid(0);
        let added = archive.append_data(&mut header, format!("{folder}/{name}"), text.as_bytes());
        added.map_err(|error| format!("{name}: {error}"))?;
    }
    let bytes = archive.into_inner().map_err(|error| error.to_string())?;
    String::from_utf8(bytes).map_err(|error| error.to_string())
}

/// The text of a file in any encoding, or of each file in an archive.
pub fn unpack(name: &str, bytes: Vec<u8>) -> Vec<Input> {
    let within = files_within(&bytes).ok().filter(|inputs| !inputs.is_empty());
    within.unwrap_or_else(|| vec![Input { name: name.to_owned(), text: text_of(bytes) }])
}

/// `Err` for what is no archive, or is cut short.
fn files_within(bytes: &[u8]) -> io::Result<Vec<Input>> {
    let mut inputs = Vec::new();
    for entry in Archive::new(bytes).entries()? {
        let entry = entry?;
        let name = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
        // macOS adds a `._` file of its own for each.
        if entry.header().entry_type().is_file() && !name.contains("/._") {
            let body = bytes
                .get(entry.raw_file_position() as usize..)
                .and_then(|rest| rest.get(..entry.size() as usize));
            inputs.push(Input { name, text: text_of(body.ok_or(io::ErrorKind::UnexpectedEof)?.to_vec()) });
        }
    }
    Ok(inputs)
}
