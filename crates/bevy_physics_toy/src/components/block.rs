//! The components of a block.

use super::{
    BodyState, Forces, Spin, Surface, Velocity, contact::InSolver, frames::Frame, rest::Stillness,
};
use crate::{
    common::{angles::unit_vector, ranges, serial::Serial},
    state::KeepState,
};
use bevy::{
    ecs::{lifecycle::HookContext, world::DeferredWorld},
    math::DVec2,
    prelude::*,
};
use physics_toy_core::{BlockShape, Convex, Fault};
use std::{f64::consts::TAU, sync::Arc};

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<LastForm>()
        .keep_component::<Block>()
        .keep_component::<Angle>()
        .keep_component::<LockRotation>();
}

/// A flat, solid plate of any shape, which moves and turns as forces say. Its mass is its area, unless it
/// has a [`Mass`](super::Mass).
///
/// Its `Transform` gives its place and its angle, which the game may set at any time. Scale does not
/// change its shape. [`Velocity`] and [`BodyState`] are of its centre of mass, which the shape decides.
///
/// A block with an impossible shape or value gets one warning, and sits out until it is mended.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component)]
#[component(on_insert = take_form)]
#[require(
    Transform, Velocity, Spin, Surface, Forces, BodyState, Angle, Form, Serial, InSolver, Stillness
)]
pub struct Block {
    /// Relative to the entity's `Transform`. Where two overlap, each has its own mass.
    pub parts: Vec<BlockPart>,
}

/// A piece of a [`Block`].
#[derive(Clone, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum BlockPart {
    /// A box.
    Rectangle {
        /// Its middle.
        centre: Vec2,
        /// Its width and height.
        #[reflect(@ranges::POSITIVE)]
        size: Vec2,
        /// Radians that it is turned, anticlockwise.
        angle: f32,
    },
    /// A bar with round ends. With both at one place, it is a disc.
    Capsule {
        /// The centre of one end.
        from: Vec2,
        /// That of the other.
        to: Vec2,
        /// Half its thickness.
        #[reflect(@ranges::POSITIVE)]
        radius: f32,
    },
    /// What some closed loops enclose, convex or not, with at most 1,024 corners in all. A loop within
    /// another is a hole. No loop may cross itself or another.
    Outline(Vec<Vec<Vec2>>),
}

impl Block {
    /// A block of these parts.
    pub fn new(parts: impl IntoIterator<Item = BlockPart>) -> Self {
        Self { parts: parts.into_iter().collect() }
    }

    /// A box of this width and height, centred on the entity.
    pub fn rectangle(size: Vec2) -> Self {
        Self::new([BlockPart::Rectangle { centre: Vec2::ZERO, size, angle: 0.0 }])
    }

    /// A bar with round ends, whose centres these are.
    pub fn capsule(from: Vec2, to: Vec2, radius: f32) -> Self {
        Self::new([BlockPart::Capsule { from, to, radius }])
    }

    /// A polygon with these corners, either way round. It need not be convex.
    pub fn polygon(corners: impl Into<Vec<Vec2>>) -> Self {
        Self::new([BlockPart::Outline(vec![corners.into()])])
    }

    /// Its convex parts, and from those its area, centre of mass and inertia; or what is wrong with it.
    pub fn shape(&self) -> Result<BlockShape, Fault> {
        let mut convex = Vec::new();
        for part in &self.parts {
            match *part {
                BlockPart::Capsule { from, to, radius } => {
                    convex.push(Convex::capsule([from.into(), to.into()], radius.into())?);
                }
                BlockPart::Rectangle { centre, size, angle } => {
                    convex
                        .push(Convex::rectangle(size.into())?.placed(centre.into(), angle.into())?);
                }
                BlockPart::Outline(ref loops) => {
                    let exact = |corners: &Vec<Vec2>| {
                        Vec::from_iter(corners.iter().map(|corner| corner.as_dvec2()))
                    };
                    convex.extend(Convex::split(&Vec::from_iter(loops.iter().map(exact)))?);
                }
            }
            if convex.len() > BlockShape::MOST_CORNERS {
                return Err(Fault::TooManyCorners);
            }
        }
        BlockShape::new(convex)
    }
}

impl BlockPart {
    /// Its edge as closed loops, with round ends in short straight pieces.
    pub fn loops(&self) -> Vec<Vec<Vec2>> {
        /// For each end of a capsule.
        const PIECES: u8 = 16;
        match *self {
            Self::Outline(ref loops) => loops.clone(),
            Self::Rectangle { centre, size, angle } => {
                let heading = unit_vector(angle.into()).as_vec2();
                let signs = [vec2(-1.0, -1.0), vec2(1.0, -1.0), Vec2::ONE, vec2(-1.0, 1.0)];
                vec![signs.map(|sign| centre + heading.rotate(0.5 * size * sign)).into()]
            }
            Self::Capsule { from, to, radius } => {
                let right = (from - to).normalize_or(Vec2::NEG_X).perp() * radius;
                let arc = |(end, start): (Vec2, Vec2)| {
                    let angle = |piece| 0.5 * TAU * f64::from(piece) / f64::from(PIECES);
                    (0..=PIECES)
                        .map(move |piece| end + start.rotate(unit_vector(angle(piece)).as_vec2()))
                };
                vec![[(to, right), (from, -right)].into_iter().flat_map(arc).collect()]
            }
        }
    }
}

/// Keeps a ball or a block from turning, as a character should be. Its [`Spin`] is held at zero.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
pub struct LockRotation;

/// How far a block has turned, in full precision. A ball gets one when it is first joined, so that a
/// joint can hold it by its rim.
#[derive(Component, Clone, Debug, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize), serde(default))]
#[reflect(Component)]
pub struct Angle {
    pub(crate) radians: f64,
    /// The centre of mass that its `BodyState` is of, in its own space.
    pub(crate) centre: DVec2,
    /// Where drawing interpolates from.
    #[reflect(ignore)]
    #[cfg_attr(feature = "serialize", serde(skip))]
    pub(crate) previous: f64,
    /// The rotation as the plugin last left it. Any other value is the game's doing.
    #[reflect(ignore)]
    #[cfg_attr(feature = "serialize", serde(skip))]
    pub(crate) shown: Quat,
    /// Whether that is an interpolated one.
    #[reflect(ignore)]
    #[cfg_attr(feature = "serialize", serde(skip))]
    pub(crate) is_behind: bool,
}

/// A block's `Transform` turns in steps of twice this many radians. Near zero an `f32` is so fine that
/// every block of a still pile would otherwise change, and be propagated, in every tick.
const HALF_TURN_STEP: f64 = 1.0 / (1 << 22) as f64;

impl Default for Angle {
    fn default() -> Self {
        Self {
            radians: 0.0,
            centre: DVec2::ZERO,
            previous: 0.0,
            shown: Quat::NAN,
            is_behind: false,
        }
    }
}

impl Angle {
    /// Anticlockwise, in world space. It counts whole turns too.
    pub fn radians(&self) -> f64 {
        self.radians
    }

    /// Where a point of the body's own space is, if its centre of mass is at `position`.
    pub(crate) fn to_world(&self, position: DVec2, point: DVec2) -> DVec2 {
        position + unit_vector(self.radians).rotate(point - self.centre)
    }

    /// The reverse.
    pub(crate) fn to_local(&self, position: DVec2, point: DVec2) -> DVec2 {
        self.centre + unit_vector(-self.radians).rotate(point - position)
    }

    /// Takes in whatever the game has changed about a block's place or shape, as a jump with no path.
    /// Says whether there was anything.
    #[inline(always)]
    pub(crate) fn adopt(
        &mut self,
        state: &mut BodyState,
        transform: &Transform,
        frame: &Frame,
        form: &Form,
    ) -> bool {
        let centre = form.shape().map_or(self.centre, |shape| shape.centre());
        let is_new = transform.translation.truncate() != state.shown
            || transform.rotation != self.shown
            || centre != self.centre;
        if is_new {
            self.jump(state, transform, frame, centre);
        }
        is_new
    }

    #[inline(never)]
    fn jump(&mut self, state: &mut BodyState, transform: &Transform, frame: &Frame, centre: DVec2) {
        let local = transform.translation.truncate();
        let kept = frame.to_local(self.to_world(state.position, DVec2::ZERO));
        let is_moved = local.cmpne(state.shown) | !kept.is_finite_mask();
        let origin = frame.to_world(DVec2::select(is_moved, local.as_dvec2(), kept));
        if transform.rotation != self.shown {
            let [_, _, z, w] = transform.rotation.to_array();
            let radians = 2.0 * libm::atan2(z.into(), w.into()) + frame.angle();
            // A hinge counts whole turns, so the block takes the shorter way.
            let turns = ((self.radians - radians) / TAU).round();
            self.radians = radians + if turns.is_finite() { turns * TAU } else { 0.0 };
        }
        self.centre = centre;
        self.previous = self.radians;
        self.shown = transform.rotation;
        state.position = origin + unit_vector(self.radians).rotate(centre);
        state.previous = state.position;
        state.shown = local;
    }

    /// The translation and the rotation of a block that is this share of a tick behind.
    #[inline(always)]
    pub(crate) fn pose(&self, state: &BodyState, frame: &Frame, behind: f64) -> (Vec2, Quat) {
        let radians = self.radians + (self.previous - self.radians) * behind;
        let mut origin = state.position + (state.previous - state.position) * behind;
        if self.centre != DVec2::ZERO {
            origin -= unit_vector(radians).rotate(self.centre);
        }
        let mut half = 0.5 * (radians - frame.angle());
        if half.abs() > TAU {
            half %= TAU;
        }
        let (sin, cos) =
            libm::sincosf((half / HALF_TURN_STEP) as i32 as f32 * HALF_TURN_STEP as f32);
        (frame.to_local(origin).as_vec2(), Quat::from_xyzw(0.0, 0.0, sin, cos))
    }
}

/// The solver's shape of a [`Block`], which is slow to work out.
#[derive(Component, Clone, Default)]
pub(crate) struct Form(Option<Arc<(Block, Result<Arc<BlockShape>, Fault>)>>);

/// Blocks that are spawned alike, one after another, share one shape.
#[derive(Resource, Default)]
pub(crate) struct LastForm(Form);

impl Form {
    #[inline(always)]
    pub fn shape(&self) -> Result<&Arc<BlockShape>, Fault> {
        self.0.as_ref().ok_or(Fault::Flat)?.1.as_ref().map_err(|&fault| fault)
    }

    pub fn is_of(&self, block: &Block) -> bool {
        self.0.as_ref().is_some_and(|form| form.0 == *block)
    }

    pub fn of(block: &Block, last: &mut LastForm) -> Self {
        if !last.0.is_of(block) {
            last.0 = Self(Some(Arc::new((block.clone(), block.shape().map(Arc::new)))));
        }
        last.0.clone()
    }
}

/// Makes a new block's state true at once.
fn take_form(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let parts =
        world.entity(entity).get_components::<(&Block, &Form, &Transform, &Velocity, &Spin)>();
    let Ok((block, form, &transform, &velocity, &spin)) = parts else { return };
    let (block, mut form) = (block.clone(), form.clone());
    if !form.is_of(&block) {
        let mut spare = LastForm::default();
        let last = world.get_resource_mut::<LastForm>().map_or(&mut spare, Mut::into_inner);
        form = Form::of(&block, last);
    }
    let frame = Frame::of(&world, entity).unwrap_or_default();
    let mut entity = world.entity_mut(entity);
    let Ok((mut own_form, mut state, mut angle)) =
        entity.get_components_mut::<(&mut Form, &mut BodyState, &mut Angle)>()
    else {
        return;
    };
    state.adopt_motion(&velocity, &spin);
    // It stays marked as never shown, since the game may yet give it a parent.
    if state.shown.is_nan() {
        angle.adopt(&mut state, &transform, &frame, &form);
        state.shown = Vec2::NAN;
        angle.shown = Quat::NAN;
    }
    *own_form = form;
}
