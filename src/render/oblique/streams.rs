//! The rivers that are too narrow to be in the layers, as lines on the ground.

use glam::Vec2;

use super::{
    camera::Camera,
    land::{Land, metres},
};
use crate::{
    grid::{Cell, Point, Raster, Size},
    hydro::{Hydraulics, Vertex},
    world::{World, waterways::foam},
};

/// However far away it is, the greatest river is drawn this wide,
const GREATEST_PX: f32 = 4.5;
/// and any other in proportion to its discharge to this power.
const GROWTH: f32 = 0.36;
/// A stream that would be narrower than this is left out.
const FINEST_PX: f32 = 0.3;
/// A stream's banks reach this many of its half-widths from its middle.
pub const BANK_HALF_WIDTHS: f32 = 2.2;
/// The side of a bin, in samples of the land.
const BIN_SAMPLES: usize = 3;

/// A straight piece of a stream.
struct Segment {
    ends_m: [Point; 2],
    half_widths_m: [f32; 2],
    section: Hydraulics,
    foam: f32,
}

/// The stream that passes nearest to a point.
#[derive(Clone, Copy, Debug)]
pub struct Stream {
    /// From its middle to the point.
    pub away_m: Vec2,
    /// Half of the width that it is drawn with.
    pub half_width_m: f32,
    pub depth_m: f32,
    pub velocity_ms: Vec2,
    pub foam: f32,
}

/// Segments, sorted into bins on the ground.
pub struct Streams {
    segments: Vec<Segment>,
    /// Each bin's range of `members`.
    bins: Raster<(u32, u32)>,
    members: Vec<u32>,
    bins_per_m: Vec2,
}

impl Streams {
    pub fn new(world: &World, land: &Land, camera: &Camera) -> Self {
        let segments = segments(world, land, camera);
        let size = land.size().with_longer_side(land.size().longer_side() / BIN_SAMPLES);
        let bins_per_m = Vec2::new(size.width() as f32, size.height() as f32) / land.extent_m;
        let mut pairs = Vec::new();
        for (index, segment) in segments.iter().enumerate() {
            pairs.extend(segment.bins(size, bins_per_m).map(|bin| (bin, index as u32)));
        }
        pairs.sort_unstable();
        let (mut bins, mut start) = (Raster::filled(size, (0, 0)), 0);
        for bin in pairs.chunk_by(|a, b| a.0 == b.0) {
            bins[bin[0].0] = (start, start + bin.len() as u32);
            start += bin.len() as u32;
        }
        Self { segments, bins, members: pairs.into_iter().map(|it| it.1).collect(), bins_per_m }
    }

    /// The stream whose water is nearest, if one passes close by.
    #[inline]
    pub fn near(&self, at_m: Vec2) -> Option<Stream> {
        let (bin, at_m) = (at_m * self.bins_per_m, Point::new(at_m.x, at_m.y));
        let (start, end) = self.bins[self.bins.size().cell_at(Point::new(bin.x, bin.y))];
        let passes = self.members[start as usize..end as usize].iter().map(|&index| {
            let segment = &self.segments[index as usize];
            let (share, away_m) = at_m.project(segment.ends_m[0], segment.ends_m[1]);
            let [first_m, last_m] = segment.half_widths_m;
            let half_width_m = first_m + (last_m - first_m) * share;
            (away_m.length() - half_width_m, segment, away_m, half_width_m)
        });
        let (_, segment, away_m, half_width_m) = passes.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let Point { x, y } = (segment.ends_m[1] - segment.ends_m[0]).unit();
        Some(Stream {
            away_m: Vec2::new(away_m.x, away_m.y),
            half_width_m,
            depth_m: segment.section.depth_m,
            velocity_ms: Vec2::new(x, y) * segment.section.velocity_ms,
            foam: segment.foam,
        })
    }
}

impl Segment {
    /// The bins that its water and banks may touch.
    fn bins(&self, size: Size, bins_per_m: Vec2) -> impl Iterator<Item = Cell> {
        let [from, to] = self.ends_m;
        let margin_m = (BANK_HALF_WIDTHS + 1.0) * self.half_widths_m[0].max(self.half_widths_m[1]);
        let middle = from.towards(to, 0.5);
        let radius = (0.5 * (to - from).length() + margin_m) * bins_per_m.max_element();
        size.square_around(Point::new(middle.x * bins_per_m.x, middle.y * bins_per_m.y), radius)
    }
}

/// The pieces of all streams that are in sight, wide enough to see, and not open water already.
fn segments(world: &World, land: &Land, camera: &Camera) -> Vec<Segment> {
    let reaches = || world.rivers.reaches().map(|(_, reach)| reach);
    let greatest_m3s = reaches().map(|reach| reach.discharge_m3s).fold(1e-12, f32::max);
    let cell_m = world.frame.cell_size_m()[1] as f32;
    let piece = |ends: [Vertex; 2], slope: f32| {
        let ends_m = ends.map(|end| metres(world, end.at));
        let (px, depth_m) =
            camera.project(ends_m[0].extend(ends[0].surface_m * land.exaggeration))?;
        let pixel_m = depth_m * camera.pixel_m;
        let sections = ends.map(|end| Hydraulics::new(end.discharge_m3s, slope));
        let widths_m = [0, 1].map(|end| {
            let symbol_px =
                GREATEST_PX * libm::powf(ends[end].discharge_m3s / greatest_m3s, GROWTH);
            // A river that is not in the layers has no bed wider than this to lie in.
            sections[end].width_m.max((symbol_px * pixel_m).min(2.0 * cell_m))
        });
        let length_m = ends_m[0].distance(ends_m[1]);
        let is_open = |at_m: &Vec2| land.probe(*at_m, 0.0).depth_z() > 0.0;
        let is_seen = widths_m[1] > FINEST_PX * pixel_m
            && camera.shows(px, (length_m + 2.0 * widths_m[1] + 4.0 * cell_m) / pixel_m);
        let fall = (ends[0].surface_m - ends[1].surface_m) / length_m.max(1e-3);
        (is_seen && !ends_m.iter().any(is_open)).then(|| Segment {
            ends_m: ends_m.map(|end| Point::new(end.x, end.y)),
            half_widths_m: widths_m.map(|width_m| width_m / 2.0),
            section: sections[0],
            foam: foam::breaking(sections[0].depth_m, sections[0].velocity_ms, fall),
        })
    };
    let lines = reaches().flat_map(|reach| {
        std::iter::once(&reach.course).chain(&reach.delta_arms).map(|line| (line, reach.slope))
    });
    let pieces = lines.flat_map(|(line, slope)| {
        line.windows(2).filter_map(move |ends| piece([ends[0], ends[1]], slope))
    });
    pieces.collect()
}
