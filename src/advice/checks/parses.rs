//! A script is checked at every keystroke, and nearly all its commands are then as they were.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use crate::shell::syntax::{Parsed, SyntaxError, parse_command};

/// Of commands further down, or longer, none is kept, so that a huge script leaves little behind.
const MOST_LINES: u32 = 1000;
const MOST_BYTES: usize = 4096;

thread_local! {
    /// The command that last began on each line, and its text.
    static LAST: RefCell<BTreeMap<u32, (String, Rc<Parsed>)>> = const { RefCell::new(BTreeMap::new()) };
}

/// What [`parse_command`] gives for the whole of a script from `line` on.
pub fn parse_again(text: &str, line: u32) -> Result<Rc<Parsed>, SyntaxError> {
    LAST.with_borrow_mut(|last| {
        if let Some((_, parsed)) = last.get(&line).filter(|(known, _)| text.starts_with(known)) {
            return Ok(parsed.clone());
        }
        let parsed = Rc::new(parse_command(text, line, false)?);
        // One that the end of the text ended may go on when there is more.
        if parsed.length < text.len().min(MOST_BYTES)
            && text[..parsed.length].ends_with('\n')
            && line <= MOST_LINES
        {
            last.insert(line, (text[..parsed.length].to_owned(), parsed.clone()));
        }
        Ok(parsed)
    })
}

#[test]
fn an_edited_script_parses_as_a_new_one_would() {
    let script = "echo a \\\n  b\ncat <<END\nx\nEND\nif true\nthen echo\nfi &&\nls\n";
    let lengths = (1..=script.len()).chain((1..script.len()).rev());
    for start in [0, 13, 29] {
        for text in
            lengths.clone().filter_map(|length| script.get(start..length)).filter(|text| !text.is_empty())
        {
            assert_eq!(format!("{:?}", parse_again(text, 1)), format!("{:?}", parse_command(text, 1, false)));
        }
    }
}
