//! The colour of the ground at a pixel, and of the water on it.

use glam::{Vec2, Vec3};

use super::{
    Oblique, Stage,
    cover::Site,
    grain::Octaves,
    land::{Probe, cells},
    linear,
    plants::{BROADLEAF, NEEDLES},
    streams::{BANK_HALF_WIDTHS, Stream},
    water::{CUT_WATER, Shade},
};
use crate::{grid::smoothstep, hydro::Cover, render::colour::Rgb};

const HARD_ROCK: Rgb = linear(0x747470);
const SOFT_ROCK: Rgb = linear(0x8c7c66);
const DESERT_ROCK: Rgb = linear(0xac7c56);
const SNOW: Rgb = linear(0xd8dce4);
const GRAVEL: Rgb = linear(0x948e7c);
const EARTH: Rgb = linear(0x6c5a40);
const STRAW: Rgb = linear(0xa8a25c);
const FOREST_FLOOR: Rgb = linear(0x4a5428);
const BANK_GREEN: Rgb = linear(0x527834);
const STRATA: [Rgb; 2] = [linear(0x5c5044), linear(0x86745c)];

/// The longest waves of the ground's texture, in metres and in cells.
const TEXTURE_M: f32 = 9.0;
const TEXTURE_CELLS: f32 = 2.5;
/// The radius of a tree's crown, as woods show it where single trees are too small to draw.
const CROWN_M: f32 = 6.0;
/// The shore is bare up to this height above the water, and no farther from it than this.
const BEACH_HEIGHT_M: f32 = 0.55;
const BEACH_WIDTH_M: f32 = 22.0;
/// The ground is dark with wet up to this height.
const WET_HEIGHT_M: f32 = 0.14;
/// The size of the stones on it.
const PEBBLES: Octaves = Octaves { longest_m: 0.35, count: 2, persistence: 0.8 };
/// How far the faces of rock lean, and the part of the noise over which their edges are rounded.
const FACET_TILT: f32 = 0.24;
const FACET_ROUNDNESS: f32 = 0.3;
/// What is added to the light and shade of the gentlest slopes, as a share.
const RELIEF_EMPHASIS: f32 = 1.2;

/// A point of the ground, and how a pixel sees it.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    pub at: Vec3,
    /// The unit vector from the camera.
    pub way: Vec3,
    /// The pixel's width.
    pub pixel_m: f32,
}

impl Spot {
    /// How far the pixel reaches along a unit vector over level ground. It is longer than wide.
    #[inline]
    fn reach_m(&self, along: Vec2) -> f32 {
        let stretched = along.dot(self.way.truncate()) / self.way.z.abs().max(0.2);
        self.pixel_m * (1.0 + stretched * stretched).sqrt()
    }
}

impl Oblique<'_> {
    /// The light that leaves a point of the surface, before the haze.
    pub(super) fn shade(&self, spot: Spot) -> Shade {
        let (stage, at_m) = (&self.stage, spot.at.truncate());
        let probe = stage.land.probe(at_m, spot.pixel_m);
        if stage.land.has_no_data && stage.is_beside_no_data(at_m) {
            return Shade::matt(stage.cut_side(spot, -probe.ground_slope.normalize_or_zero()));
        }
        // The mean of samples on both sides of a crest lies under it.
        let sunshine = self.sunshine(spot.at.with_z(stage.land.top_z(at_m)));
        let shelving = probe.level_slope - probe.ground_slope;
        let edge_z = shelving.length() * spot.reach_m(shelving.normalize_or_zero()) + 1e-6;
        let flooded = (0.5 + probe.depth_z() / edge_z).clamp(0.0, 1.0);
        let open = || stage.water(spot, stage.open_water(spot, &probe), sunshine);
        if flooded == 1.0 {
            return open();
        }
        let stream = stage.streams.near(at_m);
        let mut shade = Shade::matt(self.dry_ground(spot, &probe, stream, sunshine));
        if let Some(stream) = stream {
            let (away_m, half_m) = (stream.away_m.length(), stream.half_width_m);
            let reach_m = spot.reach_m(stream.away_m.normalize_or_zero());
            let covered = ((away_m / reach_m + 0.5).min(half_m / reach_m))
                - (away_m / reach_m - 0.5).max(-half_m / reach_m);
            if covered > 0.0 {
                let water = stage.water(spot, stage.stream_water(spot, stream), sunshine);
                shade = shade.towards(water, covered.min(1.0));
            }
        }
        if flooded > 0.0 { shade.towards(open(), flooded) } else { shade }
    }

    fn dry_ground(&self, spot: Spot, probe: &Probe, stream: Option<Stream>, sunshine: f32) -> Rgb {
        let (stage, at_m) = (&self.stage, spot.at.truncate());
        // From the air, gentle slopes are lit as if they were steeper, or a lowland would have no shape.
        let gentleness = smoothstep(0.6, 0.0, probe.ground_slope.length());
        let emphasis = 1.0 + RELIEF_EMPHASIS * gentleness * smoothstep(1.0, 8.0, spot.pixel_m);
        let normal = (-probe.ground_slope * emphasis).extend(1.0).normalize();
        let pixel_m = spot.pixel_m / normal.dot(spot.way).abs().max(0.15).sqrt();
        let longest_m = TEXTURE_M.max(TEXTURE_CELLS * stage.land.spacing_m.y);
        let texture = Octaves { longest_m, count: 8, persistence: 0.9 };
        // A cliff takes its texture from the side, or it would be drawn out into stripes.
        let texture_m = match normal.abs().max_position() {
            _ if normal.z > 0.55 => at_m,
            0 => Vec2::new(at_m.y, spot.at.z),
            _ => Vec2::new(at_m.x, spot.at.z),
        };
        let [fray, mottle, east, south] = stage.grain.fractal(texture_m, texture, pixel_m);
        let site = stage.site(at_m, probe, pixel_m, fray);

        let dry = smoothstep(0.1, 1.3, mottle + 0.5 * site.patchiness) * site.lushness;
        let mut colour =
            site.sward.towards(STRAW, 0.4 * dry) * (1.0 + (0.08 + 0.09 * site.lushness) * fray);
        let mut roughness = 0.07;
        if let Some(stream) = stream {
            let off = stream.away_m.length() / stream.half_width_m + 0.3 * fray;
            let is_clear = smoothstep(0.2, 1.0, stream.half_width_m / pixel_m);
            let bank = BANK_GREEN.towards(GRAVEL * 0.6, is_clear * smoothstep(1.5, 1.1, off));
            colour = colour.towards(bank, 0.7 * is_clear * smoothstep(BANK_HALF_WIDTHS, 1.2, off));
        }
        if site.woods > 0.0 {
            let drawn = self.plants.drawn_share(spot.pixel_m);
            // Crowns that are smaller than a pixel average out, but only slowly.
            let [crown, ..] = stage.grain.at(at_m / CROWN_M).to_array();
            let relief = crown * (0.7 * CROWN_M / spot.pixel_m).min(0.9) + 0.1 * mottle;
            let canopy = BROADLEAF.towards(NEEDLES, site.conifers)
                * (0.72 * (1.0 + relief + 0.15 * site.patchiness));
            colour = colour.towards(canopy.towards(FOREST_FLOOR, drawn), site.woods);
            roughness += 0.1 * site.woods;
        }
        if site.rock > 0.0 {
            colour = colour.towards(stage.rock(spot, &site, mottle), site.rock);
        }
        colour = colour.towards(SNOW, site.snow);
        colour = stage.shore(colour, probe, (at_m, pixel_m), fray);

        // Rock breaks into flat faces, where soil only undulates.
        let facets = Vec3::new(east, south, fray).map(|it| it / (it.abs() + FACET_ROUNDNESS));
        let bumps = Vec3::new(east, south, 0.0) * roughness + facets * (FACET_TILT * site.rock);
        let bumps = bumps * (1.0 - 0.8 * site.snow);
        let sky = (1.0 - 0.9 * probe.hollow).clamp(0.35, 1.15);
        colour.multiply(stage.sunlight.on((normal + bumps).normalize(), sunshine, sky))
    }
}

impl Stage<'_> {
    /// Bare rock, in level beds.
    fn rock(&self, spot: Spot, site: &Site, mottle: f32) -> Rgb {
        let Rgb([red, green, _]) = site.sward;
        let rock = SOFT_ROCK.towards(HARD_ROCK, smoothstep(0.2, 0.7, site.hardness));
        let rock = rock.towards(DESERT_ROCK, smoothstep(1.05, 1.4, red / green));
        let thickest_m = 5.0_f32.max(0.8 * self.land.spacing_m.y);
        let beds = Octaves { longest_m: thickest_m, count: 4, persistence: 0.8 };
        let across =
            Vec2::new(0.07 * (spot.at.x + spot.at.y), spot.at.z + 0.3 * thickest_m * mottle);
        rock * (1.0 + 0.3 * self.grain.fractal(across, beds, spot.pixel_m)[1] + 0.14 * mottle)
            .max(0.3)
    }

    /// Lays a shore over the ground's colour: gravel where it shelves, and earth where it is cut.
    #[inline]
    fn shore(&self, colour: Rgb, probe: &Probe, (at_m, pixel_m): (Vec2, f32), fray: f32) -> Rgb {
        let width_m = BEACH_WIDTH_M.max(0.6 * self.land.spacing_m.y);
        if probe.shore_m > width_m {
            return colour;
        }
        let above_m = -probe.depth_z() / self.land.exaggeration;
        let bare = smoothstep(1.15, 0.85, above_m / BEACH_HEIGHT_M + 0.2 * fray)
            * smoothstep(width_m, 0.6 * width_m, probe.shore_m);
        let slope = probe.ground_slope.length() / self.land.exaggeration;
        let stones = 1.0 + 0.1 * fray + 0.35 * self.grain.fractal(at_m, PEBBLES, 0.5 * pixel_m)[0];
        let shore = GRAVEL.towards(EARTH, smoothstep(0.25, 0.6, slope)) * stones;
        let wet = smoothstep(WET_HEIGHT_M, 0.3 * WET_HEIGHT_M, above_m + 0.03 * fray);
        colour.towards(shore * (1.0 - 0.45 * wet), bare)
    }

    /// The light from the cut side of the block of land, or of the water in it.
    pub(super) fn cut_side(&self, spot: Spot, outward: Vec2) -> Rgb {
        let (land, at_m) = (&self.land, spot.at.truncate());
        let [ground_z, level_z] = land.heights_z(at_m);
        let beds = Octaves { longest_m: 0.004 * land.extent_m.x, count: 4, persistence: 0.7 };
        let across = Vec2::new(0.02 * (at_m.x + at_m.y), spot.at.z);
        let bed = 0.5 + 0.4 * self.grain.fractal(across, beds, spot.pixel_m)[0];
        let colour = match spot.at.z > ground_z && level_z > ground_z {
            true => CUT_WATER,
            false => STRATA[0].towards(STRATA[1], bed),
        };
        colour.multiply(self.sunlight.on(outward.extend(0.0), 0.5, 2.4))
    }

    fn is_beside_no_data(&self, at_m: Vec2) -> bool {
        let around = self.world.frame.size().cells_around(cells(self.world, at_m));
        around.iter().any(|&(cell, _)| self.world.water.cover[cell] == Cover::Outside)
    }

    /// What covers the cell that is nearest to a point.
    #[inline]
    pub(super) fn cover_at(&self, at_m: Vec2) -> Cover {
        self.world.water.cover[self.world.frame.size().cell_at(cells(self.world, at_m))]
    }
}
