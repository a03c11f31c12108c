//! The text of what people have made: settlements, roads, bridges and fords.

use super::{Draft, water::metres};
use crate::{
    area::{
        At, Water,
        builder::plan::{Bridge, Deck, LandUse, Route, Signpost},
    },
    world::TownSize,
};

/// The chance that a plain stretch of road is described. Its title and its exits always show it.
const ROAD_CHANCE: f32 = 0.55;
/// The widest rivers that planks, one low span and one high arch can cross.
const PLANKS_M: f32 = 8.0;
const ONE_SPAN_M: f32 = 14.0;
const HIGH_ARCH_M: f32 = 35.0;
/// A wider river has a long ford.
const SHORT_FORD_M: f32 = 15.0;

impl Draft<'_> {
    /// Describes a settlement or a ruin, if there is one.
    pub(super) fn buildings(&mut self) -> bool {
        match self.plan.land_use.get(&self.plot) {
            Some(&LandUse::Street(town)) => {
                let town = &self.plan.towns[town];
                let side = self.word(self.plan.grid.bearing(town.plot, self.plot));
                let facts = [("town", &*town.name), ("side", &side)];
                let (title, key) = match (town.plot == self.plot, town.size) {
                    (true, TownSize::Hamlet) => ("town", "hamlet"),
                    (true, TownSize::Village) => ("town", "village"),
                    (true, _) => ("town", "town"),
                    (false, TownSize::Hamlet | TownSize::Village) => ("cottages", "cottages"),
                    (false, _) => ("street", "street"),
                };
                self.name(title, &facts);
                self.say("built", key, &facts);
                self.say("built", "town_life", &[]);
            }
            Some(LandUse::Ruin(name)) => {
                self.name("ruin", &[("ruin", name)]);
                self.say("built", "ruin", &[("ruin", name)]);
            }
            Some(LandUse::Farm) | None => return false,
        }
        true
    }

    /// A road's one name, with its article.
    fn road_name(&self, route: &Route) -> String {
        let (key, fact) = match &route.name {
            Some(name) => ("named", ("road", &**name)),
            None => ("lane", ("to", &*route.to)),
        };
        self.narrator.phrases.say("road_name", key, &[fact], At::new(0, 0, 0), self.plan.seed)
    }

    pub(super) fn road(&mut self) {
        let plan = self.plan;
        let Some(&Signpost { route, back, on }) = plan.signposts.get(&self.plot) else { return };
        let (route, is_built) = (&plan.routes[route], plan.land_use.contains_key(&self.plot));
        let ways: Vec<_> = plan.roads.directions(self.plot).collect();
        // Where two stretches meet, each takes the other to go straight on.
        let (back, on) = match ways[..] {
            [one, other] if !ways.contains(&on) => (back, if one == back { other } else { one }),
            [one, other] if !ways.contains(&back) => (if one == on { other } else { one }, on),
            [only] => (only, only),
            _ => (back, on),
        };
        let is_whole = ways.contains(&back) && ways.contains(&on);
        let (road, [back, way]) = (self.road_name(route), [back, on].map(|it| self.word(it)));
        let (from, to) = (&*route.from, &*route.to);
        let facts = [("road", &*road), ("back", &back), ("from", from), ("way", &way), ("to", to)];
        let is_centre = self.narrator.landmarks.town[self.plot] == Some(self.plot);
        let key = match ways.len() {
            _ if is_centre => return,
            1 => "road_end",
            2 => "road",
            _ if is_whole => "fork",
            _ => "crossroads",
        };
        self.name(if ways.len() > 2 { "fork" } else { "road" }, &facts);
        if key != "road" || !is_built && self.mentions("road", ROAD_CHANCE) {
            self.say("near", key, &facts);
        }
    }

    pub(super) fn bridge(&mut self, water: Water) {
        let (channel, flow) = (&self.plan.grid.channels[&self.plot], self.flow(self.plot));
        let Bridge { deck, has_road, bank: (bank, steps) } = self.plan.bridges[&self.plot];
        let width_m = channel.hydraulics.width_m;
        let (title, key) = match (deck, has_road) {
            (Deck::Ford, _) if width_m <= SHORT_FORD_M => ("ford", "ford"),
            (Deck::Ford, _) => ("ford", "long_ford"),
            (Deck::Low, true) if width_m <= ONE_SPAN_M => ("bridge", "bridge"),
            (Deck::Low, true) => ("bridge", "long_bridge"),
            (Deck::High, true) if width_m <= HIGH_ARCH_M => ("high_bridge", "high_bridge"),
            (Deck::High, true) => ("high_bridge", "viaduct"),
            (Deck::Low, false) if width_m <= PLANKS_M => ("footbridge", "footbridge"),
            (Deck::Low, false) => ("footbridge", "long_footbridge"),
            (Deck::High, false) => ("rope_bridge", "rope_bridge"),
        };
        let (river, width) = (self.narrator.river(channel.river), metres(width_m));
        let facts =
            [("river", river), ("flow", &flow), ("width", &width), ("way", &self.word(bank))];
        self.name(title, &facts);
        self.say("built", key, &facts);
        if channel.is_wide {
            self.say("built", if steps == 1 { "by_bank" } else { "mid_crossing" }, &facts);
        }
        let water_key = match (deck, water.strength) {
            (_, 0) => "over_slack",
            (Deck::Ford, _) => "wading",
            (_, 1) => "over_slow",
            _ => "over_fast",
        };
        self.say("built", water_key, &facts);
        self.road();
        self.waterfall_in_earshot();
    }
}
