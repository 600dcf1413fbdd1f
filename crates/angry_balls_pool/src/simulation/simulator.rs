//! Plays shots ahead in a forecast.

use super::{Event, Pieces, PoolPlugin, Record, Recorder, Sighting};
use crate::table::{BALLS, CUE_BALL, Layout, Shot, Table};
use bevy::{math::DVec2, prelude::*};
use bevy_physics_toy::prelude::*;

/// Plays any shot from any layout to the same bits as the real table would.
#[derive(Clone)]
pub struct Simulator {
    forecast: Forecast,
    pub(crate) pieces: Pieces,
    /// Where each numbered ball is among the forecast's.
    indices: [Option<usize>; BALLS],
    /// Whether no gravity pulls along the table.
    pub(crate) is_level: bool,
}

impl Simulator {
    /// A copy of a table as it is in a world, with whatever the inspector has done to it.
    pub fn of(world: &mut World, pieces: Pieces) -> Option<Self> {
        let forecast = Forecast::of(world)?;
        let indices = pieces
            .balls
            .map(|entity| forecast.balls().iter().position(|ball| ball.entity == entity));
        let is_level =
            world.get_resource::<Gravity>().is_none_or(|gravity| gravity.0 == Vec2::ZERO);
        Some(Self { forecast, pieces, indices, is_level })
    }

    /// A table as it comes.
    pub fn standard(table: Table) -> Self {
        let mut app = App::new();
        app.add_plugins((PhysicsToyPlugin::default(), PoolPlugin));
        let pieces = Pieces::spawn(app.world_mut(), table);
        Self::of(app.world_mut(), pieces).expect("the app has the plugin and a tick rate")
    }

    /// The behaviours that it cannot allow for.
    pub fn left_out(&self) -> &[BehaviourId] {
        self.forecast.left_out()
    }

    /// Plays a shot from rest to its end.
    pub fn play(&self, layout: &Layout, shot: &Shot) -> Record {
        self.watch(layout, shot, |_, _, _| true)
    }

    /// Plays a shot for as long as `goes_on` says so. After each tick, that gets the forecast, the
    /// balls by number, and the events so far.
    pub fn watch(
        &self,
        layout: &Layout,
        shot: &Shot,
        mut goes_on: impl FnMut(&Forecast, &[Option<Sighting>; BALLS], &[Event]) -> bool,
    ) -> Record {
        let mut forecast = self.forecast.clone();
        for ((number, entity), centre) in (0..).zip(self.pieces.balls).zip(layout.0) {
            if let Some(ball) = forecast.ball_mut(entity) {
                ball.position = centre.unwrap_or_default();
                ball.parked = centre.is_none();
                ball.velocity = DVec2::ZERO;
                ball.spin = 0.0;
                ball.roll = Some(DVec2::ZERO);
                ball.stroke = (number == CUE_BALL).then(|| shot.stroke());
            }
        }
        let mut recorder = Recorder::new(self.pieces, *layout);
        let mut balls = [None; BALLS];
        loop {
            forecast.step();
            for (seen, index) in balls.iter_mut().zip(&self.indices) {
                *seen = index.map(|index| &forecast.balls()[index]).map(|ball| Sighting {
                    centre: ball.position,
                    velocity: ball.velocity,
                    roll: ball.roll.unwrap_or_default(),
                    parked: ball.parked,
                });
            }
            let hits = forecast.hits().map(|hit| [hit.body, hit.other]);
            let is_over = recorder.tick(
                hits.chain(
                    forecast.contacts_started().map(|contact| [contact.body, contact.other]),
                ),
                &balls,
            );
            if !goes_on(&forecast, &balls, recorder.events()) || is_over {
                return recorder.finish(&balls);
            }
        }
    }

    /// The first ball that a shot hits, and that ball just afterwards.
    pub fn first_hit(&self, layout: &Layout, shot: &Shot) -> Option<(u8, Sighting)> {
        let mut found = None;
        self.watch(layout, shot, |_, balls, events| {
            let hit = events
                .iter()
                .find_map(|event| if let Event::Hit(ball) = *event { Some(ball) } else { None });
            found = hit.and_then(|ball| Some((ball, balls[usize::from(ball)]?)));
            hit.is_none()
        });
        found
    }
}
