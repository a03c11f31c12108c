//! Where each plant and boulder stands. That depends on the land alone, and not on the camera.

use glam::{Vec2, Vec3};

use super::{BROADLEAF, NEEDLES, Plant, TALLEST_M, TREE_PIXELS_M, models::Species};
use crate::{
    grid::{Point, parallel, smoothstep},
    hydro::Cover,
    render::{
        colour::Rgb,
        oblique::{
            Stage,
            cover::Site,
            land::{Probe, cells},
            linear,
            streams::BANK_HALF_WIDTHS,
        },
    },
    seed::Seed,
};

const YELLOW_LEAVES: Rgb = linear(0x768438);
const SAGE: Rgb = linear(0x767c50);
const REEDS: Rgb = linear(0x7c8a48);
const HAY: Rgb = linear(0x8a9054);
const FLOWERS: Rgb = linear(0xb4b45c);
const STONE: Rgb = linear(0x807e78);
/// In the best of a meadow, this share of the tufts is in flower.
const FLOWERING_SHARE: f32 = 0.12;

/// No boulder rests on a steeper slope.
const STEEPEST_FOOTING: f32 = 0.9;

/// What grows at a place, with its height in metres and its colour.
type Choice = (Species, f32, Rgb);

/// One storey of the vegetation, which has a place for one plant in each square of a lattice.
struct Storey {
    spacing_m: f32,
    /// It thins out between pixels of these sizes.
    pixels_m: [f32; 2],
    choose: fn(&Place, Seed) -> Option<Choice>,
}

const STOREYS: [Storey; 3] = [
    Storey { spacing_m: 7.0, pixels_m: TREE_PIXELS_M, choose: tree },
    Storey { spacing_m: 2.6, pixels_m: [0.4, 0.9], choose: bush_or_boulder },
    Storey { spacing_m: 0.8, pixels_m: [0.07, 0.2], choose: tuft },
];

struct Place {
    site: Site,
    probe: Probe,
    /// The height over the nearest open water, which is negative in it.
    above_m: f32,
    /// The distance to the edge of any water.
    bank_m: f32,
    /// Whether it is on the bank of a narrow stream, which trees would hide.
    is_by_stream: bool,
    foam: f32,
    /// Noise from -1 to 1, which gathers small plants into drifts.
    drift: f32,
}

pub fn all(stage: &Stage) -> Vec<Plant> {
    let storeys = STOREYS.iter().enumerate();
    storeys.flat_map(|(index, storey)| storey.scatter(stage, Seed(index as u64))).collect()
}

impl Storey {
    fn scatter(&self, stage: &Stage, seed: Seed) -> Vec<Plant> {
        let (camera, land) = (&stage.camera, &stage.land);
        let deepest_m = self.pixels_m[1] / camera.pixel_m;
        // The corners of the picture are this much farther away than they are deep.
        let range_m = deepest_m * camera.ray(Vec2::ZERO).length();
        let above_m = (camera.eye.z - land.range_z[1]).max(0.0);
        let range_m = (range_m * range_m - above_m * above_m).max(0.0).sqrt();
        let corner = |sign: f32| {
            let at_m = (camera.eye.truncate() + sign * range_m).clamp(Vec2::ZERO, land.extent_m);
            (at_m / self.spacing_m).as_uvec2()
        };
        let (from, to) = (corner(-1.0), corner(1.0));
        let row = |y: u32| {
            (from.x..to.x).filter_map(move |x| {
                let seed = seed.nth(x.into()).nth(y.into());
                let within = Vec2::new(seed.nth(0).unit(), seed.nth(1).unit());
                self.plant(stage, (Vec2::new(x as f32, y as f32) + within) * self.spacing_m, seed)
            })
        };
        parallel::flat_map(from.y..to.y, row)
    }

    fn plant(&self, stage: &Stage, at_m: Vec2, seed: Seed) -> Option<Plant> {
        let camera = &stage.camera;
        // This is as far as a plant can lean into the picture, or cast its shadow into it.
        let margin_m = 7.0 * self.spacing_m;
        let way = at_m - camera.eye.truncate();
        let behind_m = (camera.eye.z - stage.land.range_z[0]) * camera.shot.pitch_deg / 60.0;
        if way.dot(camera.right.truncate()).abs() > way.dot(camera.ahead) + behind_m + margin_m {
            return None;
        }
        let top = at_m.extend(stage.land.top_z(at_m));
        let depth_m = camera.depth_m(top);
        let pixel_m = depth_m * camera.pixel_m;
        let is_in_sight =
            camera.project(top).is_some_and(|it| camera.shows(it.0, margin_m / pixel_m));
        if !is_in_sight
            || seed.nth(2).unit() >= smoothstep(self.pixels_m[1], self.pixels_m[0], pixel_m)
        {
            return None;
        }
        let place = Place::new(stage, at_m)?;
        let (species, height_m, colour) = (self.choose)(&place, seed.nth(3))?;
        let foot = at_m.extend(place.probe.ground_z);
        if is_in_the_way(stage, foot, height_m) {
            return None;
        }
        let Point { x, y } = Point::heading(seed.nth(4).unit());
        let spin = Vec2::new(x, y) * (height_m * (0.9 + 0.35 * seed.nth(5).unit()));
        let colour = colour * (1.0 + 0.2 * seed.nth(6).signed());
        let normal = (-place.probe.ground_slope).extend(1.0).normalize();
        Some(Plant {
            foot,
            height_m,
            normal,
            spin,
            colour,
            model: species.model(seed.nth(7)),
            depth_m,
        })
    }
}

/// Whether a plant would stand in the camera's face, or hide its target.
fn is_in_the_way(stage: &Stage, foot: Vec3, height_m: f32) -> bool {
    let (eye, target) = (stage.camera.eye, stage.camera.shot.target);
    let top = foot + Vec3::Z * height_m;
    let share = ((foot - eye).truncate().dot((target - eye).truncate())
        / (target - eye).truncate().length_squared().max(1.0))
    .clamp(0.0, 0.8);
    let sight = eye.lerp(target, share);
    let hides = top.z > sight.z && top.truncate().distance(sight.truncate()) < 0.7 * height_m;
    hides || top.distance(eye) < 1.6 * height_m
}

impl Place {
    fn new(stage: &Stage, at_m: Vec2) -> Option<Self> {
        if matches!(stage.cover_at(at_m), Cover::Outside | Cover::SaltPan) {
            return None;
        }
        let probe = stage.land.probe(at_m, 0.0);
        let stream = stage.streams.near(at_m);
        let stream_m = stream.map_or(f32::INFINITY, |it| it.away_m.length() - it.half_width_m);
        let is_by_stream =
            stream.is_some_and(|it| stream_m < (BANK_HALF_WIDTHS - 1.0) * it.half_width_m);
        let at = cells(stage.world, at_m);
        let [drift, fray, ..] = stage.grain.at(at_m / 11.0).to_array();
        Some(Self {
            site: stage.site(at_m, &probe, 2.0, fray),
            above_m: -probe.depth_z() / stage.land.exaggeration,
            bank_m: probe.shore_m.min(stream_m),
            is_by_stream,
            foam: stage.foam.as_ref().map_or(0.0, |foam| foam.sample(at)),
            drift,
            probe,
        })
    }

    /// Whether it is above the bare shore and out of any stream.
    fn is_dry(&self) -> bool {
        self.bank_m > 0.3 && (self.above_m > 0.5 || self.above_m > 0.0 && self.bank_m > 20.0)
    }

    /// The share of the ground that is neither rock nor snow.
    fn soil(&self) -> f32 {
        (1.0 - self.site.rock) * (1.0 - self.site.snow)
    }
}

fn tree(place: &Place, seed: Seed) -> Option<Choice> {
    let site = &place.site;
    // Trees stand alone in the open, and in groups along the water.
    let riparian = smoothstep(18.0, 7.0, place.bank_m) * smoothstep(-0.1, 0.5, place.drift);
    let scattered = site.wooded.min(0.3) * (0.05 + 1.3 * riparian) * place.soil();
    if !place.is_dry()
        || place.bank_m < 1.5
        || place.is_by_stream
        || seed.nth(0).unit() >= 0.92 * site.woods + scattered
    {
        return None;
    }
    let stature = (0.55 + 0.6 * site.wooded.min(0.75)) * (0.65 + 0.5 * seed.nth(1).unit());
    Some(if seed.nth(2).unit() < site.conifers {
        (Species::Conifer, (23.0 * stature).min(TALLEST_M), NEEDLES)
    } else {
        let yellow = smoothstep(0.3, 1.3, seed.nth(3).unit() + 0.3 * site.patchiness);
        (Species::Broadleaf, 17.0 * stature, BROADLEAF.towards(YELLOW_LEAVES, yellow))
    })
}

fn bush_or_boulder(place: &Place, seed: Seed) -> Option<Choice> {
    let (site, chance, size) = (&place.site, seed.nth(0).unit(), seed.nth(1).unit());
    let shore = smoothstep(0.7, 0.2, place.above_m.abs()) * smoothstep(6.0, 2.0, place.bank_m);
    let torrent = place.foam * smoothstep(-1.2, -0.3, place.above_m);
    let scree = site.rock * (1.0 - site.rock) * (1.0 - site.snow);
    let boulders = 0.002 + 0.3 * shore * place.drift.max(0.1) + 0.25 * torrent + 0.3 * scree;
    let has_footing = place.above_m > -1.2 && place.probe.ground_slope.length() < STEEPEST_FOOTING;
    if chance < boulders && has_footing {
        let height_m = 0.25 + (0.9 + torrent) * size * size * size - place.above_m.min(0.0) * 0.7;
        return Some((Species::Boulder, height_m, STONE));
    }
    let edge = 4.0 * site.woods * (1.0 - site.woods) + smoothstep(7.0, 2.0, place.bank_m);
    let thicket = smoothstep(0.0, 0.7, place.drift);
    let bushes = (0.03 + 0.35 * edge * site.lushness + 0.08 * (1.0 - site.lushness)) * thicket;
    let bushes = bushes * place.soil() * (0.25 + 10.0 * site.wooded).min(1.0);
    let height_m = (0.7 + 1.1 * size) * (1.0 + 0.6 * site.lushness);
    (place.is_dry() && 1.0 - chance < bushes)
        .then(|| (Species::Bush, height_m, SAGE.towards(BROADLEAF * 1.15, site.lushness)))
}

fn tuft(place: &Place, seed: Seed) -> Option<Choice> {
    let (site, chance, size) = (&place.site, seed.nth(0).unit(), seed.nth(1).unit());
    let margin =
        smoothstep(0.5, 0.2, (place.above_m - 0.25).abs()) * smoothstep(5.0, 2.0, place.bank_m);
    let reeds = margin * smoothstep(-0.1, -0.5, place.drift) * (1.0 - place.foam) * site.lushness;
    if chance < reeds {
        return Some((Species::Tuft, 0.9 + 0.7 * size, REEDS));
    }
    let grass = (0.08 + 0.7 * site.lushness * smoothstep(0.4, -0.6, place.drift)) * place.soil();
    let ripeness = smoothstep(0.5, 1.2, seed.nth(2).unit() - 0.3 * place.drift);
    let colour = match seed.nth(3).unit() < FLOWERING_SHARE * site.lushness * site.patchiness {
        true => FLOWERS,
        false => site.sward.towards(HAY, ripeness),
    };
    (place.is_dry() && chance < grass * (1.0 - site.woods)).then_some((
        Species::Tuft,
        0.3 + 0.45 * size,
        colour,
    ))
}
