//! Names and descriptions, composed from what is really at each place.

mod built;
mod land;
mod landmarks;
mod phrasebook;
mod template;
mod water;

use super::plan::{AreaPlan, Town};
use crate::{
    area::{At, Keyword, Kind, coarse::heading, seams::Text},
    grid::{Cell, Direction},
    hydro::{LakeId, RiverId},
    wording::capitalised,
};
use landmarks::Landmarks;
pub use phrasebook::{PhraseError, Phrasebook};
use template::Facts;

/// Optional sentences stop at this count, which keeps a room to a few lines of a terminal.
const MAX_SENTENCES: usize = 4;
/// A description with fewer sentences than this always gets a detail.
const MIN_SENTENCES: usize = 3;

/// Writes the text of any location of a plan.
pub struct Narrator<'a> {
    plan: &'a AreaPlan<'a>,
    phrases: &'a Phrasebook,
    landmarks: Landmarks<'a>,
}

impl<'a> Narrator<'a> {
    pub fn new(plan: &'a AreaPlan, phrases: &'a Phrasebook) -> Self {
        Self { plan, phrases, landmarks: Landmarks::new(plan) }
    }

    /// An area is called after its largest river, and a part of a world after a settlement too, so
    /// that neighbours differ.
    pub fn area_name(&self, river: Option<RiverId>, town: Option<&Town>) -> String {
        let (plan, town) = (self.plan, town.map(|town| ("town", &*town.name)));
        let is_part = plan.window != plan.grid.layout.lattice.whole();
        let (key, facts) = match (river.map(|it| ("river", self.river(it))), town) {
            (Some(river), Some(town)) if is_part => ("area_river_town", vec![river, town]),
            (Some(river), _) => ("area_river", vec![river]),
            (None, Some(town)) => ("area_town", vec![town]),
            (None, None) => ("area", vec![]),
        };
        capitalised(self.phrases.say("name", key, &facts, At::new(0, 0, 0), plan.seed).trim())
    }

    pub fn surface(&self, plot: Cell, kind: Kind) -> Text {
        let mut draft = self.draft(plot);
        match kind {
            Kind::Land => draft.land(None),
            Kind::Coast(coast) => draft.land(Some(coast)),
            Kind::Water(water) => draft.water(water),
            Kind::Bridge { water, .. } => draft.bridge(water),
        }
        draft.text
    }

    /// The text that a bridge's plot has without it.
    pub fn under_bridge(&self, plot: Cell) -> Text {
        let water = self.plan.settings.water.of(&self.plan.grid.channels[&plot]);
        self.surface(plot, Kind::Water(water))
    }

    pub fn is_over_cave(&self, plot: Cell) -> bool {
        self.landmarks.dry_valleys.contains_key(&plot)
    }

    fn draft(&self, plot: Cell) -> Draft<'_> {
        Draft { narrator: self, plan: self.plan, plot, text: Text::default(), sentences: 0 }
    }

    fn river(&self, river: RiverId) -> &'a str {
        self.plan.grid.world.names.river(river).unwrap_or_default()
    }

    fn lake(&self, lake: LakeId) -> &'a str {
        self.plan.grid.world.names.lake(lake).unwrap_or_default()
    }
}

/// The text of one location, as it is written.
struct Draft<'a> {
    narrator: &'a Narrator<'a>,
    plan: &'a AreaPlan<'a>,
    plot: Cell,
    text: Text,
    sentences: usize,
}

impl Draft<'_> {
    fn phrase(&self, section: &str, key: &str, facts: &Facts) -> String {
        let at = self.plan.grid.layout.at(self.plot);
        self.narrator.phrases.say(section, key, facts, at, self.plan.seed)
    }

    fn word(&self, direction: Direction) -> String {
        self.phrase("direction", heading(direction).word(), &[])
    }

    /// The word for the direction of another plot.
    fn towards(&self, other: Cell) -> String {
        self.word(self.plan.grid.bearing(self.plot, other))
    }

    /// Names the location, unless something more notable has.
    fn name(&mut self, key: &str, facts: &Facts) {
        if self.text.name.is_empty() {
            self.text.name = capitalised(self.phrase("name", key, facts).trim());
        }
    }

    fn say(&mut self, section: &str, key: &str, facts: &Facts) {
        let sentence = capitalised(self.phrase(section, key, facts).trim());
        if !sentence.is_empty() {
            if self.sentences > 0 {
                self.text.description.push(' ');
            }
            self.text.description.push_str(&sentence);
            self.sentences += 1;
        }
    }

    /// Whether to add something that could be left out, with this chance while there is room.
    fn mentions(&self, topic: &str, chance: f32) -> bool {
        self.sentences < MAX_SENTENCES && self.plan.random(topic, self.plot) < chance
    }
}
