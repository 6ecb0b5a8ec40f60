//! Highlighting, completion, hover help and diagnostics in the shapes of `web/editor/language.ts`.
//! Positions here count UTF-16 code units.

use serde::Serialize;

use super::site_values::site_values;
use super::utf16::{Range, Utf16};
use crate::diagnostic::{Diagnostic, Edit, Severity, Span};
use crate::request::{self, Role};
use crate::site::Site;

#[derive(Debug, Serialize)]
pub struct Token {
    range: Range,
    kind: &'static str,
}

#[derive(Debug, Serialize)]
pub struct Completions {
    /// What a choice replaces.
    range: Range,
    choices: Vec<Choice>,
}

#[derive(Debug, Serialize)]
struct Choice {
    text: String,
    detail: String,
    help: String,
}

#[derive(Debug, Serialize)]
pub struct Hover {
    range: Range,
    title: String,
    help: String,
}

#[derive(Debug, Serialize)]
pub struct Finding<'a> {
    range: Range,
    severity: Severity,
    message: &'a str,
    help: Option<&'a str>,
    fix: Option<&'a str>,
    changes: Vec<Change<'a>>,
}

#[derive(Debug, Serialize)]
struct Change<'a> {
    range: Range,
    insert: &'a str,
}

/// Only lines that are really read get colours, so a directive that comes too late looks like the
/// comment that it is.
pub fn tokens(script: &str) -> Vec<Token> {
    let units = Utf16::new(script);
    let tokens = request::directive_tokens(script).into_iter().map(|piece| {
        let kind = match piece.role {
            Role::Marker => "directive",
            Role::OptionName(_) | Role::SimKey(_) => "option",
            Role::Value(_) | Role::SimValue(_) => "value",
        };
        Token { range: units.range(&piece.span), kind }
    });
    tokens.collect()
}

pub fn completions(site: &Site, script: &str, position: usize) -> Option<Completions> {
    let units = Utf16::new(script);
    let offset = units.byte_offset(position);
    let piece = request::cursor_at(script, offset)?;
    let general = request::completions(&piece).into_iter();
    let (span, choices): (Span, Vec<Choice>) = match piece.role {
        Role::Value(option) => {
            let local = site_values(site, option.name).into_iter();
            let local =
                local.map(|value| Choice { text: value.text, detail: value.detail, help: value.help });
            let general =
                general.map(|each| Choice { text: each.text, detail: each.detail, help: String::new() });
            (list_item(script, piece.span, offset), local.chain(general).collect())
        }
        _ => {
            // A name's choice brings its own `=`.
            let end = piece.span.end + usize::from(script[piece.span.end..].starts_with('='));
            let choices =
                general.map(|each| Choice { text: each.text, detail: String::new(), help: each.detail });
            (piece.span.start..end, choices.collect())
        }
    };
    (!choices.is_empty()).then(|| Completions { range: units.range(&span), choices })
}

pub fn hover(site: &Site, script: &str, position: usize) -> Option<Hover> {
    let units = Utf16::new(script);
    let offset = units.byte_offset(position);
    let piece = request::cursor_at(script, offset)?;
    if let Role::Value(option) = piece.role {
        let span = list_item(script, piece.span, offset);
        let mut values = site_values(site, option.name).into_iter();
        if let Some(value) = values.find(|value| value.text == script[span.clone()] && !value.help.is_empty())
        {
            return Some(Hover { range: units.range(&span), title: value.text, help: value.help });
        }
    }
    let general = request::hover(script, offset)?;
    Some(Hover { range: units.range(&general.span), title: general.title, help: general.text })
}

/// Those about the whole script are left out, since they have nothing to underline.
pub fn findings<'a>(script: &str, diagnostics: &'a [Diagnostic]) -> Vec<Finding<'a>> {
    let units = Utf16::new(script);
    let change = |edit: &'a Edit| Change { range: units.range(&edit.span), insert: &edit.text };
    let placed = diagnostics.iter().filter(|diagnostic| diagnostic.span != (0..0));
    let findings = placed.map(|diagnostic| Finding {
        range: units.range(&diagnostic.span),
        severity: diagnostic.severity,
        message: &diagnostic.message,
        help: diagnostic.help.as_deref(),
        fix: diagnostic.fix.as_ref().map(|fix| fix.title.as_str()),
        changes: diagnostic.fix.iter().flat_map(|fix| &fix.edits).map(change).collect(),
    });
    findings.collect()
}

/// The part of a value such as `a100,3090` or `"fast&big"` that holds `offset`.
fn list_item(script: &str, value: Span, offset: usize) -> Span {
    const SEPARATORS: [char; 5] = [',', '&', '|', '"', '\''];
    let start = script[value.start..offset].rfind(SEPARATORS).map_or(value.start, |at| value.start + at + 1);
    let end = script[offset..value.end].find(SEPARATORS).map_or(value.end, |at| offset + at);
    start..end
}

#[cfg(test)]
mod tests {
    use expect_test::{Expect, expect};

    use super::*;

    /// The cursor is at `‸`. A wide character comes first, so that bytes and code units differ.
    fn check(line: &str, expected: Expect) {
        let marked = format!("#!/bin/bash\n# 😀\n{line}\n");
        let position = marked.split('‸').next().unwrap().encode_utf16().count();
        let (site, script) = (Site::aisurrey(), marked.replace('‸', ""));
        let covered = |range: Range| {
            String::from_utf16_lossy(&script.encode_utf16().collect::<Vec<_>>()[range.from..range.to])
        };
        let mut seen = String::new();
        if let Some(Completions { range, choices }) = completions(&site, &script, position) {
            let first: Vec<&str> = choices.iter().take(3).map(|choice| choice.text.as_str()).collect();
            seen += &format!("replace {:?} with {}\n", covered(range), first.join(" "));
        }
        if let Some(Hover { range, help, .. }) = hover(&site, &script, position) {
            seen += &format!("over {:?}: {help}\n", covered(range));
        }
        expected.assert_eq(&seen);
    }

    #[test]
    fn values_come_from_the_site() {
        check(
            "#SBATCH -p ‸",
            expect![[r#"
            replace "" with debug 2080ti 3090
        "#]],
        );
        check(
            "#SBATCH --partition=a100,3090_r‸isk",
            expect![[r#"
            replace "3090_risk" with debug 2080ti 3090
            over "3090_risk": 77 × RTX 3090 (24 GB). Time limit: 3 d. Jobs can be preempted.
        "#]],
        );
        check(
            "#SBATCH -C 'fs_n‸fs|fs_weka'",
            expect![[r#"
            replace "fs_nfs" with fs_nfs fs_weka
            over "fs_nfs": A feature of aisurrey-debug[01-04],aisurrey[04-05,07-10,20,28-32],aisurrey-narrative01.
        "#]],
        );
        check(
            "#SBATCH --gres=‸",
            expect![[r#"
            replace "" with gpu:1 gpu:nvidia_rtx_a5000:1 gpu:nvidia_geforce_rtx_2080_ti:1
        "#]],
        );
        check(
            "#SBATCH -w aisurrey3‸5",
            expect![[r#"
            replace "aisurrey35" with aisurrey-debug01 aisurrey-debug02 aisurrey-debug03
            over "aisurrey35": 2 × L40S (48 GB), 128000 MB of memory.
        "#]],
        );
        check(
            "#SBATCH -A ‸",
            expect![[r#"
            replace "" with cogvis general narrative
        "#]],
        );
    }

    #[test]
    fn names_are_replaced_with_their_equals_sign() {
        check(
            "#SBATCH --ti‸me=8:00",
            expect![[r#"
            replace "--time=" with --account= --acctg-freq= --array=
            over "--time": The time limit: minutes, minutes:seconds, hours:minutes:seconds or days-hours:minutes:seconds. Also set by SBATCH_TIMELIMIT.
        "#]],
        );
        check(
            "#SIM run‸",
            expect![[r#"
            replace "run" with runtime= mem= gpu-mem=
        "#]],
        );
    }

    #[test]
    fn commands_get_nothing() {
        check("echo --ti‸me", expect![]);
    }

    #[test]
    fn a_late_directive_is_not_coloured() {
        let kinds = |script| tokens(script).iter().map(|token| token.kind).collect::<Vec<_>>();
        assert_eq!(kinds("#SBATCH -c 4\nls\n#SBATCH -n 2\n"), ["directive", "option", "value"]);
    }

    #[test]
    fn a_fix_is_placed_in_code_units() {
        let diagnostic =
            Diagnostic::error("x", 4..5, "No.").with_fix("Mend", vec![Edit { span: 4..5, text: "b".into() }]);
        let json =
            serde_json::to_string(&findings("😀a", &[diagnostic, Diagnostic::note("y", 0..0, "All.")]))
                .unwrap();
        expect![[r#"[{"range":{"from":2,"to":3},"severity":"error","message":"No.","help":null,"fix":"Mend","changes":[{"range":{"from":2,"to":3},"insert":"b"}]}]"#]].assert_eq(&json);
    }
}
