//! What each user, group and folder has on one volume, and how much they may have.

use std::rc::Rc;

use rpds::RedBlackTreeMap;

use super::{FileError, FileId, Result};

const WEEK: i64 = 7 * 24 * 3600;

/// Whom files count against.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Holder {
    /// Its hard limit is the volume's size.
    Everyone,
    Folder(FileId),
    User(Rc<str>),
    Group(Rc<str>),
}

/// 0 is no limit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limit {
    pub soft: u64,
    pub hard: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    pub bytes: Limit,
    pub files: Limit,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Meter {
    pub used: u64,
    pub limit: Limit,
    /// While use is over the soft limit: when that becomes a hard one.
    pub grace_ends: Option<i64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Quota {
    pub bytes: Meter,
    pub files: Meter,
    /// Its limits were set for this holder, and are not the volume's defaults.
    pub is_own: bool,
}

/// Bytes and files.
pub(super) type Amount = [u64; 2];

/// A mounted file system.
#[derive(Clone, Debug)]
pub struct Volume {
    /// For those who have no limits of their own.
    pub user_limits: Limits,
    pub group_limits: Limits,
    /// How long the soft limit on bytes, and that on files, may be passed.
    pub grace: [i64; 2],
    /// Grows whenever a file is made here or moved.
    pub arrivals: u64,
    ledger: RedBlackTreeMap<Holder, Quota>,
}

impl Volume {
    pub(super) fn new(size: u64) -> Self {
        let (user_limits, group_limits, ledger) = Default::default();
        let mut volume = Self { user_limits, group_limits, grace: [WEEK; 2], arrivals: 0, ledger };
        let limits = Limits { bytes: Limit { soft: 0, hard: size.max(1) }, ..Limits::default() };
        volume.set_limits(Holder::Everyone, Some(limits), 0);
        volume
    }

    pub fn quota(&self, holder: &Holder) -> Quota {
        let mut quota = self.ledger.get(holder).copied().unwrap_or_default();
        if !quota.is_own {
            let limits = match holder {
                Holder::User(_) => self.user_limits,
                Holder::Group(_) => self.group_limits,
                _ => Limits::default(),
            };
            (quota.bytes.limit, quota.files.limit) = (limits.bytes, limits.files);
        }
        quota
    }

    /// `None` returns the holder to the volume's defaults.
    pub fn set_limits(&mut self, holder: Holder, limits: Option<Limits>, now: i64) {
        let mut quota = Quota { is_own: limits.is_some(), ..self.quota(&holder) };
        limits.inspect(|limits| (quota.bytes.limit, quota.files.limit) = (limits.bytes, limits.files));
        self.ledger.insert_mut(holder.clone(), quota);
        self.change(holder, [0; 2], [0; 2], now);
    }

    /// Whether the holder may give up `old` and take `new`.
    pub(super) fn allows(&self, holder: &Holder, old: Amount, new: Amount, now: i64) -> Result<()> {
        let quota = self.quota(holder);
        let fits = |meter: Meter, part: usize| meter.takes(new[part].saturating_sub(old[part]), now);
        match holder {
            _ if fits(quota.bytes, 0) && fits(quota.files, 1) => Ok(()),
            Holder::Everyone => Err(FileError::NoSpace),
            _ => Err(FileError::QuotaExceeded),
        }
    }

    pub(super) fn change(&mut self, holder: Holder, old: Amount, new: Amount, now: i64) {
        let mut quota = self.quota(&holder);
        for (part, meter) in [&mut quota.bytes, &mut quota.files].into_iter().enumerate() {
            meter.used = meter.used.saturating_sub(old[part]).saturating_add(new[part]);
            let is_over = meter.limit.soft > 0 && meter.used > meter.limit.soft;
            meter.grace_ends =
                is_over.then(|| meter.grace_ends.unwrap_or(now.saturating_add(self.grace[part])));
        }
        self.ledger.insert_mut(holder, quota);
    }
}

impl Quota {
    pub fn limits(&self) -> Limits {
        Limits { bytes: self.bytes.limit, files: self.files.limit }
    }
}

impl Meter {
    /// The limit that use is measured against: the lower of those that are set.
    pub fn allowance(&self) -> Option<u64> {
        [self.limit.soft, self.limit.hard].into_iter().filter(|&limit| limit > 0).min()
    }

    /// Whether it is past the soft limit, or at the hard one.
    pub fn is_over(&self) -> bool {
        self.grace_ends.is_some() || self.limit.hard > 0 && self.used >= self.limit.hard
    }

    fn takes(&self, more: u64, now: i64) -> bool {
        let is_within = self.limit.hard == 0 || self.used.saturating_add(more) <= self.limit.hard;
        more == 0 || is_within && self.grace_ends.is_none_or(|end| now < end)
    }
}
