//! Drawing a village, a town and a city as they look from the road.

use super::sketch::{Sketch, at};
use crate::{
    grid::Point,
    render::{
        drawing::{Ink, Mark},
        world::theme::Theme,
    },
    seed::Seed,
    world::TownSize,
};

/// A house or a tower, in pens.
#[derive(Clone, Copy)]
struct Building {
    /// Its middle, from that of the settlement.
    x: f32,
    half_width: f32,
    /// The height of its walls, and that of its roof. A wall has no roof.
    wall: f32,
    roof: f32,
}

const fn building(x: f32, half_width: f32, wall: f32, roof: f32) -> Building {
    Building { x, half_width, wall, roof }
}

/// From the back to the front.
const VILLAGE: [Building; 1] = [building(0.0, 2.3, 2.9, 2.9)];
const TOWN: [Building; 3] =
    [building(0.0, 1.6, 6.4, 4.2), building(-3.3, 2.0, 3.0, 2.6), building(3.3, 2.0, 3.4, 2.6)];
const CITY: [Building; 4] = [
    building(0.0, 2.3, 9.0, 5.0),
    building(0.0, 5.0, 4.4, 0.0),
    building(-5.8, 1.7, 6.2, 3.8),
    building(5.8, 1.7, 6.2, 3.8),
];
/// How far a roof overhangs its walls, and the width of the lines, in pens.
const EAVES: f32 = 0.6;
const LINE: f32 = 0.75;

/// The buildings of a settlement, around its place.
pub fn draw(size: TownSize, place: Point, pen_px: f32, theme: &Theme) -> Vec<Mark> {
    let buildings: &[Building] = match size {
        TownSize::Hamlet | TownSize::Village => &VILLAGE,
        TownSize::Town => &TOWN,
        TownSize::City => &CITY,
    };
    let foot = place + Point::new(0.0, 0.4 * (buildings[0].wall + buildings[0].roof) * pen_px);
    let mut sketch = Sketch::new(foot, Point::new(pen_px, pen_px), pen_px, Seed(0), theme.ink);
    for &Building { x, half_width, wall, roof } in buildings {
        let (left, right) = (x - half_width, x + half_width);
        let walls = [at(left, 0.0), at(left, wall), at(right, wall), at(right, 0.0), at(left, 0.0)];
        sketch.wash(walls, Ink::solid(theme.sun.colour));
        sketch.stroke(&walls, &[LINE]);
        if roof > 0.0 {
            let eaves = at(left - EAVES, wall);
            let gable = [eaves, at(x, wall + roof), at(right + EAVES, wall), eaves];
            sketch.wash(gable, Ink::solid(theme.road_ink.towards(theme.paper, 0.15)));
            sketch.stroke(&gable, &[0.8 * LINE]);
            sketch.stroke(&[at(x, wall - 1.3), at(x, wall - 2.0)], &[0.9]);
        } else {
            sketch.stroke(&[at(x, 0.9), at(x, 1.8)], &[2.2]);
        }
        sketch.dry();
    }
    sketch.finish()
}
