//! The table of `sshare -aP`, whose indentation is the tree of accounts.

use std::collections::BTreeSet;

use super::Output;

/// A longer table is cut down to those who have jobs. Their real factors are kept, so little is lost.
const MOST_ROWS: usize = 500;

pub struct ShareRow<'a> {
    pub account: &'a str,
    pub user: Option<&'a str>,
    /// The row of a user's account, or of an account's parent.
    pub parent: Option<usize>,
    pub shares: u32,
    /// With all that is below it.
    pub usage: f64,
    pub factor: Option<f64>,
}

pub fn read<'a>(output: &Output<'a>, has_work: &dyn Fn(&str) -> bool) -> Vec<ShareRow<'a>> {
    let mut rows: Vec<ShareRow> = Vec::new();
    // The accounts above the present row, each with its indentation.
    let mut path: Vec<(usize, usize)> = Vec::new();
    // A user has a row for each partition that they have an association with.
    let mut seen = BTreeSet::new();
    for record in output.rows_with("RawUsage") {
        let (account, user) = (record.name().trim(), record.get("User"));
        let depth = record.name().len() - record.name().trim_start().len();
        if account.is_empty() || !seen.insert((account, user)) {
            continue;
        }
        let parent = if user.is_some() {
            let Some(own) = rows.iter().rposition(|row| row.user.is_none() && row.account == account) else {
                continue;
            };
            Some(own)
        } else {
            while path.pop_if(|(above, _)| *above >= depth).is_some() {}
            let parent = path.last().map(|&(_, row)| row);
            path.push((depth, rows.len()));
            parent.or((!rows.is_empty()).then_some(0))
        };
        let amount = |key| record.number::<f64>(key).filter(|amount| amount.is_finite() && *amount >= 0.0);
        let (shares, usage) = (record.number("RawShares").unwrap_or(1), amount("RawUsage").unwrap_or(0.0));
        rows.push(ShareRow { account, user, parent, shares, usage, factor: user.and(amount("FairShare")) });
    }
    if rows.len() > MOST_ROWS { only_those_at_work(rows, has_work) } else { rows }
}

fn only_those_at_work<'a>(rows: Vec<ShareRow<'a>>, has_work: &dyn Fn(&str) -> bool) -> Vec<ShareRow<'a>> {
    let mut wanted = BTreeSet::new();
    for (index, _) in rows.iter().enumerate().filter(|(_, row)| row.user.is_some_and(has_work)) {
        wanted.extend(std::iter::successors(Some(index), |&index| rows[index].parent));
    }
    let wanted: Vec<usize> = wanted.into_iter().collect();
    let new_place = |old: usize| wanted.binary_search(&old).ok();
    let kept = rows.into_iter().enumerate().filter(|&(index, _)| new_place(index).is_some());
    kept.map(|(_, row)| ShareRow { parent: row.parent.and_then(new_place), ..row }).collect()
}
