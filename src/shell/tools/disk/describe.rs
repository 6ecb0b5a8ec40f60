//! Modes and sizes as `ls`, `stat`, `du` and `find` print them.

use crate::shell::files::{Kind, Metadata};

/// Such as `drwxr-xr-x`.
pub fn mode_text(file: &Metadata) -> String {
    let mut text = String::from(if file.kind == Kind::File { '-' } else { kind_letter(file.kind) });
    for (shift, special, marks) in [(6, 0o4000, b"-xSs"), (3, 0o2000, b"-xSs"), (0, 0o1000, b"-xTt")] {
        let bits = file.mode >> shift;
        text.push(if bits & 4 != 0 { 'r' } else { '-' });
        text.push(if bits & 2 != 0 { 'w' } else { '-' });
        text.push(marks[usize::from(file.mode & special != 0) * 2 + (bits & 1) as usize].into());
    }
    text
}

/// As in `find -type`.
pub fn kind_letter(kind: Kind) -> char {
    match kind {
        Kind::File => 'f',
        Kind::Folder => 'd',
        Kind::Link => 'l',
        Kind::Device => 'c',
    }
}

/// Such as `4.0K` or `15G`, rounded up.
pub fn human_size(bytes: u64) -> String {
    if bytes < 1024 {
        return bytes.to_string();
    }
    let scaled = |(power, unit): (u32, char)| {
        let tenths = (u128::from(bytes) * 10).div_ceil(1 << (10 * power));
        match tenths.div_ceil(10) {
            _ if tenths < 100 => Some(format!("{}.{}{unit}", tenths / 10, tenths % 10)),
            whole @ ..1024 => Some(format!("{whole}{unit}")),
            _ => None,
        }
    };
    (1..).zip("KMGTPE".chars()).find_map(scaled).unwrap_or_default()
}
