//! What a link can carry, in the part after its `#`.
//!
//! That is `v=1&scene=NAME`, or `v=1&shot=CODE`. A code is RON, packed by zlib, whose checksum finds
//! damage, and written in URL-safe base64.

use crate::{BALLS, Call, FormatError, Game, Shot, stored::LARGEST};
use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use bevy::math::{Dir2, Vec2};
use miniz_oxide::{deflate::compress_to_vec_zlib, inflate::decompress_to_vec_zlib_with_limit};
use serde::{Deserialize, Serialize};
use std::fmt;

/// The version of links that this release writes, and the newest that it reads.
const VERSION: u32 = 1;

/// The fastest shot that a link may ask for, in metres a second.
const FASTEST: f32 = 16.0;

/// What a link opens. `Display` writes the part after the `#`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Link {
    /// A built-in scene or kind of game, by name.
    Scene(String),
    /// A game, and the shot to play in it.
    Shot(Box<Game>, Shot),
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Packed {
    game: Game,
    direction: (f32, f32),
    speed: f32,
    tip: (f32, f32),
    call: Option<(u8, usize)>,
    push_out: bool,
}

impl Link {
    /// The most bytes in a link. A shot takes under 1,000.
    pub const MAX_BYTES: usize = 4096;

    /// Reads a whole address, or the part after its `#` or `?`. It gives nothing if that names no
    /// scene and no shot. Other keys are ignored, since sites add their own.
    pub fn parse(address: &str) -> Result<Option<Self>, FormatError> {
        if address.len() > Self::MAX_BYTES {
            let most = Self::MAX_BYTES;
            return Err(FormatError(format!("it is longer than the limit of {most} bytes")));
        }
        let pairs = address.trim().split(['#', '?', '&']).filter_map(|pair| pair.split_once('='));
        let value = |key| pairs.clone().rfind(|it| it.0 == key).map(|it| it.1);
        let (shot, scene) = (value("shot"), value("scene"));
        match value("v").filter(|_| shot.or(scene).is_some()) {
            Some(version) if version.parse() != Ok(VERSION) => {
                Err(FormatError::version(version, VERSION))
            }
            _ => shot.map(unpack).or(scene.map(|name| Ok(Self::Scene(name.into())))).transpose(),
        }
    }
}

impl fmt::Display for Link {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Scene(name) => write!(out, "v={VERSION}&scene={name}"),
            Self::Shot(game, shot) => {
                let packed = Packed {
                    game: (**game).clone(),
                    direction: shot.direction.as_vec2().into(),
                    speed: shot.speed,
                    tip: shot.tip.into(),
                    call: shot.call.map(|call| (call.ball, call.pocket)),
                    push_out: shot.push_out,
                };
                let text = ron::to_string(&packed).map_err(|_| fmt::Error)?;
                let code = URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(text.as_bytes(), 9));
                write!(out, "v={VERSION}&shot={code}")
            }
        }
    }
}

fn unpack(code: &str) -> Result<Link, FormatError> {
    let bytes = URL_SAFE_NO_PAD.decode(code).ok();
    let bytes = bytes.and_then(|bytes| decompress_to_vec_zlib_with_limit(&bytes, LARGEST).ok());
    let bytes = bytes.ok_or_else(|| FormatError::damaged("part of it is missing or changed"))?;
    let packed: Packed =
        ron::de::from_bytes(&bytes).map_err(|error| FormatError::damaged(error.code))?;
    packed.game.check().map_err(FormatError::damaged)?;
    let shot = packed.shot().map_err(FormatError::damaged)?;
    Ok(Link::Shot(Box::new(packed.game), shot))
}

impl Packed {
    fn shot(&self) -> Result<Shot, &'static str> {
        let require = |holds: bool, problem| if holds { Ok(()) } else { Err(problem) };
        let (direction, tip) = (Vec2::from(self.direction), Vec2::from(self.tip));
        let call = self.call.map(|(ball, pocket)| Call { ball, pocket });
        let pockets = self.game.table.pockets().len();
        require(self.game.standing.winner.is_none(), "its game is over")?;
        require((direction.length_squared() - 1.0).abs() < 1e-4, "its aim is not a direction")?;
        require(self.speed > 0.0 && self.speed <= FASTEST, "no player has its speed")?;
        require(tip.length() < 1.0, "its tip misses the ball")?;
        require(
            call.is_none_or(|call| usize::from(call.ball) < BALLS && call.pocket < pockets),
            "it calls a ball or a pocket that there is not",
        )?;
        // To normalise it again could change its last bit, and so the whole shot.
        let direction = Dir2::new_unchecked(direction);
        Ok(Shot { direction, speed: self.speed, tip, call, push_out: self.push_out })
    }
}
