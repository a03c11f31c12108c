//! The plan of a planet: where its land is, and how high that would be without rivers.

use super::{
    globe::Globe,
    margins::{Landforms, placed_range},
    plates::Plates,
    sea_floor,
};
use crate::{
    grid::{Raster, noise::Spectrum},
    hydro::{Boundary, Land},
    seed::Seed,
    terrain::{
        Character, Paint, Recipe, Sketch,
        curves::{Linear, Ramp},
    },
};

/// Noise that gives the continents their gulfs and peninsulas, and how far it moves a coast. By how
/// active a coast is, the share of that.
const GULF_NOISE: Spectrum = Spectrum::new(3.0, 3, 0.68);
const GULFS: f32 = 0.115;
const PASSIVE: Linear = Linear(1.0, -0.85);
/// Finer noise, and how far it moves a ragged coast.
const COVE_NOISE: Spectrum = Spectrum::new(17.0, 2, 0.6);
const COVES: f32 = 0.046;
/// By this noise, how ragged a coast is. By the sine of the latitude, how far ice has scoured the land,
/// which makes it ragged too.
const RAGGED_NOISE: Spectrum = Spectrum::new(2.4, 2, 0.5);
const RAGGED: Ramp = Ramp(-0.35, 0.55);
const LEAST_RAGGED: f32 = 0.22;
const SCOURED: Ramp = Ramp(0.62, 0.9);
/// However far inland or offshore a place is, the noise finds it at most about this far.
const HEARTLAND: f32 = 0.2;
/// By its strength, how far a range or an island raises land out of the sea.
const RANGE_LAND: Linear = Linear(-0.05, 0.13);
const ISLAND_LAND: Linear = Linear(-0.034, 0.036);
/// A painting is blurred by so many rounds, and its coast is moved by this share of the coves.
const PAINT_BLUR: usize = 2;
const PAINTED_COVES: f32 = 0.5;

/// By the distance from the sea, how far the plains have risen, and by noise their height in metres.
const INTERIOR: Ramp = Ramp(-0.07, 0.3);
const PLAIN_NOISE: Spectrum = Spectrum::new(2.6, 3, 0.5);
const PLAINS_M: Linear = Linear(250.0, 300.0);
const COASTAL_PLAIN_M: f32 = 25.0;
/// Tablelands stand where this noise, with the amount of plateaus, is high. By the distance from the
/// sea, they rise in an escarpment.
const TABLELAND_NOISE: Spectrum = Spectrum::new(2.3, 4, 0.52);
const TABLELAND: Ramp = Ramp(0.5, 0.85);
const ESCARPMENT: Ramp = Ramp(0.0, 0.05);
/// Hills stand where this noise, with their amount, is high.
const HILL_NOISE: Spectrum = Spectrum::new(6.5, 3, 0.6);
const HILLS: Ramp = Ramp(0.45, 1.25);
/// Ranges have crests where this noise is near 0, and by that the share of their height.
const CREST_NOISE: Spectrum = Spectrum::new(13.0, 2, 0.55);
const CRESTS: Linear = Linear(1.0, -0.75);
/// By the strength of a plateau, how far it has reached its level top.
const PLATEAU: Ramp = Ramp(0.0, 0.85);
/// A rift's floor sinks by this share of the height around it.
const RIFT_SINKING: f32 = 0.6;

/// For each landform, its height on a planet whose peak is [`PEAK_M`], and the height of its finer
/// relief as a share of that.
const PEAK_M: f32 = 7500.0;
const PLAIN_ROUGHNESS: f32 = 0.3;
const TABLELAND_M: [f32; 2] = [750.0, 0.13];
const HILLS_M: [f32; 2] = [520.0, 0.5];
const OLD_RANGE_M: [f32; 2] = [1350.0, 0.42];
const RANGE_M: [f32; 2] = [3900.0, 0.36];
const PLATEAU_M: [f32; 2] = [3300.0, 0.07];
const ISLAND_M: [f32; 2] = [1300.0, 0.45];

/// Lakes lie where noise is high: along rifts, on scoured land, and in a few great basins. By the
/// amount of lakes, what is added to that noise.
const RIFT_LAKES: Ramp = Ramp(-0.1, 0.25);
const SCOURED_LAKES: Ramp = Ramp(0.35, 0.7);
const BASIN_NOISE: Spectrum = Spectrum::new(8.0, 3, 0.55);
const BASIN_LAKES: Ramp = Ramp(0.55, 0.9);
const MORE_LAKES: Linear = Linear(-0.25, 0.5);
/// By the distance from the sea, how far a lake is safe from becoming a bay.
const LAKELAND: Ramp = Ramp(0.012, 0.04);

/// The fields from which a planet is eroded.
pub(super) struct Relief {
    /// About the distance from the coast, which is negative at sea.
    pub land: Raster<f32>,
    /// How much detail finer grids add to the coast, from 0 to 1.
    pub ragged: Raster<f32>,
    /// The mean height of the land.
    pub height_m: Raster<f32>,
    /// The height of the bumps in it that are a few cells long.
    pub roughness_m: Raster<f32>,
    /// How far the land sags into a lake, from 0 to 1.
    pub lakes: Raster<f32>,
    /// The depth of the sea.
    pub depth_m: Raster<f32>,
    /// Where each placed range is, from 0 to 1, and the height of its summit.
    pub summits: Vec<(Raster<f32>, f32)>,
}

impl Relief {
    pub fn draw(
        globe: &Globe,
        character: &Character,
        recipe: &Recipe,
        radius_km: f32,
        seed: Seed,
    ) -> Self {
        let (mut plates, mut forms) =
            (Plates::draw(globe, character, seed), Landforms::none(globe));
        if let Some(sketch) = recipe.sketch {
            plates.is_continental =
                painted(globe, sketch, Paint::Lowland).map(|share| share >= 0.5);
        }
        let painting = recipe.sketch.filter(|sketch| Paint::shows_relief(sketch));
        forms.add_margins(globe, &plates, character, seed);
        if let Some(painting) = painting {
            let [old_ranges, ranges] =
                [Paint::Hills, Paint::Mountains].map(|it| painted(globe, painting, it));
            forms = Landforms {
                old_ranges,
                ranges,
                is_ridge: forms.is_ridge,
                ..Landforms::none(globe)
            };
        }
        let mut ragged = globe.noise(RAGGED_NOISE, seed.derive("ragged"));
        let scoured =
            |y| SCOURED.at(globe.at(0, y).z.abs()) * (2.0 * character.glaciers as f32).sqrt();
        ragged.update(|_, y, it| *it = RAGGED.at(*it).max(scoured(y)).clamp(LEAST_RAGGED, 1.0));
        let coves = globe
            .noise(COVE_NOISE, seed.derive("coves"))
            .zip_map(&ragged, |it, ragged| COVES * it * ragged);

        let mut land = match recipe.sketch {
            Some(_) => globe
                .depth_within(&plates.is_continental)
                .blurred(1)
                .zip_map(&coves, |inland, coves| inland + PAINTED_COVES * coves),
            None => {
                forms.add_hot_spots(globe, character, seed);
                outline(globe, &plates, &forms, &coves, character.land_share as f32, seed)
            }
        };
        let mut summits = Vec::new();
        for range in &recipe.placed.range {
            let (field, summit_m) =
                (placed_range(globe, range, radius_km), range.height_m.unwrap_or(character.peak_m));
            let strength = (summit_m / character.peak_m) as f32;
            forms.ranges.update_with(&field, |other, own| other.max(strength * own));
            land.update_with(
                &field,
                |land, own| if own > 0.0 { land.max(RANGE_LAND.at(own)) } else { land },
            );
            summits.push((field, summit_m as f32));
        }
        let is_enclosed = fill_enclosed_seas(globe, &mut land);
        let inland = globe.depth_within(&land.map(|land| land > 0.0));
        if painting.is_none() {
            forms.add_inner_ranges(globe, &inland, character, seed);
        }

        let [height_m, roughness_m] =
            heights(globe, &forms, &inland, character, painting.is_some(), seed);
        let [scours, basins] = [(COVE_NOISE, "scours"), (BASIN_NOISE, "basins")]
            .map(|(it, name)| globe.noise(it, seed.derive(name)));
        let (amount, more) = (recipe.settings.lakes, MORE_LAKES.at(recipe.settings.lakes as f32));
        let lakes = Raster::from_fn(globe.size, |x, y| {
            let (scour, basin) = (scours[(x, y)] + more, basins[(x, y)] + more);
            let lake = (forms.rifts[(x, y)] * RIFT_LAKES.at(basin))
                .max(scoured(y).min(1.0) * SCOURED_LAKES.at(scour))
                .max(BASIN_LAKES.at(basin) * (1.0 - 3.0 * forms.ranges[(x, y)]));
            (f32::from(amount > 0.0) * lake * LAKELAND.at(inland[(x, y)]))
                .max(f32::from(is_enclosed[(x, y)]))
        });
        let depth_m = sea_floor::depths(globe, &forms, &inland, seed);
        Self { land, ragged, height_m, roughness_m, lakes, depth_m, summits }
    }
}

/// The continents and islands, whose coasts are moved in or out until they cover a share of the sphere.
fn outline(
    globe: &Globe,
    plates: &Plates,
    forms: &Landforms,
    coves: &Raster<f32>,
    share: f32,
    seed: Seed,
) -> Raster<f32> {
    let (crust, gulfs) = (
        globe.depth_within(&plates.is_continental).blurred(2),
        globe.noise(GULF_NOISE, seed.derive("gulfs")),
    );
    let risen =
        |strength: f32, land: Linear| if strength > 0.0 { land.at(strength) } else { f32::MIN };
    let land = |x, y, widening: f32| {
        let (at, crust) = ((x, y), crust[(x, y)]);
        let continent = crust / (1.0 + 0.5 * crust.abs() / HEARTLAND)
            + PASSIVE.at(forms.active[at]) * (GULFS * gulfs[at] + widening);
        let island = risen(forms.islands[at], ISLAND_LAND) + 0.2 * GULFS * gulfs[at];
        continent.max(risen(forms.ranges[at], RANGE_LAND)).max(island) + coves[at]
    };
    let mut widening = 0.0;
    for step in std::iter::successors(Some(0.2_f32), |step| Some(step / 2.0)).take(9) {
        widening +=
            if globe.share(&|x, y| land(x, y, widening) > 0.0) < share { step } else { -step };
    }
    Raster::from_fn(globe.size, |x, y| land(x, y, widening))
}

/// Where a sketch has this paint or a higher one, from 0 to 1.
fn painted(globe: &Globe, sketch: &Sketch, least: Paint) -> Raster<f32> {
    sketch
        .map(|paint| f32::from(paint >= least))
        .wrapping(true)
        .resampled(globe.size)
        .blurred(PAINT_BLUR)
}

/// Turns the water that no ocean reaches into land, and returns where that is.
fn fill_enclosed_seas(globe: &Globe, land: &mut Raster<f32>) -> Raster<bool> {
    let frame = globe.frame();
    let is_sea =
        Land::within(&frame, land, &Boundary::open(land, 0.0).on_planet(&frame, land, true)).sea();
    let is_enclosed = land.zip_map(&is_sea, |land, is_sea| land <= 0.0 && !is_sea);
    land.update_with(&is_enclosed, |land, is_enclosed| if is_enclosed { COVES } else { land });
    is_enclosed
}

/// The mean height of the land, and its roughness.
fn heights(
    globe: &Globe,
    forms: &Landforms,
    inland: &Raster<f32>,
    character: &Character,
    is_painted: bool,
    seed: Seed,
) -> [Raster<f32>; 2] {
    let [plains, tablelands, hills, crests] = [
        (PLAIN_NOISE, "plains"),
        (TABLELAND_NOISE, "tablelands"),
        (HILL_NOISE, "hills"),
        (CREST_NOISE, "crests"),
    ]
    .map(|(spectrum, name)| globe.noise(spectrum, seed.derive(name)));
    let (scale, unpainted) = (character.peak_m as f32 / PEAK_M, f32::from(!is_painted));
    let both = Raster::from_fn(globe.size, |x, y| {
        let (at, inland) = ((x, y), inland[(x, y)]);
        let plain_m =
            COASTAL_PLAIN_M + INTERIOR.at(inland) * PLAINS_M.at(plains[at]).max(COASTAL_PLAIN_M);
        let crest = CRESTS.at(crests[at].abs().min(1.0));
        let plateau = PLATEAU.at(forms.plateaus[at] * (1.0 + 0.35 * hills[at]));
        let parts = [
            (1.0, [plain_m, PLAIN_ROUGHNESS]),
            (
                unpainted
                    * TABLELAND.at(tablelands[at] + character.plateaus as f32)
                    * ESCARPMENT.at(inland),
                TABLELAND_M,
            ),
            (HILLS.at(hills[at] + unpainted * character.hills as f32) * crest, HILLS_M),
            (forms.old_ranges[at] * crest * (1.0 + 0.4 * hills[at]), OLD_RANGE_M),
            (forms.ranges[at] * crest * (1.0 - 0.45 * plateau) * (1.0 + 0.25 * hills[at]), RANGE_M),
            (plateau * ESCARPMENT.at(inland), PLATEAU_M),
            (forms.islands[at] * crest, ISLAND_M),
        ];
        let [height_m, roughness_m] =
            parts.into_iter().fold([0.0; 2], |sum, (share, [m, rough])| {
                [sum[0] + scale * share * m, sum[1] + scale * share * m * rough]
            });
        [height_m * (1.0 - RIFT_SINKING * forms.rifts[at]), roughness_m]
    });
    [0, 1].map(|part| both.map(|it| it[part]))
}
