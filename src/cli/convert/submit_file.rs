//! Reading an HTCondor submit file, up to its first `queue`.

const MAX_EXPANSIONS: usize = 100;
const MAX_VALUE_BYTES: usize = 100_000;

pub struct SubmitFile {
    /// In order, with keys in lower case. The last of a key counts.
    pub settings: Vec<(String, String)>,
    pub queue: Queue,
    /// Lines that are not settings, and all that follows the first `queue`.
    pub unread: Vec<String>,
}

/// `queue COUNT VARIABLE in (ITEMS)`.
pub struct Queue {
    pub count: u32,
    pub list: Option<(String, Vec<String>)>,
}

impl SubmitFile {
    pub fn read(text: &str) -> Result<Self, String> {
        let joined = crate::input::unix_text(text).replace("\\\n", " ");
        let mut lines =
            joined.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
        let mut file =
            Self { settings: Vec::new(), queue: Queue { count: 1, list: None }, unread: Vec::new() };
        while let Some(line) = lines.next() {
            let (first, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
            if first.eq_ignore_ascii_case("queue") {
                let mut statement = rest.to_owned();
                while statement.matches('(').count() > statement.matches(')').count() {
                    statement = format!(
                        "{statement} {}",
                        lines.next().ok_or("the list after `queue` is never closed")?
                    );
                }
                file.queue = Queue::read(&file.expand(&statement))?;
                file.unread.extend(lines.map(String::from));
                return Ok(file);
            }
            match line.split_once('=').filter(|(key, _)| !key.trim().contains(' ')) {
                Some((key, value)) => {
                    file.settings.push((key.trim().to_ascii_lowercase(), value.trim().to_owned()))
                }
                None => file.unread.push(line.to_owned()),
            }
        }
        Err("it has no `queue` line, so it is not an HTCondor submit file".to_owned())
    }

    /// With the file's own macros expanded.
    pub fn value(&self, key: &str) -> Option<String> {
        self.written(key).map(|value| self.expand(value)).filter(|value| !value.is_empty())
    }

    fn written(&self, key: &str) -> Option<&str> {
        self.settings
            .iter()
            .rfind(|(known, _)| known.eq_ignore_ascii_case(key))
            .map(|(_, value)| value.as_str())
    }

    fn expand(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for _ in 0..MAX_EXPANSIONS {
            let expanded = replace_macros(&text, &|name| self.written(name).map(String::from));
            if expanded == text || expanded.len() > MAX_VALUE_BYTES {
                break;
            }
            text = expanded;
        }
        text
    }
}

impl Queue {
    fn read(statement: &str) -> Result<Self, String> {
        let words = statement.split([' ', '\t', ',', '(', ')']).filter(|word| !word.is_empty());
        let words: Vec<&str> = words.collect();
        let count = words.first().and_then(|word| word.parse().ok()).filter(|&count| count > 0);
        let (variable, items) = match &words[usize::from(count.is_some())..] {
            [] => return Ok(Self { count: count.unwrap_or(1), list: None }),
            ["in", items @ ..] if !items.is_empty() => ("item", items),
            [variable, "in", items @ ..] if !items.is_empty() => (*variable, items),
            _ => {
                return Err(format!(
                    "`queue {statement}` is not `queue N` or `queue NAME in (...)`: list its items that way"
                ));
            }
        };
        let list = (variable.to_ascii_lowercase(), items.iter().map(|&item| item.to_owned()).collect());
        Ok(Self { count: count.unwrap_or(1), list: Some(list) })
    }

    pub fn jobs(&self) -> u64 {
        u64::from(self.count) * self.list.as_ref().map_or(1, |(_, items)| items.len() as u64)
    }
}

/// Each `$(NAME)` that `value_of` knows is replaced.
pub fn replace_macros(text: &str, value_of: &dyn Fn(&str) -> Option<String>) -> String {
    let mut pieces = text.split("$(");
    let mut result = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let known = piece.split_once(')').filter(|_| result.len() <= MAX_VALUE_BYTES);
        let replaced = known.and_then(|(name, rest)| Some(value_of(name)? + rest));
        result += &replaced.unwrap_or_else(|| format!("$({piece}"));
    }
    result
}
