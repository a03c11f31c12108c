//! The names of ranges and regions, in spaced capitals that sweep along them.

use super::{Labeller, Overlap, Row, curves};
use crate::{
    grid::Point,
    render::{
        drawing::polyline,
        text::{Face, Font},
    },
    world::{Place, PlaceKind},
};

/// There is at most one range's name, and one region's, to a square of this many pens a side.
const RANGE_SPACING: f32 = 300.0;
const REGION_SPACING: f32 = 380.0;
/// A spine in view is named from this many pens long.
const SHORTEST: f32 = 55.0;
/// The font size in pens grows by one for each so many pens of the spine, between these sizes.
const LENGTH_PER_SIZE: f32 = 17.0;
const SIZES: [f32; 2] = [10.5, 19.0];
/// The shares of that size that are tried, and of the spine that the name would like to span. Each
/// step down costs 1.
const SIZE_SHARES: [f32; 2] = [1.0, 0.8];
const SPAN_SHARES: [f32; 3] = [0.85, 0.6, 0.0];
/// The extra space between letters. More would break the words up.
const TRACKING_EMS: [f32; 2] = [0.14, 0.75];
/// A name may be this many times as long as its spine.
const MOST_OVERRUN: f32 = 1.7;
/// The places that are tried: along the spine as shares of its length, and across it in ems.
const SHIFTS: [f32; 5] = [0.0, -0.1, 0.1, -0.22, 0.22];
const OFFSETS_EMS: [f32; 9] = [0.0, -0.7, 0.7, -1.4, 1.4, -2.3, 2.3, -3.3, 3.3];
/// The cost of a shift by the whole length, and of each em across.
const SHIFT_COST: f32 = 4.0;
const OFFSET_COST: f32 = 0.35;
/// The most that a name bows, and what a region's level name bows, as shares of its length.
const MOST_BOW: f32 = 0.1;
const LEVEL_BOW: f32 = 0.035;
/// The cost of a region's name that runs straight up, and of one that ignores its spine.
const UPRIGHT_COST: f32 = 2.0;
const LEVEL_COST: f32 = 0.9;
/// The cost for each unit of [`Overlap::clutter`], and of the share that lies on open water.
const CLUTTER_COST: f32 = 3.0;
const WATER_COST: f32 = 12.0;
/// Clutter costs this much among pictograms, so that a range's name runs beside its crest.
const PICTOGRAM_COST: f32 = 9.0;
/// At most this share of a name lies on open water.
const MOST_WATER: f32 = 0.25;

impl Labeller<'_> {
    /// Names the ranges or the regions, each as large as the part of it that is in view.
    pub fn sweeping(&mut self, kind: PlaceKind) {
        let is_range = kind == PlaceKind::Range;
        let colour = if is_range { self.theme.range_names } else { self.theme.region_names };
        let clutter_cost = if self.has_pictograms { PICTOGRAM_COST } else { CLUTTER_COST };
        let cost_of = |it: Overlap| {
            (it.water < MOST_WATER).then_some(clutter_cost * it.clutter + WATER_COST * it.water)
        };
        let world = self.world;
        let mut left = self.viewport.quota(if is_range { RANGE_SPACING } else { REGION_SPACING });
        for place in world.names.places().iter().filter(|place| place.kind == kind) {
            if left > 0 && self.write_best(self.choices(place, is_range), colour, cost_of) {
                left -= 1;
            }
        }
    }
}

impl<'a> Labeller<'a> {
    fn choices(&self, place: &Place, is_range: bool) -> Vec<(Vec<Row<'a>>, f32)> {
        let pen = self.viewport.pen_px;
        let pieces = self.viewport.lines(place.spine.iter().copied());
        let pieces = Vec::from_iter(pieces.into_iter().map(|it| polyline::resample(it, 2.0 * pen)));
        let shown = pieces.iter().map(|piece| self.longest_shown(piece));
        let spine = shown.max_by_key(|piece| piece.len()).unwrap_or_default();
        let spine_px = polyline::length(spine);
        if spine_px < SHORTEST * pen {
            return Vec::new();
        }
        let capitals = place.name.to_uppercase();
        let text = if self.fonts.check(&capitals).is_ok() { &capitals } else { &place.name };
        let size = (spine_px / pen / LENGTH_PER_SIZE).clamp(SIZES[0], SIZES[1]);
        let sizes = SIZE_SHARES.map(|share| share * size).into_iter().filter(|&it| it >= SIZES[0]);

        let mut choices = Vec::new();
        for (size_rank, size) in sizes.enumerate() {
            let font = self.font(if is_range { Face::Bold } else { Face::Regular }, size);
            let mut fonts =
                Vec::from(SPAN_SHARES.map(|share| spread(font, text, share * spine_px)));
            fonts.dedup_by_key(|font| font.tracking_px);
            for (span_rank, font) in fonts.into_iter().enumerate() {
                let length_px = font.width_px(text);
                for shift in SHIFTS.into_iter().filter(|_| length_px < MOST_OVERRUN * spine_px) {
                    let middle_px = (0.5 + shift) * spine_px;
                    let cost = (size_rank + span_rank) as f32 + SHIFT_COST * shift.abs();
                    let along = Sweep::along(spine, middle_px, length_px);
                    let sweeps = match is_range {
                        true => vec![(along, 0.0)],
                        false => {
                            let level =
                                Sweep { way: Point::new(1.0, 0.0), bow: LEVEL_BOW, ..along };
                            vec![
                                (along, UPRIGHT_COST * along.way.y * along.way.y),
                                (level, LEVEL_COST),
                            ]
                        }
                    };
                    for (sweep, own_cost) in sweeps {
                        choices.extend(OFFSETS_EMS.map(|ems| {
                            let baseline = sweep.baseline(font, length_px, ems);
                            let row = Row { text: text.clone(), font, baseline };
                            (vec![row], cost + own_cost + OFFSET_COST * ems.abs())
                        }));
                    }
                }
            }
        }
        choices
    }
}

/// The font with its letters spaced so that the text is as near this length as reads well.
fn spread<'f>(font: Font<'f>, text: &str, length_px: f32) -> Font<'f> {
    let [least, most] = TRACKING_EMS;
    let [shortest_px, longest_px] = TRACKING_EMS.map(|ems| font.tracked(ems).width_px(text));
    let share = (length_px - shortest_px) / (longest_px - shortest_px).max(1e-3);
    font.tracked(least + (most - least) * share.clamp(0.0, 1.0))
}

/// One simple arc. A name that followed every bend of its spine would crumple.
#[derive(Clone, Copy)]
struct Sweep {
    middle: Point,
    /// A unit vector that points to the right.
    way: Point,
    /// The rise of its middle, as a share of its length.
    bow: f32,
}

impl Sweep {
    /// The arc that fits the part of a spine around a distance along it.
    fn along(spine: &[Point], middle_px: f32, length_px: f32) -> Self {
        let ends = [-0.5, 0.5]
            .map(|side| (middle_px + side * length_px).clamp(0.0, polyline::length(spine)));
        let at = |share: f32| polyline::point_at(spine, ends[0] + (ends[1] - ends[0]) * share);
        let (chord, between) = (at(1.0) - at(0.0), at(0.0).towards(at(1.0), 0.5));
        let way = chord.unit() * chord.x.signum();
        let apex = (at(0.35) + at(0.5) + at(0.65)) * (1.0 / 3.0);
        let bow = (apex - between).dot(polyline::left_normal(way)) / chord.length().max(1.0);
        Self { middle: between.towards(apex, 0.5), way, bow: bow.clamp(-MOST_BOW, MOST_BOW) }
    }

    fn baseline(self, font: Font, length_px: f32, offset_ems: f32) -> Vec<Point> {
        let level =
            curves::arch(Point::new(0.0, offset_ems * font.size_px), font, length_px, self.bow);
        let turn = |at: Point| self.middle + self.way * at.x + self.way.perpendicular() * at.y;
        level.into_iter().map(turn).collect()
    }
}
