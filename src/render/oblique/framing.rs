//! Finds the shot that shows a subject best, by judging tiny trial pictures.

use glam::{Vec2, Vec3};

use super::{
    Options,
    camera::{Camera, FIELD, Shot, direction},
    land::{Hit, Land},
    subject::Subject,
};
use crate::grid::parallel;

/// How many places on the river, and how many bearings, are tried.
const TARGETS: usize = 14;
const BEARINGS: usize = 24;
/// Where the target is left open, so is the distance: these shares of the usual one are tried.
const DISTANCE_SHARES: [f32; 2] = [1.0, 0.75];
/// To see a subject whole, the camera steps back by this factor, up to this many times.
const STEP_BACK: f32 = 1.04;
const MOST_STEPS_BACK: usize = 100;
/// The width of a trial picture in pixels.
const TRIAL_COLUMNS: u32 = 14;
/// The camera keeps this share of its distance from the target above the ground.
const CLEARANCE_SHARE: f32 = 0.08;

// What a trial picture gains or loses if all of it is so. It gains 1 for half its height of river.
const CUT_SIDE_COST: f32 = 40.0;
const OFF_THE_MAP_COST: f32 = 20.0;
const CLOSE_SLOPE_COST: f32 = 2.5;
const HILLS_GAIN: f32 = 1.5;
const NEAR_WATER_GAIN: f32 = 3.5;
/// Water counts up to this share of the picture, which leaves room for its banks.
const MOST_WATER_SHARE: f32 = 0.25;
/// What it loses if the land reaches the top all along, and leaves no skyline.
const NO_SKY_COST: f32 = 0.8;
/// What it gains for facing a waterfall.
const WATERFALL_GAIN: f32 = 0.8;
/// What it loses for being nearer or farther than usual, by as much again.
const DISTANCE_COST: f32 = 1.0;
/// The weights of a river's length across the picture and up it, which leads the eye better,
const RIVER_WEIGHTS: Vec2 = Vec2::new(0.5, 2.0);
/// and of its length toward the camera.
const UPSTREAM_WEIGHT: f32 = 0.3;

/// The best of the shots that the options allow.
pub fn best_shot(subject: &Subject, land: &Land, options: &Options) -> Shot {
    let river = &subject.river;
    let on_river = (0..TARGETS).filter_map(|index| {
        Some(river.get((2 * index + 1) * river.len() / (2 * TARGETS))?.truncate())
    });
    let targets: Vec<_> = match subject.at_m {
        Some(at_m) => vec![at_m],
        None if river.is_empty() => vec![land.extent_m / 2.0],
        None => on_river.chain(subject.waterfalls.iter().map(|&(foot_m, _)| foot_m)).collect(),
    };
    let bearings: Vec<_> = match options.bearing_deg {
        Some(bearing_deg) => vec![bearing_deg],
        None => (0..BEARINGS).map(|index| (360 * index / BEARINGS) as f32).collect(),
    };
    let is_open = subject.at_m.is_none() && options.distance_m.is_none() && !subject.is_bankside;
    let usual_m = subject.span_m / (FIELD * subject.aspect.min(1.0));
    let mut shots = Vec::new();
    for share in if is_open { &DISTANCE_SHARES[..] } else { &[1.0] } {
        for (&at_m, &bearing_deg) in
            targets.iter().flat_map(|at| bearings.iter().map(move |it| (at, it)))
        {
            let at_m = at_m - direction(bearing_deg, 0.0).truncate() * subject.lead_m;
            let at_m = at_m.clamp(Vec2::ZERO, land.extent_m);
            let shot = Shot {
                target: at_m.extend(land.top_z(at_m)),
                distance_m: (share * usual_m).round().max(1.0),
                bearing_deg,
                pitch_deg: options.pitch_deg.unwrap_or(subject.pitch_deg),
            };
            shots.push(above_ground(holding(&subject.outline_m, shot, subject.aspect, land), land));
        }
    }
    let merit = |&shot: &Shot| {
        let rows = ((TRIAL_COLUMNS as f32 / subject.aspect) as u32).clamp(1, 2 * TRIAL_COLUMNS);
        let trial = Trial { camera: Camera::new(shot, TRIAL_COLUMNS, rows), land };
        let waterfall = subject.waterfalls.iter().find(|it| it.0 == shot.target.truncate());
        let facing = waterfall.map_or(0.0, |&(_, upstream)| upstream.dot(trial.camera.ahead));
        let water =
            if subject.is_bankside { trial.near_water().min(MOST_WATER_SHARE) } else { 0.0 };
        let scenery = if subject.lead_m > 0.0 { 0.0 } else { trial.scenery() };
        scenery + trial.river(river) + NEAR_WATER_GAIN * water + WATERFALL_GAIN * facing
            - DISTANCE_COST * (shot.distance_m / usual_m - 1.0).abs()
    };
    let merits: Vec<_> = parallel::map(shots.iter(), merit);
    let best = (0..shots.len()).rev().max_by(|&a, &b| merits[a].total_cmp(&merits[b]));
    shots[best.unwrap_or(0)]
}

/// The same shot, from as much farther as brings these points into the picture.
fn holding(points_m: &[Vec2], mut shot: Shot, aspect: f32, land: &Land) -> Shot {
    for _ in 0..MOST_STEPS_BACK {
        let camera = Camera::new(shot, (1000.0 * aspect).ceil() as u32, 1000);
        let is_shown = |&at_m: &Vec2| {
            let place = camera.project(at_m.extend(land.top_z(at_m)));
            place.is_some_and(|(px, _)| camera.shows(px, -35.0 * aspect.min(1.0)))
        };
        if points_m.iter().all(is_shown) {
            break;
        }
        shot.distance_m = (shot.distance_m * STEP_BACK).ceil();
    }
    shot
}

/// The same shot, from as much higher as keeps the camera out of the ground.
fn above_ground(mut shot: Shot, land: &Land) -> Shot {
    let clearance_m = CLEARANCE_SHARE * shot.distance_m * (shot.pitch_deg / 10.0).clamp(0.1, 1.0);
    let is_low = |eye: Vec3| {
        land.contains(eye.truncate()) && eye.z < land.top_z(eye.truncate()) + clearance_m
    };
    while shot.pitch_deg < 89.0 && is_low(shot.eye()) {
        shot.pitch_deg += 1.0;
    }
    shot
}

struct Trial<'a> {
    camera: Camera,
    land: &'a Land,
}

impl Trial<'_> {
    fn cast(&self, px: Vec2) -> Hit {
        self.land.cast(self.camera.eye, self.camera.ray(px), 0.0, 0.25 * self.camera.pixel_m)
    }

    /// The mean over a grid of points, each with how low it lies, that reaches the picture's edges.
    fn mean(&self, value: impl Fn(Vec2, f32) -> f32) -> f32 {
        let (columns, rows) = (self.camera.width + 1, self.camera.height + 1);
        let points =
            (0..columns * rows).map(|n| Vec2::new((n % columns) as f32, (n / columns) as f32));
        let values = points.map(|px| value(px, px.y / self.camera.height as f32));
        values.sum::<f32>() / (columns * rows) as f32
    }

    /// How well the land fills the picture, and still has depth and a skyline.
    fn scenery(&self) -> f32 {
        let distance_m = self.camera.shot.distance_m;
        self.mean(|px, lowness| match self.cast(px) {
            Hit::Side(_) => -CUT_SIDE_COST,
            Hit::Nothing(_) => -OFF_THE_MAP_COST * (5.0 * lowness - 1.1).clamp(0.0, 1.0),
            Hit::Surface(_) if lowness == 0.0 => -NO_SKY_COST * self.camera.height as f32,
            Hit::Surface(depth_m) if depth_m < distance_m * (1.5 - 1.2 * lowness).min(1.0) => {
                -CLOSE_SLOPE_COST
            }
            Hit::Surface(depth_m) if lowness < 0.4 && depth_m > 2.0 * distance_m => HILLS_GAIN,
            Hit::Surface(_) => 0.0,
        })
    }

    /// The share of the picture that is water below its middle.
    fn near_water(&self) -> f32 {
        self.mean(|px, lowness| match (lowness > 0.5).then(|| self.cast(px)) {
            Some(Hit::Surface(depth_m)) => {
                let at = self.camera.eye + self.camera.ray(px) * depth_m;
                f32::from(self.land.probe(at.truncate(), 0.0).depth_z() > 0.0)
            }
            _ => 0.0,
        })
    }

    /// The weighted length of a river that can be seen, as a share of the picture's width.
    fn river(&self, points: &[Vec3]) -> f32 {
        let camera = &self.camera;
        let place = |point: &Vec3| {
            let point =
                point.with_z(point.z * self.land.exaggeration + 0.01 * camera.shot.distance_m);
            let (px, depth_m) = camera.project(point).filter(|it| camera.shows(it.0, 0.0))?;
            let is_hidden = matches!(self.cast(px), Hit::Surface(t) if t < 0.9 * depth_m);
            (!is_hidden).then_some(px / camera.width as f32)
        };
        let seen: Vec<_> = points.iter().map(place).collect();
        let steps = seen.windows(2).filter_map(|pair| Some(pair[1]? - pair[0]?));
        steps.map(|step| (step * RIVER_WEIGHTS).length() + UPSTREAM_WEIGHT * step.y).sum()
    }
}
