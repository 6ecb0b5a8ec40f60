//! A site's folder as one `.tar` file, which is how a page can hand a folder over.

use super::Input;
use crate::input::text_of;
use crate::site::SiteFiles;

const BLOCK: usize = 512;
const NAME_LENGTH: usize = 100;
const SIZE_AT: std::ops::Range<usize> = 124..135;
const KIND_AT: usize = 156;
const MAGIC_AT: usize = 257;

/// An archive of text is itself text. `folder` is a plain name.
pub fn pack(folder: &str, files: &SiteFiles) -> String {
    let padded =
        |text: &str, length: usize| format!("{text}{}", "\0".repeat(length.saturating_sub(text.len())));
    let mut archive = String::new();
    for (name, text) in &files.0 {
        let header = |checksum: &str| {
            let name = padded(&name[..name.floor_char_boundary(NAME_LENGTH)], NAME_LENGTH);
            let numbers = format!("0000644\0{0:07}\0{0:07}\0{1:011o}\0{0:011}\0{checksum}0", 0, text.len());
            let owners = padded("ustar\u{0}00", 88);
            padded(&format!("{}{owners}{folder}", padded(&(name + &numbers), MAGIC_AT)), BLOCK)
        };
        let sum: u32 = header("        ").bytes().map(u32::from).sum();
        archive += &header(&format!("{sum:06o}\0 "));
        archive += &padded(text, text.len().next_multiple_of(BLOCK));
    }
    archive + &padded("", 2 * BLOCK)
}

/// The text of a file in any encoding, or of each file in an archive.
pub fn unpack(name: &str, bytes: Vec<u8>) -> Vec<Input> {
    files_within(&bytes).unwrap_or_else(|| vec![Input { name: name.to_owned(), text: text_of(bytes) }])
}

/// `None` for what is no archive, or is cut short.
fn files_within(bytes: &[u8]) -> Option<Vec<Input>> {
    if !bytes
        .get(MAGIC_AT..)
        .is_some_and(|magic| magic.starts_with(b"ustar\0") || magic.starts_with(b"ustar  \0"))
    {
        return None;
    }
    let (mut inputs, mut rest) = (Vec::new(), bytes);
    while let Some((header, after)) = rest.split_at_checked(BLOCK).filter(|(header, _)| header[0] != 0) {
        let size =
            str::from_utf8(&header[SIZE_AT]).ok().and_then(|size| usize::from_str_radix(size.trim(), 8).ok());
        let body = after.get(..size?)?;
        let path = String::from_utf8_lossy(&header[..NAME_LENGTH]);
        let is_file = matches!(header[KIND_AT], b'0' | 0) && !path.contains("/._");
        inputs.extend(
            is_file.then(|| Input { name: path.trim_end_matches('\0').into(), text: text_of(body.to_vec()) }),
        );
        rest = after.get(body.len().next_multiple_of(BLOCK)..).unwrap_or_default();
    }
    Some(inputs)
}
