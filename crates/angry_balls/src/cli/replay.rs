//! `replay`: plays a link's shot with no window.

use super::options::ReplayOptions;
use crate::{common::Failure, game::links};
use angry_balls_pool::{Decision, Link, Move};
use serde_json::json;

pub fn run(options: &ReplayOptions) -> Result<String, Failure> {
    let Some(Link::Shot(shared)) = links::read(&options.link)? else {
        return Err("the link carries no shot: it has no `shot=`".into());
    };
    let mut game = shared.game.clone();
    let step = Move::Play(Decision::Shoot { cue_ball: game.cue_ball(), shot: shared.shot });
    let ruling = game.play(step)?.ok_or("the link carries no shot")?.ruling;
    let caution = shared.caution(Some(&game.layout));
    let hash = format!("{:016x}", game.layout.checksum());
    if options.json {
        let outcome = json!({
            "hash": hash,
            "potted": ruling.potted,
            "balls": game.layout,
            "before": shared.game.layout,
            "caution": caution,
        });
        return Ok(format!("{outcome}\n"));
    }
    let rows =
        game.layout.iter().map(|(ball, at)| format!("{ball:>4} {:>9.4} {:>9.4}\n", at.x, at.y));
    Ok(format!(
        "hash    {hash}\npotted  {:?}\n{}\nball {:>9} {:>9}\n{}",
        ruling.potted,
        caution.map(|caution| format!("note    {caution}\n")).unwrap_or_default(),
        "x",
        "y",
        rows.collect::<String>()
    ))
}
