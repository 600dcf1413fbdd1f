//! Games and moves inside other records: a server's rooms and messages, and the links of a game by
//! correspondence. Those are stored, so no name or check here may change.

use super::{v1::require, v3::check_stroke};
use crate::{
    rules::{Choice, Decision, Game, Move},
    table::{Call, Shot},
};
use bevy::math::{DVec2, Dir2};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Move", deny_unknown_fields)]
enum StoredMove {
    Shoot {
        ball: u8,
        from: (f64, f64),
        direction: (f32, f32),
        speed: f32,
        tip: (f32, f32),
        elevation: f32,
        /// A ball and a pocket.
        call: Option<(u8, usize)>,
        push_out: bool,
        safety: bool,
    },
    Choose(Choice),
    Overrun,
    NextGame(u64),
}

impl From<Move> for StoredMove {
    fn from(step: Move) -> Self {
        match step {
            Move::Play(Decision::Shoot { cue_ball, shot }) => {
                let Shot { ball, direction, speed, tip, elevation, call, push_out, safety } = shot;
                Self::Shoot {
                    ball,
                    from: cue_ball.into(),
                    direction: direction.as_vec2().into(),
                    speed,
                    tip: tip.into(),
                    elevation,
                    call: call.map(|call| (call.ball, call.pocket)),
                    push_out,
                    safety,
                }
            }
            Move::Play(Decision::Choose(choice)) => Self::Choose(choice),
            Move::Overrun => Self::Overrun,
            Move::NextGame(seed) => Self::NextGame(seed),
        }
    }
}

impl TryFrom<StoredMove> for Move {
    type Error = String;

    fn try_from(stored: StoredMove) -> Result<Self, String> {
        Ok(match stored {
            StoredMove::Shoot {
                ball,
                from,
                direction,
                speed,
                tip,
                elevation,
                call,
                push_out,
                safety,
            } => {
                check_stroke(direction, speed, tip, elevation)?;
                let cue_ball = DVec2::from(from);
                require(cue_ball.is_finite(), "its cue ball is nowhere")?;
                let shot = Shot {
                    ball,
                    // To normalise it again could change its last bit, and so the whole shot.
                    direction: Dir2::new_unchecked(direction.into()),
                    speed,
                    tip: tip.into(),
                    elevation,
                    call: call.map(|(ball, pocket)| Call { ball, pocket }),
                    push_out,
                    safety,
                };
                Self::Play(Decision::Shoot { cue_ball, shot })
            }
            StoredMove::Choose(choice) => Self::Play(Decision::Choose(choice)),
            StoredMove::Overrun => Self::Overrun,
            StoredMove::NextGame(seed) => Self::NextGame(seed),
        })
    }
}

impl Serialize for Move {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        StoredMove::from(*self).serialize(out)
    }
}

impl<'de> Deserialize<'de> for Move {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        StoredMove::deserialize(input)?.try_into().map_err(de::Error::custom)
    }
}

impl Serialize for Decision {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        Move::Play(*self).serialize(out)
    }
}

impl<'de> Deserialize<'de> for Decision {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        match Move::deserialize(input)? {
            Move::Play(decision) => Ok(decision),
            _ => Err(de::Error::custom("only the referee makes that move")),
        }
    }
}

/// It is the text of a saved game, which has its own version.
impl Serialize for Game {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let text = self.to_ron().map_err(ser::Error::custom)?;
        out.serialize_str(&String::from_iter(text.lines().map(str::trim)))
    }
}

impl<'de> Deserialize<'de> for Game {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Self::from_ron(&String::deserialize(input)?).map_err(de::Error::custom)
    }
}
