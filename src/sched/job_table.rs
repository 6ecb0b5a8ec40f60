//! Jobs by id.

use std::ops::Index;
use std::rc::Rc;

use super::{Job, JobId};

const PAGE: u32 = 32;

type Page = [Option<Rc<Job>>; PAGE as usize];

/// Neighbouring ids share a page. So a search of a long queue stays in the processor's cache, and copies share
/// the pages that they do not change.
#[derive(Clone, Default)]
pub(super) struct JobTable {
    /// By number. None is empty.
    pages: Vec<(u32, Rc<Page>)>,
    len: usize,
}

impl JobTable {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn get(&self, id: JobId) -> Option<&Rc<Job>> {
        self.pages[self.page_of(id).ok()?].1[slot_of(id)].as_ref()
    }

    pub fn get_mut(&mut self, id: JobId) -> Option<&mut Job> {
        let page = self.page_of(id).ok()?;
        Rc::make_mut(&mut self.pages[page].1)[slot_of(id)].as_mut().map(Rc::make_mut)
    }

    pub fn insert(&mut self, job: Rc<Job>) {
        let id = job.id;
        let page = self.page_of(id).unwrap_or_else(|place| {
            self.pages.insert(place, (id.0 / PAGE, Rc::default()));
            place
        });
        let old = Rc::make_mut(&mut self.pages[page].1)[slot_of(id)].replace(job);
        self.len += usize::from(old.is_none());
    }

    pub fn remove(&mut self, id: JobId) -> Option<Rc<Job>> {
        let page = self.page_of(id).ok()?;
        let slots = Rc::make_mut(&mut self.pages[page].1);
        let job = slots[slot_of(id)].take()?;
        if slots.iter().all(Option::is_none) {
            self.pages.remove(page);
        }
        self.len -= 1;
        Some(job)
    }

    /// In order of id.
    pub fn values(&self) -> impl Iterator<Item = &Rc<Job>> {
        self.pages.iter().flat_map(|(_, page)| page.iter().flatten())
    }

    /// Where it is, or else where it would go.
    fn page_of(&self, id: JobId) -> Result<usize, usize> {
        self.pages.binary_search_by_key(&(id.0 / PAGE), |&(number, _)| number)
    }
}

impl Index<JobId> for JobTable {
    type Output = Rc<Job>;

    fn index(&self, id: JobId) -> &Rc<Job> {
        self.get(id).expect("the caller knows that the job is there")
    }
}

fn slot_of(id: JobId) -> usize {
    (id.0 % PAGE) as usize
}

#[test]
fn a_copy_keeps_its_jobs_as_the_original_changes() {
    let mut controller = super::Controller::for_site(crate::site::Site::aisurrey());
    let model = controller.sbatch("alice", "-H").unwrap();
    let mut table = JobTable::default();
    for id in [64, 1, u32::MAX, 31, 32, 63, 31] {
        table.insert(Job { id: JobId(id), ..Job::clone(&controller.active[model]) }.into());
    }
    let copy = table.clone();
    assert_eq!([64, 64, 33].map(|id| table.remove(JobId(id)).is_some()), [true, false, false]);
    table.get_mut(JobId(32)).unwrap().restarts = 1;

    let ids = |jobs: &mut dyn Iterator<Item = &Rc<Job>>| jobs.map(|job| job.id.0).collect::<Vec<_>>();
    assert_eq!((table.len(), ids(&mut table.values())), (5, vec![1, 31, 32, 63, u32::MAX]));
    assert_eq!((copy.len(), ids(&mut copy.values())), (6, vec![1, 31, 32, 63, 64, u32::MAX]));
    assert_eq!([&table, &copy].map(|table| table[JobId(32)].restarts), [1, 0]);
}
