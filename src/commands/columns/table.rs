//! The tables of `sacct`, `sstat`, `sacctmgr`, `sshare` and `sreport`.

use super::{Align, MAX_LINE_BYTES, push_fitted, split_width};
use crate::commands::options::is_named_by;
use crate::units::WIDEST_COLUMN;

pub struct Table<V: 'static> {
    columns: Vec<Column<V>>,
    style: TableStyle,
}

pub struct TableField<V> {
    /// With spaces between if it has several. A name may be cut short, but not before a `|` in it: `Acc|ount`.
    pub names: &'static str,
    pub heading: &'static str,
    /// Negative to align left, as in `%-20`.
    pub width: i16,
    pub value: V,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TableStyle {
    pub has_heading: bool,
    pub separators: Separators,
    pub delimiter: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Separators {
    /// Columns of fixed width.
    Spaces,
    /// `--parsable`.
    AfterEach,
    /// `--parsable2`.
    Between,
}

struct Column<V: 'static> {
    field: &'static TableField<V>,
    width: usize,
    align: Align,
}

impl<V> TableField<V> {
    pub const fn new(names: &'static str, heading: &'static str, width: i16, value: V) -> Self {
        Self { names, heading, width, value }
    }
}

impl Default for TableStyle {
    fn default() -> Self {
        Self { has_heading: true, separators: Separators::Spaces, delimiter: "|".into() }
    }
}

impl<V> Table<V> {
    /// `JobID,JobName%30,State%-12`. A name is the first field that it abbreviates; the error is one that is none.
    pub fn new(format: &str, fields: &'static [TableField<V>], style: TableStyle) -> Result<Self, String> {
        let column = |piece: &str| {
            let (name, shape) = piece.split_once('%').unwrap_or((piece, ""));
            let field =
                fields.iter().find(|field| is_named_by(name, field.names)).ok_or_else(|| name.to_owned())?;
            let (width, is_left) =
                match split_width(shape.trim_start_matches('-')).0.filter(|&width| width > 0) {
                    Some(width) => (width, shape.starts_with('-')),
                    None => (field.width.unsigned_abs().into(), field.width < 0),
                };
            Ok(Column { field, width, align: if is_left { Align::Left } else { Align::Right } })
        };
        let pieces = format.split(',').map(str::trim).filter(|piece| !piece.is_empty());
        Ok(Self { columns: pieces.map(column).collect::<Result<_, String>>()?, style })
    }

    /// How long a value of `field` may be without being cut.
    pub fn room_for(&self, field: &TableField<V>) -> usize {
        let column = self.columns.iter().find(|column| std::ptr::eq(column.field, field));
        column
            .filter(|_| self.style.separators == Separators::Spaces)
            .map_or(usize::MAX, |column| column.width)
    }

    /// Makes each column at least as wide as `least` says.
    pub fn widen(&mut self, least: &dyn Fn(&TableField<V>) -> usize) {
        self.columns
            .iter_mut()
            .for_each(|column| column.width = column.width.max(least(column.field).min(WIDEST_COLUMN)));
    }

    /// The headings and their underlines, or nothing if the style has none.
    pub fn heading(&self) -> String {
        let names = |column: &Column<V>| column.field.heading.to_owned();
        match self.style.separators {
            _ if !self.style.has_heading => String::new(),
            Separators::Spaces => self.join(&names) + &self.join(&|column| "-".repeat(column.width)),
            Separators::AfterEach | Separators::Between => self.join(&names),
        }
    }

    /// One line, with its end.
    pub fn line(&self, text_of: &dyn Fn(&TableField<V>) -> String) -> String {
        self.join(&|column| {
            let text = text_of(column.field);
            if self.style.separators != Separators::Spaces || text.chars().count() <= column.width {
                return text;
            }
            text.chars().take(column.width - 1).chain(['+']).collect()
        })
    }

    fn join(&self, text_of: &dyn Fn(&Column<V>) -> String) -> String {
        let mut line = String::new();
        for (position, column) in (1..).zip(&self.columns) {
            if line.len() > MAX_LINE_BYTES {
                break;
            }
            let text = text_of(column);
            match self.style.separators {
                Separators::Spaces => {
                    push_fitted(&mut line, &text, column.width, column.align);
                    line.push(' ');
                }
                Separators::Between if position == self.columns.len() => line.push_str(&text),
                Separators::Between | Separators::AfterEach => {
                    line.extend([text.as_str(), &self.style.delimiter])
                }
            }
        }
        line + "\n"
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FIELDS: &[TableField<&str>] = &[
        TableField::new("Acc|ount", "Account", -8, "narrative"),
        TableField::new("User Login", "User", 6, "bob"),
    ];

    fn render(format: &str, separators: Separators) -> Result<String, String> {
        let table = Table::new(format, FIELDS, TableStyle { separators, ..TableStyle::default() })?;
        Ok(table.heading() + &table.line(&|field| field.value.to_owned()))
    }

    #[test]
    fn columns_are_underlined_and_cut_with_a_plus() {
        let expected = "Account    User Us User  \n-------- ------ -- ----- \nnarrati+    bob b+ bob   \n";
        assert_eq!(render("acc,u,login%2,user%-5", Separators::Spaces).unwrap(), expected);
        assert_eq!(render("user,ac%3", Separators::Spaces), Err("ac".into()));
    }

    #[test]
    fn parsable_values_are_whole() {
        assert_eq!(render("account%2,user", Separators::Between).unwrap(), "Account|User\nnarrative|bob\n");
        assert_eq!(render("user", Separators::AfterEach).unwrap(), "User|\nbob|\n");
    }
}
