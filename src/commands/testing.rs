//! A terminal for tests, whose clock moves only while a command waits.

use std::rc::Rc;

use crate::sim::Load;
use crate::site::{Site, SiteFiles};
use crate::world::{TranscriptEntry, World};

pub struct Console(pub World);

impl Console {
    pub fn on(site: Site) -> Self {
        let user = site.accounts.user_named("alice").unwrap();
        Self(World::new(Rc::new(site), Load::Empty, 1, user))
    }

    /// A site of one node, with this `site.toml`.
    pub fn with(about: &str) -> Self {
        let (conf, about) =
            ("NodeName=n1 CPUs=4\nPartitionName=p Nodes=n1 Default=YES", format!("format = 1\n{about}"));
        let reading = Site::read(&SiteFiles::new(&[("slurm.conf", conf), ("site.toml", &about)]), &[]);
        assert_eq!(reading.findings, []);
        Self::on(reading.site)
    }

    /// What the lines print, up to the next prompt.
    pub fn run(&mut self, lines: &str) -> String {
        let world = &mut self.0;
        let first = world.transcript().entries_from(0).last().map_or(0, |(number, _)| number + 1);
        world.type_text(lines);
        while (world.prompt().is_none() || world.next_time() == Some(world.now())) && world.step() {}
        let printed = world.transcript().entries_from(first).filter_map(|(_, entry)| match entry {
            TranscriptEntry::Output(text) => Some(text.to_string()),
            _ => None,
        });
        printed.collect()
    }
}
