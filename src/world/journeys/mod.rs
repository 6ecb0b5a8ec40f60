//! What the guides of the cloud sites have their readers type, from the keyboard to the screen.

mod dgx_cloud;
mod parallelcluster;

use std::rc::Rc;

use expect_test::Expect;

use super::{ScriptSubmission, World};
use crate::advice::{FullCheck, Question};
use crate::sched::JobState;
use crate::sim::Load;
use crate::site::{Site, built_in};

struct Visitor {
    world: World,
}

impl Visitor {
    /// With the switches whose labels hold one of `turned` the other way.
    fn at(site: &str, user: &str, turned: &[&str]) -> Self {
        let files = built_in(site).unwrap();
        let switches = Site::read(&files, &[]).site.about.switches;
        let switches = switches.iter().filter(|switch| turned.iter().any(|word| switch.label.contains(word)));
        let reading = Site::read(&files, &switches.fold(Vec::new(), |lines, switch| switch.toggled(&lines)));
        assert_eq!(reading.findings, []);
        let user = reading.site.accounts.user_named(user).unwrap();
        Self { world: World::new(Rc::new(reading.site), Load::Empty, 1, user) }
    }

    /// Types each line when the terminal is ready for it, and gives what that adds to the screen.
    fn types(&mut self, lines: &str) -> String {
        self.settle();
        let before = self.world.transcript().text().len();
        for line in lines.lines() {
            self.world.type_text(line.trim());
            self.settle();
        }
        self.world.transcript().text()[before..].to_owned()
    }

    #[track_caller]
    fn check(&mut self, lines: &str, expected: Expect) {
        expected.assert_eq(&self.types(lines));
    }

    fn settle(&mut self) {
        let world = &mut self.world;
        while (world.prompt().is_none() || world.next_time() == Some(world.now())) && world.step() {
            world.simulation().controller().sanity_check();
        }
    }

    fn site(&self) -> Rc<Site> {
        self.world.simulation().site().clone()
    }

    fn question(&self, script: &str) -> Question {
        Question {
            script: script.into(),
            file_name: "job.sh".into(),
            options: Vec::new(),
            user: self.world.persona(),
        }
    }

    fn findings(&self, script: &str) -> String {
        let found = FullCheck::start(&self.site(), &self.question(script)).finish();
        let line = |found: &crate::diagnostic::Diagnostic| {
            format!(
                "{:?} {}: {} {}\n",
                found.severity,
                found.code,
                found.message,
                found.help.as_deref().unwrap_or("")
            )
        };
        found.iter().map(line).collect()
    }
}

#[test]
fn every_template_completes_and_draws_no_warning() {
    for (site, user) in [("parallelcluster", "ec2-user"), ("dgx-cloud", "alice")] {
        for template in &Visitor::at(site, user, &[]).site().about.templates {
            let mut visitor = Visitor::at(site, user, &[]);
            let findings = visitor.findings(&template.script);
            assert!(findings.lines().all(|line| line.starts_with("Note")), "{}: {findings}", template.file);
            let text = template.script.clone();
            visitor
                .world
                .submit_script(&ScriptSubmission { text, file_name: "job.sh".into(), ..Default::default() })
                .unwrap();
            let output = visitor.types("sleep 1d; tail *.out");
            let ends: Vec<JobState> =
                visitor.world.simulation().controller().history().map(|job| job.state).collect();
            assert!(
                !ends.is_empty() && ends.iter().all(|&end| end == JobState::Completed),
                "{}: {output}",
                template.file
            );
        }
    }
}
