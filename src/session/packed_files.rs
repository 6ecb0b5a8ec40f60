//! A site's files as a save holds them, for `#[serde(with)]`. A large one, such as a snapshot of a long
//! queue, becomes `{"zlib": BASE64}`, so that it fits the browser's storage.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::input::limits;
use crate::site::SiteFiles;

const LEAST_PACKED_BYTES: usize = 200_000;
/// Of all that is packed in one save, since a few characters can stand for a great deal of text.
const MOST_PACKED_BYTES: usize = limits::SESSION_FILE.most;
/// Higher levels take several times as long, and gain a tenth.
const LEVEL: u8 = 3;

thread_local! {
    /// The last text and its packed form. A session is saved after every step, with the same files each time.
    static LAST: RefCell<(String, String)> = const { RefCell::new((String::new(), String::new())) };
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum File<'a> {
    Plain(Cow<'a, str>),
    Packed { zlib: String },
}

pub fn serialize<S: Serializer>(files: &SiteFiles, serializer: S) -> Result<S::Ok, S::Error> {
    let mut room = MOST_PACKED_BYTES;
    serializer.collect_map(files.0.iter().map(|(name, text)| {
        if !(LEAST_PACKED_BYTES..=room).contains(&text.len()) {
            return (name, File::Plain(text.into()));
        }
        room -= text.len();
        (name, File::Packed { zlib: pack(text) })
    }))
}

pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<SiteFiles, D::Error> {
    let (mut files, mut room) = (SiteFiles::default(), MOST_PACKED_BYTES);
    for (name, file) in BTreeMap::<String, File>::deserialize(deserializer)? {
        let text = match file {
            File::Plain(text) => text.into_owned(),
            File::Packed { zlib } => {
                let text = unpack(zlib, room)
                    .ok_or_else(|| D::Error::custom(format!("{name} is damaged or too large")))?;
                room -= text.len();
                text
            }
        };
        files.0.insert(name, text);
    }
    Ok(files)
}

fn pack(text: &str) -> String {
    LAST.with_borrow_mut(|last| {
        if last.0 != text {
            *last = (text.to_owned(), URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(text.as_bytes(), LEVEL)));
        }
        last.1.clone()
    })
}

fn unpack(packed: String, most_bytes: usize) -> Option<String> {
    LAST.with_borrow_mut(|last| {
        if last.1 != packed {
            let bytes = decompress_to_vec_zlib_with_limit(&URL_SAFE_NO_PAD.decode(&packed).ok()?, most_bytes);
            *last = (String::from_utf8(bytes.ok()?).ok()?, packed);
        }
        (last.0.len() <= most_bytes).then(|| last.0.clone())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(json: &str) -> Result<SiteFiles, String> {
        LAST.take();
        deserialize(&mut serde_json::Deserializer::from_str(json)).map_err(|error| error.to_string())
    }

    #[test]
    fn only_a_large_file_is_packed_and_damage_to_it_is_named() {
        let queue: String = (0..8000).map(|id| format!("JobId={id} JobState=PENDING\n")).collect();
        let files = SiteFiles([("slurm.conf".into(), "é\n".into()), ("snapshot.txt".into(), queue)].into());
        let json = serialize(&files, serde_json::value::Serializer).unwrap().to_string();
        assert!(json.starts_with(r#"{"slurm.conf":"é\n","snapshot.txt":{"zlib":""#) && json.len() < 40_000);
        assert_eq!(read(&json), Ok(files));
        let cut = format!("{}\"}}}}", &json[..1000]);
        assert!(read(&cut).unwrap_err().starts_with("snapshot.txt is damaged"));
    }
}
