//! Usage, its decay, and the Fair Tree ranking of users that follows from it.

use std::rc::Rc;

use smallvec::SmallVec;

use super::layout::Layout;
use crate::site::{Accounts, AssociationId};
use crate::units::{Seconds, Time};

/// An association's row in `sshare`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Standing {
    /// Billing units times seconds, decayed, with everything below it.
    pub raw_usage: f64,
    /// Its part of its siblings' shares.
    pub normalised_shares: f64,
    /// Its part of the whole cluster's usage.
    pub normalised_usage: f64,
    /// Its part of its siblings' usage.
    pub effective_usage: f64,
    /// Shares over usage, which orders siblings. Infinite without usage.
    pub level: f64,
    /// A user's rank over the number of users: 1 for the first. 0 for an account.
    pub factor: f64,
}

#[derive(Clone)]
pub(super) struct FairShare {
    meters: Vec<Meter>,
    standings: Rc<[Standing]>,
    /// What is added to some users' factors, so that they began as a real controller had them.
    corrections: Rc<[(AssociationId, f64)]>,
}

#[derive(Clone, Copy)]
struct Meter {
    usage: f64,
    /// The usage at the end of the last period, which is what ranking goes by.
    counted: f64,
    /// In millionths of a unit, so that starts and ends cancel exactly.
    rate: i64,
    read_at: Time,
}

const MILLION: f64 = 1e6;

impl Meter {
    fn read(&mut self, now: Time) {
        self.usage += self.rate as f64 / MILLION * (now - self.read_at) as f64;
        self.read_at = now;
    }
}

impl FairShare {
    pub fn new(accounts: &Accounts, layout: &Layout, now: Time) -> Self {
        let mut fair_share = Self { meters: Vec::new(), standings: Rc::new([]), corrections: Rc::new([]) };
        fair_share.rank(accounts, layout, now);
        fair_share
    }

    pub fn standing(&self, association: AssociationId) -> Standing {
        self.standings.get(association.0).copied().unwrap_or_default()
    }

    /// Starts charging `rate`, or stops if it is negative.
    pub fn change_rate(&mut self, association: AssociationId, rate: f64, now: Time) {
        let meter = &mut self.meters[association.0];
        meter.read(now);
        meter.rate = meter.rate.wrapping_add((rate * MILLION).round().clamp(-1e15, 1e15) as i64);
    }

    pub fn set_usage(&mut self, association: AssociationId, usage: f64, now: Time) {
        self.meters[association.0] =
            Meter { usage, counted: usage, read_at: now, ..self.meters[association.0] };
    }

    /// From the next ranking on, these users' factors move from the given values.
    pub fn correct(&mut self, factors: &[(AssociationId, f64)]) {
        self.corrections = factors.iter().map(|&(id, real)| (id, real - self.standing(id).factor)).collect();
    }

    /// Ends a calculation period: old usage decays, and running jobs are charged up to `now`.
    pub fn close_period(&mut self, period: Seconds, half_life: Seconds, now: Time) {
        let decay = if half_life > 0 { libm::exp2(-(period as f64) / half_life as f64) } else { 1.0 };
        for meter in &mut self.meters {
            meter.usage *= decay;
            meter.read(now);
            meter.counted = meter.usage;
        }
    }

    pub fn rank(&mut self, accounts: &Accounts, layout: &Layout, now: Time) {
        self.meters
            .resize(accounts.associations.len(), Meter { usage: 0.0, counted: 0.0, rate: 0, read_at: now });
        let mut tree = Tree {
            accounts,
            children: &layout.children,
            standings: vec![Standing::default(); self.meters.len()],
        };
        for (index, meter) in self.meters.iter().enumerate() {
            accounts
                .lineage(AssociationId(index))
                .for_each(|id| tree.standings[id.0].raw_usage += meter.counted);
        }
        tree.compare_siblings();
        tree.rank_children(&[Accounts::ROOT], &mut Ranking::new(tree.users()), false);
        for &(id, correction) in self.corrections.iter() {
            tree.standings[id.0].factor = (tree.standings[id.0].factor + correction).clamp(0.0, 1.0);
        }
        self.standings = tree.standings.into();
    }
}

struct Tree<'a> {
    accounts: &'a Accounts,
    children: &'a [Vec<AssociationId>],
    standings: Vec<Standing>,
}

/// Users are ranked from their number down to 1. Those who tie share the higher rank.
struct Ranking {
    users: usize,
    unranked: usize,
    rank: usize,
}

impl Ranking {
    fn new(users: usize) -> Self {
        Self { users, unranked: users, rank: users }
    }
}

impl Tree<'_> {
    fn users(&self) -> usize {
        self.children.iter().flatten().filter(|&&id| self.is_user(id)).count()
    }

    fn is_user(&self, id: AssociationId) -> bool {
        self.accounts.association(id).user.is_some()
    }

    fn compare_siblings(&mut self) {
        let part = |amount: f64, whole: f64| if whole > 0.0 { amount / whole } else { 0.0 };
        let shares = |id: &AssociationId| f64::from(self.accounts.association(*id).shares);
        let Some(root) = self.standings.first_mut() else { return };
        root.effective_usage = 1.0;
        let all_usage = root.raw_usage;
        for (parent, siblings) in self.children.iter().enumerate() {
            let (all_shares, their_usage) =
                (siblings.iter().map(shares).sum(), self.standings[parent].raw_usage);
            for id in siblings {
                let standing = &mut self.standings[id.0];
                standing.normalised_shares = part(shares(id), all_shares);
                standing.normalised_usage = part(standing.raw_usage, all_usage);
                standing.effective_usage = part(standing.raw_usage, their_usage);
                let has_shares = standing.normalised_shares > 0.0;
                standing.level =
                    if has_shares { standing.normalised_shares / standing.effective_usage } else { 0.0 };
            }
        }
    }

    /// Depth first, the highest level first. Accounts that tie are ranked as one, and a user who
    /// ties with an account shares the rank of its first user.
    fn rank_children(&mut self, parents: &[AssociationId], ranking: &mut Ranking, mut ties_with_last: bool) {
        let children = parents.iter().flat_map(|parent| self.children.get(parent.0)).flatten();
        let mut siblings: SmallVec<[(f64, AssociationId); 16]> =
            children.map(|&id| (self.standings[id.0].level, id)).collect();
        siblings.sort_by(|a, b| b.0.total_cmp(&a.0));
        for equals in siblings.chunk_by(|a, b| a.0 == b.0) {
            let mut accounts = SmallVec::<[AssociationId; 4]>::new();
            if !ties_with_last {
                ranking.rank = ranking.unranked;
            }
            for &(_, id) in equals {
                if self.is_user(id) {
                    self.standings[id.0].factor = ranking.rank as f64 / ranking.users as f64;
                    ranking.unranked -= 1;
                } else {
                    accounts.push(id);
                }
            }
            if !accounts.is_empty() {
                self.rank_children(&accounts, ranking, true);
            }
            ties_with_last = false;
        }
    }
}
