//! The relief of a whole planet.
//!
//! Everything is drawn on the sphere, so there is no seam, and nothing is stretched at the poles.
//! `plates` lays out continents and plates, `margins` raises what their boundaries make, and `relief`
//! adds the rest, all on one grid whatever the size of the world. `erosion` then cuts valleys on ever
//! finer grids, and `sea_floor` lays the oceans around them.
//!
//! Lengths are in radii, of which 0.01 is 64 km on the Earth, so a seed has one map at every radius.

mod erosion;
mod globe;
mod heightmap;
mod margins;
mod plates;
mod relief;
mod sea_floor;
mod surface;

use super::{Character, Origin, Recipe, Terrain, erosion::finer_grids};
use crate::grid::{Frame, Size};
use globe::Globe;
pub(crate) use heightmap::erode_heights;
use relief::Relief;
use surface::Surface;

/// The columns of the grid on which a planet is planned.
const PLAN_COLUMNS: usize = 512;

/// The land of a new planet, with the sea at 0 m. `advance` hears what share is done.
pub(crate) fn generate(frame: &Frame, recipe: &Recipe, advance: &mut dyn FnMut(f32)) -> Terrain {
    let (size, seed) = (frame.size(), recipe.seed.derive("planet"));
    let character = Character::new(recipe.settings, frame, recipe.seed);
    let radius_km = (frame.radius_m() / 1000.0) as f32;
    let relief =
        Relief::draw(&Globe::with_columns(PLAN_COLUMNS), &character, recipe, radius_km, seed);

    let mut surface = Surface::planned(&relief, seed);
    let finest = Globe::with_columns(size.width().max(2 * size.height()).min(Size::MAX_SIDE));
    let grids = finer_grids(PLAN_COLUMNS, finest.size);
    let work = |grids: &[Size]| {
        grids.iter().map(|size| size.count()).sum::<usize>() + 4 * relief.land.size().count()
    };
    for (done, &grid) in grids.iter().enumerate() {
        advance(work(&grids[..done]) as f32 / work(&grids) as f32);
        surface = surface.refined(grid, &relief, seed.derive("grids").nth(done as u64));
    }
    let elevation_m = surface.finish(frame, &relief, &character, recipe.settings, seed);
    Terrain { frame: frame.clone(), elevation_m, origin: Origin::Generated, geology: None }
}
