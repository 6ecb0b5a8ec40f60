//! The job scripts in the code blocks of Markdown and reStructuredText.

use std::path::Path;

use crate::advice::with_all_fixes;
use crate::diagnostic::{Diagnostic, Edit, line_of};
use crate::request::{Line, lines};

const SHEBANG: &str = "#!/bin/bash\n";
/// These are about what a script lacks, which says nothing of an excerpt.
const ABOUT_ABSENCE: [&str; 6] =
    ["no-time-limit", "no-mail", "no-gpu-requested", "unset-variable", "signal-misses", "requeue-loses-log"];

#[derive(Clone, Copy)]
pub enum Markup {
    Markdown,
    Rst,
}

/// A script, or an excerpt of one, in a document.
pub struct Block<'a> {
    /// Never empty.
    lines: Vec<Line<'a>>,
    /// What the document puts before each line: indentation, or a quotation's `>`.
    margin: &'a str,
}

type Check<'a> = &'a dyn Fn(&str) -> Vec<Diagnostic>;

impl Markup {
    pub fn of(file: &Path) -> Option<Self> {
        match file.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "md" | "markdown" | "mdx" | "qmd" | "rmd" => Some(Self::Markdown),
            "rst" | "rest" => Some(Self::Rst),
            _ => None,
        }
    }
}

pub fn scripts_in(document: &str, markup: Markup) -> Vec<Block<'_>> {
    let all: Vec<Line> = lines(document).collect();
    let (mut rest, mut blocks) = (&all[..], Vec::new());
    while let [opener, below @ ..] = rest {
        let length = match markup {
            Markup::Markdown => fenced_length(opener, below).or_else(|| indented_length(opener, below)),
            Markup::Rst => literal_length(opener, below),
        };
        let (code, after) = below.split_at(length.unwrap_or(0));
        blocks.extend(Block::of(code));
        // The line that closes a fence must not be taken to open another.
        let is_fenced = matches!(markup, Markup::Markdown) && fence_of(opener).is_some();
        rest = after.get(usize::from(is_fenced)..).unwrap_or_default();
    }
    blocks
}

impl<'a> Block<'a> {
    /// From the `#!` line, or else the first line of code, up to the next shell prompt.
    fn of(code: &[Line<'a>]) -> Option<Self> {
        let is_code = |line: &Line| !content(line).is_empty() && !content(line).starts_with(':');
        let shebang = code
            .iter()
            .position(|line| content(line).starts_with("#!/") || content(line).starts_with("#! /"));
        let (before, code) = code.split_at(shebang.or_else(|| code.iter().position(is_code))?);
        let delimiter =
            before.last().and_then(|line| line.text.split_once("<<")?.1.split_whitespace().next());
        let delimiter = delimiter.map(|word| word.trim_matches(['\'', '"', '-']));
        // The script may be a string of Python or TOML.
        let opens = |quotes: &&str| before.last().is_some_and(|line| content(line).ends_with(quotes));
        let quotes = ["'''", "\"\"\""].into_iter().find(opens);
        let is_script = |line: &&Line| {
            let text = content(line);
            !text.starts_with("$ ") && !text.starts_with("</pre>") && Some(text) != delimiter.or(quotes)
        };
        let lines: Vec<Line> = code.iter().take_while(is_script).copied().collect();
        let margin = margin_of(lines.first()?);
        lines.iter().any(|line| content(line).starts_with("#SBATCH")).then_some(Self { lines, margin })
    }

    /// The findings, each at the start of its line in the document.
    pub fn check(&self, check: Check) -> Vec<Diagnostic> {
        // Blank lines below the `#!` give the others their numbers in the document, which messages quote.
        let first = self.lines[0].number;
        let padding = "\n".repeat(first.saturating_sub(usize::from(self.is_excerpt())).max(1));
        let script = self.script().replacen('\n', &padding, 1);
        let mut found = self.relevant(&script, check);
        for diagnostic in &mut found {
            let index = line_of(&script, diagnostic.span.start).saturating_sub(first);
            let start = self.lines[index.min(self.lines.len() - 1)].start;
            diagnostic.span = start..start;
        }
        found
    }

    /// The block with its fixes made, and with the document's own margin and line endings.
    pub fn fix(&self, check: Check) -> Option<Edit> {
        let script = self.script();
        let fixed =
            Some(with_all_fixes(&script, &|it| self.relevant(it, check))).filter(|it| *it != script)?;
        let (first, last) = (self.lines.first()?, self.lines.last()?);
        let ending = if first.text.ends_with('\r') { "\r" } else { "" };
        let in_document = |line: &str| {
            format!("{}{line}{ending}", if line.is_empty() { self.margin.trim_end() } else { self.margin })
        };
        let lines: Vec<String> = fixed.lines().skip(self.is_excerpt().into()).map(in_document).collect();
        Some(Edit { span: first.start..last.end(), text: lines.join("\n") })
    }

    fn is_excerpt(&self) -> bool {
        !content(&self.lines[0]).starts_with("#!")
    }

    /// An excerpt is lent a `#!` line.
    fn script(&self) -> String {
        let bare = |line: &Line| {
            format!(
                "{}\n",
                line.text.strip_prefix(self.margin).unwrap_or(content(line)).trim_end_matches('\r')
            )
        };
        let start = if self.is_excerpt() { SHEBANG } else { "" };
        start.to_owned() + &self.lines.iter().map(bare).collect::<String>()
    }

    /// Of an excerpt, only its directives can be judged.
    fn relevant(&self, script: &str, check: Check) -> Vec<Diagnostic> {
        let is_in_directive = |diagnostic: &Diagnostic| {
            let line = script.lines().nth(line_of(script, diagnostic.span.start) - 1);
            line.is_some_and(|line| line.contains("SBATCH"))
                && !ABOUT_ABSENCE.contains(&diagnostic.code.as_str())
        };
        check(script)
            .into_iter()
            .filter(|diagnostic| !self.is_excerpt() || is_in_directive(diagnostic))
            .collect()
    }
}

fn margin_of<'a>(line: &Line<'a>) -> &'a str {
    &line.text[..line.text.len() - line.text.trim_start_matches([' ', '\t', '>']).len()]
}

fn content<'a>(line: &Line<'a>) -> &'a str {
    line.text[margin_of(line).len()..].trim_end()
}

fn fence_of<'a>(line: &Line<'a>) -> Option<&'a str> {
    let text = content(line);
    let (fence, label) = text.split_at(text.len() - text.trim_start_matches(['`', '~']).len());
    (fence.len() >= 3 && !label.contains('`')).then_some(fence)
}

fn fenced_length(opener: &Line, below: &[Line]) -> Option<usize> {
    let fence = fence_of(opener)?;
    let closes = |line: &Line| content(line).starts_with(fence) && fence_of(line) == Some(content(line));
    Some(below.iter().position(closes).unwrap_or(below.len()))
}

/// A Markdown block that is set in by four spaces. Only one that begins as a script does is taken,
/// since the text of a list is set in too.
fn indented_length(opener: &Line, below: &[Line]) -> Option<usize> {
    let first = below
        .first()
        .filter(|line| content(line).starts_with("#!") || content(line).starts_with("#SBATCH"))?;
    let margin = Some(margin_of(first)).filter(|margin| margin.len() >= 4 || margin.contains('\t'))?;
    content(opener).is_empty().then(|| set_in_length(below, margin.len()))
}

fn literal_length(opener: &Line, below: &[Line]) -> Option<usize> {
    let text = content(opener);
    let is_code =
        [".. code", ".. sourcecode", ".. parsed-literal"].iter().any(|start| text.starts_with(start));
    (is_code || (text.ends_with("::") && !text.starts_with("..")))
        .then(|| set_in_length(below, margin_of(opener).len() + 1))
}

fn set_in_length(lines: &[Line], least: usize) -> usize {
    lines.iter().take_while(|line| content(line).is_empty() || margin_of(line).len() >= least).count()
}

#[cfg(test)]
mod tests {
    use expect_test::{Expect, expect};

    use super::*;

    fn check(markup: Markup, document: &str, expected: Expect) {
        let describe = |block: &Block| format!("line {}: {:?}\n", block.lines[0].number, block.script());
        expected.assert_eq(&scripts_in(document, markup).iter().map(describe).collect::<String>());
    }

    #[test]
    fn a_script_within_other_code_ends_with_its_string_or_element() {
        for (opening, closing) in [("job = '''", "'''"), ("<pre>", "</pre></div>")] {
            let document = format!("```\n{opening}\n#!/bin/sh\n#SBATCH -c 1\n{closing}\nmore\n```\n");
            assert_eq!(scripts_in(&document, Markup::Markdown)[0].script(), "#!/bin/sh\n#SBATCH -c 1\n");
        }
    }

    #[test]
    fn finds_scripts_in_markdown() {
        let document = "#SBATCH in prose\n```sh\nls\n```\n#SBATCH again\n1. Run:\n   ~~~bash\n   #!/bin/bash\n   #SBATCH -c 1\n   ~~~\n\
            > ```\n> #SBATCH -c 2\n> ```\n\n    #SBATCH -c 3\n    date\nText\n\
            ```\n$ cat > a <<'END'\n#!/bin/sh\n#SBATCH -c 4\nEND\n$ sbatch a\n```\n```\r\n#SBATCH -c 5\r\n";
        check(
            Markup::Markdown,
            document,
            expect![[r##"
            line 8: "#!/bin/bash\n#SBATCH -c 1\n"
            line 12: "#!/bin/bash\n#SBATCH -c 2\n"
            line 15: "#!/bin/bash\n#SBATCH -c 3\ndate\n"
            line 20: "#!/bin/sh\n#SBATCH -c 4\n"
            line 26: "#!/bin/bash\n#SBATCH -c 5\n"
        "##]],
        );
    }

    #[test]
    fn findings_and_fixes_are_placed_in_the_document() {
        let document =
            "Text\r\n\r\n  ```\r\n  #!/bin/sh\r\n  #SBATCH bad\r\n  ```\r\n```\n#SBATCH bad\n```\n";
        let object = |script: &str| {
            let found = script.match_indices("bad").map(|(at, _)| {
                Diagnostic::error("bad", at..at, line_of(script, at).to_string())
                    .with_fix("Mend", vec![Edit { span: at..at + 3, text: "good".into() }])
            });
            found.collect::<Vec<_>>()
        };
        let blocks = scripts_in(document, Markup::Markdown);
        let found = blocks.iter().flat_map(|block| block.check(&object));
        let places: Vec<String> =
            found.map(|it| format!("{} {}", line_of(document, it.span.start), it.message)).collect();
        assert_eq!(places, ["5 5", "8 8"]);
        let edits: Vec<Edit> = blocks.iter().filter_map(|block| block.fix(&object)).collect();
        assert_eq!(crate::diagnostic::apply_edits(document, &edits), document.replace("bad", "good"));
    }

    #[test]
    fn finds_scripts_in_restructured_text() {
        let document = ".. note::\n\n   .. code-block:: bash\n      :caption: A job\n\n      #!/bin/bash\n      #SBATCH -c 1\n\n\
            \x20  Text\n\nAdd::\n\n  #SBATCH -c 2\n\n#SBATCH in prose\n";
        check(
            Markup::Rst,
            document,
            expect![[r##"
            line 6: "#!/bin/bash\n#SBATCH -c 1\n\n"
            line 13: "#!/bin/bash\n#SBATCH -c 2\n\n"
        "##]],
        );
    }
}
