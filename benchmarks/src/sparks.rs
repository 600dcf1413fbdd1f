//! Times the `million-sparks` scene in the program itself, as `cargo run` builds it.

use crate::{
    engines::{ENGINES, Tuning},
    scenes::{Kind, Scene},
    timing::{median, medians},
};
use std::{
    io,
    process::{Command, Stdio},
};

const MANIFEST: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../Cargo.toml");

pub fn compare(passes: usize) -> io::Result<()> {
    let gas = Scene::new(Kind::Gas, 10_000);
    let mut times: [Vec<f64>; 3] = Default::default();
    for _ in 0..passes {
        times[0].push(tick_time("2")?);
        times[1].push(tick_time("1")?);
        times[2].push(
            medians(&gas, 1, || vec![Box::new(ENGINES[2].start(&gas, Tuning::DEFAULT))]).0[0],
        );
    }
    let times = times.map(median);
    println!("| | ms a tick | Time ÷ the first |\n|---|--:|--:|");
    for (name, time) in ["Two threads", "One thread", "Rapier's Gas 10000"].into_iter().zip(times) {
        println!("| {name} | {time:.2} | {:.2} |", time / times[0]);
    }
    Ok(())
}

/// The mean milliseconds a tick of the scene's first twelve seconds.
fn tick_time(threads: &str) -> io::Result<f64> {
    let output = Command::new(env!("CARGO"))
        .args(["run", "--quiet", "--manifest-path", MANIFEST, "--"])
        .args(["sim", "million-sparks", "--seconds", "12", "--json", "--threads", threads])
        .stderr(Stdio::inherit())
        .output()?;
    let summary: serde_json::Value = serde_json::from_slice(&output.stdout)?;
    summary["ms_per_tick"].as_f64().ok_or_else(|| io::Error::other("sim gave no ms_per_tick"))
}
