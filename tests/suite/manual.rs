//! Holds the manual to the product. Its Rust blocks are the plugin's doctests.

use crate::harness::*;
use std::{fs, path::Path};

fn block<'a>(page: &'a str, fence: &str) -> &'a str {
    let (_, rest) = page.split_once(&format!("```{fence}\n")).unwrap();
    rest.split_once("```").unwrap().0
}

#[test]
fn the_sample_scene_opens_and_its_ball_lands_on_the_ramp() {
    let mut sim = Sim::from_text(block(include_str!("../../docs/scenes.md"), "ron"));
    let ball = sim.spawned().balls[0];
    sim.seconds(1.1);
    assert!(sim.get::<Velocity>(ball).x > 2.5);
}

#[test]
fn the_readme_shows_the_minimal_example() {
    let shown = block(include_str!("../../README.md"), "rust,no_run");
    assert!(include_str!("../../examples/minimal.rs").ends_with(shown));
}

#[test]
fn every_link_between_pages_leads_somewhere() {
    let pages = fs::read_dir("docs").unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.filter(|path| path.extension().is_some_and(|it| it == "md"));
    for page in pages.chain([Path::new("README.md").into()]) {
        let text = fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.starts_with("https:")) {
            let (file, section) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            assert!(target.exists(), "{page:?} links to {link}");
            if !section.is_empty() {
                let target = fs::read_to_string(target).unwrap().to_lowercase().replace(' ', "-");
                assert!(target.contains(&format!("#-{section}\n")), "{page:?} links to {link}");
            }
        }
    }
}

#[test]
fn the_sample_of_joints_opens_and_its_motor_turns_the_plank_to_its_limit() {
    let (_, section) = include_str!("../../docs/scenes.md").split_once("### Joints").unwrap();
    let mut sim = Sim::from_text(block(section, "ron"));
    sim.seconds(3.0);
    assert_within(sim.angle(sim.spawned().blocks[0]).to_degrees(), 75.0, 1e-4);
}
