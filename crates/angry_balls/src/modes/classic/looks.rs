//! Draws the table, with only the rails that the world has.

use super::{Table, TableSystems, felt};
use crate::{
    modes::Mode,
    shell::{stage::Stage, theme},
};
use bevy::prelude::*;

/// Left, right, bottom and top, as in [`Table::rails`].
const OUTWARD: [Vec2; 4] = [Vec2::NEG_X, Vec2::X, Vec2::NEG_Y, Vec2::Y];

pub fn plugin(app: &mut App) {
    app.add_systems(Update, draw_table.after(TableSystems).run_if(in_state(Mode::Classic)));
}

fn draw_table(
    mut commands: Commands,
    table: Res<Table>,
    mut stage: ResMut<Stage>,
    pictures: Query<Entity, With<felt::Picture>>,
    mut drawn: Local<Option<(Rect, [bool; 4])>>,
) {
    let wanted = (table.bed, table.rails);
    if drawn.replace(wanted) == Some(wanted) && !pictures.is_empty() {
        return;
    }
    pictures.iter().for_each(|picture| commands.entity(picture).despawn());
    stage.view = table.view();

    let bed = table.bed.half_size() / table.radius;
    let whole = [felt::wood(bed), felt::cushions(bed), felt::felt(bed), felt::markings(bed)];
    let missing = OUTWARD.into_iter().zip(table.rails).filter(|&(_, is_there)| !is_there);
    let gaps = missing.map(|(outward, _)| {
        let outer = bed + felt::RAIL_WIDTH + 0.1;
        let along = outward.perp() * outer;
        let corners = vec![
            outward * bed - along,
            outward * outer - along,
            outward * outer + along,
            outward * bed + along,
        ];
        felt::polygon(corners, theme::BACKDROP)
    });
    let shapes = whole.into_iter().flatten().chain(gaps);
    felt::spawn(&mut commands, Mode::Classic, shapes, table.bed.center(), table.radius);
}
