//! Feature expressions, as in `--constraint` and `--prefer`.

use std::iter::Peekable;
use std::str::Chars;

use super::{NodeSet, Refusal, SlurmError};
use crate::site::Site;
use crate::units::closest;

/// The nodes that an expression allows.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Constraint {
    /// All the job's nodes come from one of these. Only `[a|b]` makes more than one.
    pub choices: Vec<NodeSet>,
    /// `feature*N`: at least so many of the job's nodes are in the set.
    pub quotas: Vec<(NodeSet, u32)>,
}

impl Constraint {
    pub fn parse(text: Option<&str>, site: &Site, option: &'static [&'static str]) -> Result<Self, Refusal> {
        let text = text.unwrap_or_default();
        let mut parser = Parser { site, rest: text.chars().peekable(), alternatives: vec![], quotas: vec![] };
        let allowed = parser.expression(None).map_err(|fault| fault.refusal(text, site, option))?;
        let choices = match parser.alternatives.as_slice() {
            [] => vec![allowed],
            alternatives => alternatives.iter().map(|nodes| nodes.clone().and(&allowed)).collect(),
        };
        Ok(Self { choices, quotas: parser.quotas })
    }
}

enum Fault {
    UnknownFeature(String),
    Malformed,
}

impl Fault {
    fn refusal(self, text: &str, site: &Site, option: &'static [&'static str]) -> Refusal {
        let refuse = |cause: String| Refusal::new(SlurmError::InvalidFeature, option, cause);
        let Self::UnknownFeature(name) = self else {
            return refuse(format!("\"{text}\" is not a feature expression."))
                .with_help("Join features with & for \"and\" or | for \"or\", and close every bracket.");
        };
        let mut known: Vec<&str> =
            site.nodes.iter().flat_map(|node| &node.features).map(String::as_str).collect();
        known.sort_unstable();
        known.dedup();
        let help = match closest(&name, known.iter().copied()) {
            Some(meant) => format!("Did you mean {meant}?"),
            None if known.is_empty() => "No node here has any feature.".into(),
            None => format!("The features here are {}.", known.join(", ")),
        };
        refuse(format!("No node has the feature \"{name}\".")).with_help(help)
    }
}

struct Parser<'a> {
    site: &'a Site,
    rest: Peekable<Chars<'a>>,
    alternatives: Vec<NodeSet>,
    quotas: Vec<(NodeSet, u32)>,
}

impl Parser<'_> {
    /// Operators have no precedence: Slurm applies them from left to right.
    fn expression(&mut self, closer: Option<char>) -> Result<NodeSet, Fault> {
        let mut nodes = NodeSet::all(self.site);
        let mut is_or = false;
        let mut terms = Vec::new();
        while self.rest.peek().copied() != closer {
            let term = self.term(closer)?;
            nodes = if is_or { nodes.or(&term) } else { nodes.and(&term) };
            terms.push(term);
            match self.rest.next_if(|c| "&,|".contains(*c)) {
                Some(operator) => is_or = operator == '|',
                None => break,
            }
        }
        if self.rest.next() != closer {
            return Err(Fault::Malformed);
        }
        if closer == Some(']') && is_or {
            self.alternatives = terms;
        }
        Ok(nodes)
    }

    /// Parentheses may stand inside brackets, and nothing else nests.
    fn term(&mut self, closer: Option<char>) -> Result<NodeSet, Fault> {
        let nodes = if closer != Some(')') && self.rest.next_if_eq(&'(').is_some() {
            self.expression(Some(')'))?
        } else if closer.is_none() && self.rest.next_if_eq(&'[').is_some() {
            self.expression(Some(']'))?
        } else {
            self.feature()?
        };
        if self.rest.next_if_eq(&'*').is_none() {
            return Ok(nodes);
        }
        let count = self.word().parse().ok().filter(|&count| count > 0).ok_or(Fault::Malformed)?;
        self.quotas.push((nodes, count));
        Ok(NodeSet::all(self.site))
    }

    fn feature(&mut self) -> Result<NodeSet, Fault> {
        let negated = self.rest.next_if_eq(&'!').is_some();
        let name = self.word();
        let site = self.site;
        let nodes =
            NodeSet::of(site, site.node_ids().filter(|&node| site.node(node).features.contains(&name)));
        match (name.is_empty(), nodes.is_empty()) {
            (true, _) => Err(Fault::Malformed),
            (_, true) => Err(Fault::UnknownFeature(name)),
            _ if negated => Ok(NodeSet::all(site).without(&nodes)),
            _ => Ok(nodes),
        }
    }

    fn word(&mut self) -> String {
        std::iter::from_fn(|| self.rest.next_if(|c| !"&,|()[]*".contains(*c))).collect()
    }
}
