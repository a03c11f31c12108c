//! All the mountains of a plan: the seed's, as its author has edited them, and the author's own.

use super::{
    PlanGrid,
    massifs::Draft,
    ranges::{Folds, Range},
    share_of,
};
use crate::{
    grid::{Raster, noise::Spectrum},
    seed::Seed,
    terrain::{
        EditError, Feature, Paint, Recipe, Sketch,
        curves::{Linear, Ramp},
    },
};

/// By its length over that plus this many map sides, a placed range's height as a share of a peak
/// that the seed chose. So the ranges differ, and yet none depends on another.
const HALF_HEIGHT_LENGTH: f32 = 0.15;
const PLACED_HEIGHT_SHARE: Linear = Linear(0.5, 0.62);
/// On a sketch, a random range's share of the peak is this power of its size.
const SIZE_EXPONENT: f32 = 1.3;
/// By the uplift of the author's ranges, how much is left of the seed's.
const DISPLACED: Ramp = Ramp(0.45, 0.1);

/// Rounds of blur that hide the brush strokes of painted mountains.
const PAINTED_BLUR: usize = 24;
/// Painted mountains count as this many map sides from crest to foot.
const PAINTED_HALF_WIDTH: f32 = 0.05;
/// They have crests where this noise is 0, and by its size this much uplift.
const PAINTED_CREST_NOISE: Spectrum = Spectrum::new(12.0, 2, 0.5);
const PAINTED_CRESTS: Linear = Linear(1.0, -0.8);

/// The mountains of a plan.
pub(super) struct Mountains {
    /// The uplift of those that are tuned together to the peak.
    pub tuned: Raster<f32>,
    /// Those that have a height of their own.
    pub drafts: Vec<Draft>,
    /// The ranges that the author has put somewhere, which raise land if they must.
    pub placed: Vec<Range>,
    /// The first edit that picks no range.
    pub fault: Option<EditError>,
}

/// What the mountains of a plan are drawn with.
pub(super) struct Ranges<'a> {
    pub grid: PlanGrid,
    pub folds: &'a Folds,
    /// The seed's ranges.
    pub random: &'a [Range],
    pub peak_m: f32,
    pub seed: Seed,
}

impl Ranges<'_> {
    /// Applies the recipe's edits to the seed's ranges, and adds its placed and painted ones.
    pub fn edited(&self, recipe: &Recipe) -> Mountains {
        let Self { grid, folds, peak_m, .. } = *self;
        let draft = |range: &Range, height_m: f32, key: Option<String>| Draft {
            uplift: folds.uplift(&[range.at_full_strength()]),
            half_width: range.half_width,
            height_m,
            key,
        };
        let (mut is_kept, mut fault) = (vec![true; self.random.len()], None);
        for (key, at) in recipe.placed.vacated(Feature::Range) {
            match self.random_at(at) {
                Some(index) => is_kept[index] = false,
                None => _ = fault.get_or_insert(EditError::nothing_at(key, Feature::Range)),
            }
        }
        let kept = self.random.iter().zip(is_kept).filter(|it| it.1);
        let mut tuned: Vec<_> = kept.map(|(range, _)| range.clone()).collect();
        let (mut drafts, mut placed) = (Vec::new(), Vec::new());
        for (key, it) in recipe.placed.moves(Feature::Range) {
            let Some(index) = self.random_at(&it.at) else { continue };
            let [from, to] = [it.at, it.to].map(|at| grid.position(share_of(&at)));
            let range = self.random[index].moved_by(to - from);
            match it.height_m {
                Some(m) => drafts.push(draft(&range, m as f32, Some(key + ".height_m"))),
                None => tuned.push(range.clone()),
            }
            placed.extend((from != to).then_some(range));
        }
        for (index, it) in recipe.placed.range.iter().enumerate() {
            let range = Range::placed(grid, it);
            let length = range.length() / (range.length() + HALF_HEIGHT_LENGTH);
            let share = recipe.settings.peak_m.map_or(PLACED_HEIGHT_SHARE.at(length), |_| 1.0);
            let key = it.height_m.map(|_| format!("place.range[{index}].height_m"));
            drafts.push(draft(
                &range,
                it.height_m.map_or(share.min(1.0) * peak_m, |m| m as f32),
                key,
            ));
            placed.push(range);
        }

        let mut left = Raster::filled(grid.size, 1.0_f32);
        for draft in &drafts {
            left.update_with(&draft.uplift, |left, uplift| left.min(DISPLACED.at(uplift)));
        }
        if let Some(sketch) = recipe.sketch {
            let height_m = |range: &Range| peak_m * libm::powf(range.strength, SIZE_EXPONENT);
            let random = tuned.drain(..).map(|range| draft(&range, height_m(&range), None));
            for mut draft in random.chain(self.painted(sketch)) {
                draft.uplift.update_with(&left, |uplift, left| uplift * left);
                drafts.push(draft);
            }
        }
        let tuned = folds.uplift(&tuned).zip_map(&left, |uplift, left| uplift * left);
        Mountains { tuned, drafts, placed, fault }
    }

    /// The seed's range that a position lies in most deeply.
    fn random_at(&self, at: &[f64; 2]) -> Option<usize> {
        let position = self.grid.position(share_of(at));
        let near = self.random.iter().map(|it| self.folds.half_widths_from(it, position));
        let near = near.enumerate().filter_map(|(index, out)| Some((index, out?)));
        near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
    }

    fn painted(&self, sketch: &Sketch) -> Option<Draft> {
        sketch.values().contains(&Paint::Mountains).then(|| {
            let grid = self.grid;
            let crests = PAINTED_CREST_NOISE.seeded(self.seed.derive("crests"));
            let mut uplift = grid.painted(sketch, Paint::Mountains, PAINTED_BLUR);
            uplift.update(|x, y, uplift| {
                if *uplift > 0.0 {
                    let noise = crests.at(grid.position(grid.size.share(x, y)));
                    *uplift *= PAINTED_CRESTS.at(noise.abs().min(1.0));
                }
            });
            Draft { uplift, half_width: PAINTED_HALF_WIDTH, height_m: self.peak_m, key: None }
        })
    }
}
