//! Packs a text into characters that an address can hold: `1.`, then base64url of zlib.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};

use crate::input::limits;

const FORMAT: u32 = 1;

#[derive(Debug, PartialEq, Eq)]
pub enum BadLink {
    Truncated,
    Damaged,
    Newer,
    TooLarge,
}

pub fn pack(text: &str) -> String {
    format!("{FORMAT}.{}", URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(text.as_bytes(), 9)))
}

pub fn unpack(packed: &str) -> Result<String, BadLink> {
    let (format, data) = packed.split_once('.').ok_or(BadLink::Truncated)?;
    if format.parse::<u32>().map_err(|_| BadLink::Damaged)? > FORMAT {
        return Err(BadLink::Newer);
    }
    // Mail programs take in the punctuation after a link, and break long ones into lines.
    let data = ["%20", "%0A", "%0D"].iter().fold(data.to_owned(), |data, gap| data.replace(gap, ""));
    let end = data.find(|character: char| !character.is_ascii_alphanumeric() && !"-_".contains(character));
    let data = &data[..end.unwrap_or(data.len())];
    let bytes = URL_SAFE_NO_PAD.decode(data).or_else(|_| URL_SAFE_NO_PAD.decode(&data[..data.len() / 4 * 4]));
    match decompress_to_vec_zlib_with_limit(&bytes.map_err(|_| BadLink::Damaged)?, limits::LINK.most) {
        Ok(text) => String::from_utf8(text).map_err(|_| BadLink::Damaged),
        Err(error) if error.status == TINFLStatus::FailedCannotMakeProgress => Err(BadLink::Truncated),
        Err(error) if error.status == TINFLStatus::HasMoreOutput => Err(BadLink::TooLarge),
        Err(_) => Err(BadLink::Damaged),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::site::FIRST_SCRIPT;

    #[test]
    fn a_link_survives_line_breaks_and_the_end_of_a_sentence() {
        let packed = pack(FIRST_SCRIPT);
        let mailed = format!("{}%0D%0A{}).", &packed[..70], &packed[70..]);
        assert_eq!([unpack(&packed), unpack(&mailed)].map(Result::unwrap), [FIRST_SCRIPT; 2]);
    }

    #[test]
    fn every_cut_is_called_a_cut() {
        let packed = pack(FIRST_SCRIPT);
        for length in 0..packed.len() {
            assert_eq!(unpack(&packed[..length]), Err(BadLink::Truncated), "at {length}");
        }
    }

    #[test]
    fn no_changed_character_gives_another_text() {
        let packed = pack(FIRST_SCRIPT);
        for index in 2..packed.len() {
            let changed = format!("{}A{}", &packed[..index], &packed[index + 1..]);
            assert!(unpack(&changed).ok().is_none_or(|text| text == FIRST_SCRIPT), "at {index}");
        }
    }

    #[test]
    fn a_link_that_unpacks_to_too_much_says_so() {
        let packed = URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(&vec![b' '; limits::LINK.most + 1], 1));
        assert_eq!(unpack(&format!("1.{packed}")), Err(BadLink::TooLarge));
    }

    #[test]
    fn a_newer_format_says_so() {
        assert_eq!(unpack("2.anything at all"), Err(BadLink::Newer));
    }
}
