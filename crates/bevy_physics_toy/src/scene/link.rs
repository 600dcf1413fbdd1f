//! A scene in a link: `v=1&lab=CODE` after the `#`, where the code is the scene's file, packed.
//!
//! Anyone can write one, so it names no file, and may ask for far less than a file may.

use super::{
    PhysicsScene, SceneError, SceneReader,
    check::{Checked, require},
    format::{Ball, Scene},
    read::{Draft, ron_options},
};
use physics_toy_files::{
    link::{self, Part},
    version_index,
};

const KEY: &str = "lab";
const VERSION: usize = 1;

/// What its errors are said to be in.
const NAME: &str = "the link";

/// In bytes.
const LARGEST_UNPACKED: usize = 1 << 20;

impl PhysicsScene {
    /// The most bytes in a link, with the address of its site.
    pub const MAX_LINK_BYTES: usize = 16 << 10;

    /// The part of a link to this scene that starts with its `#`. It fails for a scene that is past
    /// a link's limits.
    pub fn to_link(&self) -> Result<String, SceneError> {
        /// Left for the site's address.
        const ROOM: usize = 256;
        let too_large = |cause: String| {
            SceneError::of_file("", format!("the scene is too large for a link: {cause}"))
        };
        check(&self.content).map_err(|(_, problem)| too_large(problem))?;
        let text = self.to_text(|content| ron_options().to_string(content))?;
        let pairs = [("v", &*VERSION.to_string()), (KEY, &link::pack(&text))];
        let link = format!("#{}", link::write(&pairs));
        let most = Self::MAX_LINK_BYTES - ROOM;
        if link.len() > most {
            return Err(too_large(format!("it takes {} bytes, of at most {most}", link.len())));
        } else if text.len() > LARGEST_UNPACKED {
            return Err(too_large(format!("its text is over {LARGEST_UNPACKED} bytes")));
        }
        Ok(link)
    }
}

impl SceneReader {
    /// Reads the scene in an address, as that comes out of a message. It gives nothing for an address
    /// that is not a [link to a scene](PhysicsScene::to_link).
    pub fn read_link(&self, address: &str) -> Result<Option<PhysicsScene>, SceneError> {
        let refusal = |problem: String| SceneError::of_file("cannot open the link", problem);
        let most = PhysicsScene::MAX_LINK_BYTES;
        let head = &address[..address.floor_char_boundary(most)];
        let Some(part) = Part::with_any(head, &[KEY]) else { return Ok(None) };
        if address.len() > most {
            return Err(refusal(format!("it is longer than the limit of {most} bytes")));
        }
        version_index(part.version().map_err(refusal)?, VERSION)
            .map_err(|problem| refusal(format!("it {problem}")))?;
        let code = part.value(KEY).unwrap_or_default();
        let text = link::unpack(code, LARGEST_UNPACKED).map_err(refusal)?;
        let read = Draft::parse(NAME.to_owned(), text.as_bytes()).and_then(|draft| {
            check(&draft.content).map_err(|(_, problem)| SceneError::of_file(NAME, problem))?;
            self.finish(draft, |_| Ok(None))
        });
        // Its lines are not to be seen.
        let file = "cannot open the link".to_owned();
        read.map(Some).map_err(|error| SceneError { file, line: None, ..error })
    }
}

/// A few letters can ask for a million balls.
fn check(scene: &Scene) -> Checked {
    require(scene.files().next().is_none(), "", || "a link cannot name a file".to_owned())?;
    let total = |counts: &mut dyn Iterator<Item = usize>| counts.fold(0, usize::saturating_add);
    let bodies = total(&mut scene.balls.iter().map(Ball::count)) + scene.blocks.len();
    let walls = total(&mut scene.shapes.iter().map(|shape| {
        let pieces = shape.terrain.as_ref().map(|terrain| terrain.size.x / terrain.widths.x);
        pieces.map_or_else(|| shape.vertices().count(), |pieces| pieces as usize)
    }));
    let slots = total(&mut scene.effects.iter().map(|effect| effect.cloud.unwrap_or(0) as usize));
    let rate = total(&mut scene.emitters.iter().map(|emitter| emitter.rate.ceil() as usize));
    let labels = scene.show.labels.iter().map(|label| &label.text);
    let texts = labels.chain([&scene.title, &scene.description, &scene.show.hint]);
    let limits = [
        ("balls a second from emitters", rate, 2000),
        (
            "letters in a title or a caption",
            texts.map(|text| text.chars().count()).max().unwrap_or(0),
            500,
        ),
        ("balls and blocks", bodies, 20_000),
        ("joints", scene.joints.len(), 1000),
        ("walls", walls.saturating_add(scene.walls.len()), 20_000),
        ("particles in clouds", slots, 200_000),
        ("particles", scene.max_particles.unwrap_or(0) as usize, 50_000),
        ("ticks in a second", scene.tick_hz.unwrap_or(0.0).ceil() as usize, 2000),
    ];
    limits.into_iter().try_for_each(|(things, count, most)| {
        require(count <= most, "", || format!("a link can have at most {most} {things}"))
    })
}
