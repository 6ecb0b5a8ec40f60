//! The `--format` and `--Format` of `squeue`, `sinfo` and `sprio`.

use super::{Align, MAX_LINE_BYTES, push_fitted, split_width};

const DEFAULT_NAMED_WIDTH: usize = 20;

pub struct Layout<V: 'static> {
    prefix: String,
    columns: Vec<Column<V>>,
    /// The letters or names that were no field's. Each command has its own words for them.
    pub unknown: Vec<String>,
}

pub struct Field<V> {
    /// For `--format`; a space if it has none.
    pub letter: char,
    /// For `--Format`, with spaces between if it has several.
    pub names: &'static str,
    pub heading: &'static str,
    pub value: V,
    /// A value that is too wide pushes the other columns along. Its heading is still cut.
    is_uncut: bool,
}

struct Column<V: 'static> {
    field: &'static Field<V>,
    /// 0 for as wide as each value.
    width: usize,
    align: Align,
    suffix: String,
}

impl<V> Field<V> {
    pub const fn new(letter: char, names: &'static str, heading: &'static str, value: V) -> Self {
        Self { letter, names, heading, value, is_uncut: false }
    }

    pub const fn uncut(letter: char, names: &'static str, heading: &'static str, value: V) -> Self {
        Self { letter, names, heading, value, is_uncut: true }
    }

    /// For `--helpformat`.
    pub fn help_line(&self) -> String {
        let letter = if self.letter == ' ' { String::new() } else { format!("%{}", self.letter) };
        format!("{letter:<3} {:<20} {}\n", self.names, self.heading)
    }

    pub fn with_letter(fields: &'static [Self], letter: char) -> Option<&'static Self> {
        fields.iter().find(|field| field.letter == letter && letter != ' ')
    }

    pub fn named(fields: &'static [Self], name: &str) -> Option<&'static Self> {
        fields
            .iter()
            .find(|field| field.names.split_whitespace().any(|known| known.eq_ignore_ascii_case(name)))
    }
}

impl<V> Layout<V> {
    /// `%.10i %j|`: a dot aligns right, and what follows the letter is kept. So is all of an unknown field.
    pub fn from_letters(format: &str, fields: &'static [Field<V>]) -> Self {
        let mut pieces = format.split('%');
        let prefix = pieces.next().unwrap_or_default().to_owned();
        let mut layout = Self { prefix, columns: Vec::new(), unknown: Vec::new() };
        for piece in pieces.filter(|piece| !piece.is_empty()) {
            let (align, width, rest) = split_shape(piece);
            let mut rest = rest.chars();
            let letter = rest.next();
            match letter.and_then(|letter| Field::with_letter(fields, letter)) {
                Some(field) => layout.columns.push(Column { field, width, align, suffix: rest.collect() }),
                None => {
                    layout.unknown.push(letter.into_iter().collect());
                    let text =
                        layout.columns.last_mut().map_or(&mut layout.prefix, |column| &mut column.suffix);
                    text.extend(["%", piece]);
                }
            }
        }
        layout
    }

    /// `JobID:.10|,Name`: without a colon, a column is 20 wide. An unknown field is left out.
    pub fn from_names(format: &str, fields: &'static [Field<V>]) -> Self {
        let mut layout = Self { prefix: String::new(), columns: Vec::new(), unknown: Vec::new() };
        for piece in format.split(',').filter(|piece| !piece.is_empty()) {
            let (name, (align, width, suffix)) = match piece.split_once(':') {
                Some((name, shape)) => (name, split_shape(shape)),
                None => (piece, (Align::Left, DEFAULT_NAMED_WIDTH, "")),
            };
            match Field::named(fields, name) {
                Some(field) => layout.columns.push(Column { field, width, align, suffix: suffix.to_owned() }),
                None => layout.unknown.push(name.to_owned()),
            }
        }
        layout
    }

    /// Without the text that [`Self::from_letters`] keeps of unknown fields.
    pub fn without_unknown(mut self) -> Self {
        for text in self.columns.iter_mut().map(|column| &mut column.suffix).chain([&mut self.prefix]) {
            text.truncate(text.find('%').unwrap_or(text.len()));
        }
        self
    }

    pub fn fields(&self) -> impl Iterator<Item = &'static Field<V>> {
        self.columns.iter().map(|column| column.field)
    }

    /// How long a value of `field` may be without being cut. Never 0.
    pub fn room_for(&self, field: &Field<V>) -> usize {
        let column = self.columns.iter().find(|column| std::ptr::eq(column.field, field));
        column.map(|column| column.width).filter(|&width| width > 0).unwrap_or(usize::MAX)
    }

    pub fn heading(&self) -> String {
        self.line(&|field| field.heading.to_owned())
    }

    /// One line, with its end.
    pub fn line(&self, text_of: &dyn Fn(&Field<V>) -> String) -> String {
        let mut line = self.prefix.clone();
        for column in &self.columns {
            let text = text_of(column.field);
            match column.width {
                0 => line.push_str(&text),
                width if column.field.is_uncut && text.len() > width && text != column.field.heading => {
                    line.push_str(&text)
                }
                width => push_fitted(&mut line, &text, width, column.align),
            }
            line.push_str(&column.suffix);
            if line.len() > MAX_LINE_BYTES {
                break;
            }
        }
        line + "\n"
    }
}

fn split_shape(text: &str) -> (Align, usize, &str) {
    let (align, rest) = text.strip_prefix('.').map_or((Align::Left, text), |rest| (Align::Right, rest));
    let (width, rest) = split_width(rest);
    (align, width.unwrap_or(0), rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    const FIELDS: &[Field<&str>] =
        &[Field::new('P', "Partition", "PARTITION", "a100"), Field::new('D', "Nodes NumNodes", "NODES", "6")];

    fn check(layout: Layout<&'static str>, expected: &str, unknown: &[&str]) {
        assert_eq!(layout.heading() + &layout.line(&|field| field.value.to_owned()), expected);
        assert_eq!(layout.unknown, unknown);
    }

    #[test]
    fn letters_pad_cut_and_keep_other_text() {
        check(Layout::from_letters(">%.6P %3D|%D%", FIELDS), ">PARTIT NOD|NODES\n>  a100 6  |6\n", &[]);
        check(Layout::from_letters("%P %-5D|", FIELDS), "PARTITION %-5D|\na100 %-5D|\n", &["-"]);
        assert_eq!(Layout::from_letters("%99999999999999999999P", FIELDS).heading().len(), 1001);
    }

    #[test]
    fn names_are_twenty_wide_unless_told() {
        let expected = "NODES               PARTITION|NOD\n6                   a100|  6\n";
        check(Layout::from_names("numnodes,Nope,Partition:|,Nodes:.3", FIELDS), expected, &["Nope"]);
    }
}
