//! The text of rivers, bridges, lakes, the sea and caves.

use super::{Draft, MIN_SENTENCES, Narrator, Text};
use crate::{
    area::{
        Depth, Heading, Water,
        builder::plan::Cave,
        coarse::{Channel, Plot},
    },
    grid::{Cell, Direction},
    hydro::LakeKind,
    wording::significant,
};

/// The chances of mentioning a river's depth and a distant peak, so that neighbours read
/// differently.
const DEPTH_CHANCE: f32 = 0.5;
const PEAK_CHANCE: f32 = 0.3;
/// No river is described as narrower, since it can be swum.
const LEAST_WIDTH_M: f32 = 2.0;
/// In plots. A shore is close if it is one of the eight neighbours.
const CLOSE_SHORE: f32 = 1.5;

/// A river's width, as round a figure as a traveller would give.
pub fn metres(width_m: f32) -> String {
    significant(width_m.max(LEAST_WIDTH_M).into(), 1).to_string()
}

/// The key for how a river moves.
pub fn flow_key(channel: &Channel, water: Water) -> &'static str {
    match water.strength {
        _ if channel.fall_m.is_some() => "waterfall",
        _ if channel.current == Some(Heading::Down) => "sink",
        0 if channel.is_wide => "slack",
        0 => "pool",
        _ if channel.is_tidal => "tidal",
        1 => "slow",
        2 => "swift",
        _ => "rapids",
    }
}

impl Draft<'_> {
    pub(super) fn water(&mut self, water: Water) {
        match self.plan.grid.plots[self.plot] {
            Plot::River => self.river(water),
            Plot::Lake(lake) => {
                let is_salt = self.plan.grid.world.lakes[lake.0].kind == LakeKind::Salt;
                let facts = [("lake", self.narrator.lake(lake))];
                self.name("lake", &facts);
                self.say("water", if is_salt { "salt_lake" } else { "lake" }, &facts);
                self.still_water(water, "lake");
            }
            Plot::Pond => {
                self.name("pond", &[]);
                self.say("water", "pond", &[]);
                self.still_water(water, "lake");
            }
            _ => {
                let key = if self.plan.lanes.contains(&self.plot) { "lane" } else { "sea" };
                let sea = self.sea(self.plot);
                self.name(key, &[("sea", &sea)]);
                self.say("water", key, &[("sea", &sea)]);
                self.still_water(water, "sea");
            }
        }
    }

    /// The word for the direction of a plot's current, or of its river if it has none.
    pub(super) fn flow(&self, plot: Cell) -> String {
        let channel = &self.plan.grid.channels[&plot];
        self.word(
            channel.next.map_or(channel.downstream, |next| self.plan.grid.bearing(plot, next)),
        )
    }

    /// The plots that drain into this one, with their channels.
    fn inflows(&self) -> impl Iterator<Item = (Cell, &Channel)> {
        let linked = self.plan.grid.river_links.directions(self.plot);
        let channel =
            |way| self.plan.grid.channels.get_key_value(&self.plan.grid.size.step(self.plot, way));
        let channels = linked.filter_map(channel).map(|(&plot, channel)| (plot, channel));
        channels.filter(|(_, channel)| channel.next == Some(self.plot))
    }

    fn river(&mut self, water: Water) {
        let (plan, narrator) = (self.plan, self.narrator);
        let channel = &plan.grid.channels[&self.plot];
        let (flow, height) =
            (self.flow(self.plot), format!("{:.0}", channel.fall_m.unwrap_or(0.0)));
        let facts =
            [("river", narrator.river(channel.river)), ("flow", &flow), ("height", &height)];
        let is_spring = narrator.landmarks.dry_valleys.contains_key(&self.plot);
        // A river that comes in over the world's edge has its head elsewhere.
        let is_head = !channel.is_wide
            && plan.grid.river_links.directions(self.plot).count() < 2
            && plan
                .grid
                .layout
                .lattice
                .whole()
                .grown(-1)
                .contains(plan.grid.layout.spot(self.plot));
        let key = match flow_key(channel, water) {
            key @ ("waterfall" | "sink" | "pool" | "slack") => key,
            _ if is_spring => "spring",
            "slow" | "swift" | "rapids" if is_head => "head",
            key => key,
        };
        self.say("water", key, &facts);

        let tributary = self.inflows().find(|(_, other)| other.river != channel.river);
        if let Some((plot, other)) = tributary {
            let way = self.towards(plot);
            let facts = [facts[0], ("other", narrator.river(other.river)), ("way", &way)];
            if channel.fall_m.is_none() {
                self.name("junction", &facts);
            }
            self.say("water", "junction", &facts);
        }
        self.river_ends(channel, key);
        if channel.is_wide {
            if ["waterfall", "slack"].contains(&key) {
                self.name(key, &facts);
            }
            self.place_in_river(channel);
        }
        self.name(key, &facts);
        self.barred_way();
        self.waterfall_in_earshot();
        if ["slow", "swift", "rapids", "tidal"].contains(&key) {
            let width = metres(channel.hydraulics.width_m);
            let depth = if water.depth == Depth::Deep { "deep" } else { "shallow" };
            if !channel.is_wide && self.mentions("depth", DEPTH_CHANCE) {
                self.say("water", depth, &[("width", &width)]);
            }
            if self.sentences < MIN_SENTENCES {
                let is_gorge = plan.grid.ground[self.plot].slope >= plan.settings.gorge_slope;
                let key = if channel.is_wide { "wide_detail" } else { "river_detail" };
                self.say("water", if is_gorge { "gorge" } else { key }, &[]);
            }
        }
    }

    /// Describes the lake that a river leaves, and the still water that it enters.
    fn river_ends(&mut self, channel: &Channel, key: &str) {
        let river = self.narrator.river(channel.river);
        for direction in self.plan.grid.river_links.directions(self.plot) {
            let other = self.plan.grid.size.step(self.plot, direction);
            let still = match self.plan.grid.plots[other] {
                Plot::Lake(lake) => self.narrator.lake(lake).into(),
                Plot::Sea => self.sea(other),
                _ => continue,
            };
            let end = if channel.next == Some(other) { "mouth" } else { "outlet" };
            let facts = [("river", river), ("water", &still), ("way", &self.word(direction))];
            if key != "waterfall" {
                self.name(end, &facts);
            }
            self.say("water", end, &facts);
        }
    }

    fn still_water(&mut self, water: Water, kind: &str) {
        let inflow = self.inflows().next().map(|(plot, channel)| (plot, channel.river));
        if let Some((plot, river)) = inflow {
            let facts = [("river", self.narrator.river(river)), ("way", &self.towards(plot))];
            self.say("water", "inflow", &facts);
        } else if let Some(shore) = self.narrator.landmarks.shore[self.plot] {
            let way = self.towards(shore);
            let key = if self.plan.grid.layout.distance(self.plot, shore) < CLOSE_SHORE {
                "close"
            } else {
                "far"
            };
            self.say("offshore", key, &[("way", &way)]);
        }
        let peak = self.narrator.landmarks.peak_in_view(self.plan, self.plot);
        if let Some((peak, name)) = peak.filter(|_| self.mentions("peak", PEAK_CHANCE)) {
            self.say("near", "far_peak", &[("peak", name), ("way", &self.towards(peak))]);
        } else {
            self.say("offshore", if water.depth == Depth::Deep { kind } else { "shallows" }, &[]);
        }
    }

    /// Describes a wide river's plot by where it lies between the banks.
    fn place_in_river(&mut self, channel: &Channel) {
        let (plan, plot) = (self.plan, self.plot);
        let is_landing =
            |&(way, other): &(Direction, Cell)| plan.is_dry(other) && plan.way(plot, way).is_some();
        let (river, width) =
            (self.narrator.river(channel.river), metres(channel.hydraulics.width_m));
        match plan.grid.beside(plot).find(is_landing) {
            Some((way, land)) => {
                let key = if plan.grid.islands.contains(&land) { "by_island" } else { "by_bank" };
                let facts = [("river", river), ("way", &self.word(way))];
                self.name(key, &facts);
                self.say("water", key, &facts);
            }
            None if plan.grid.size.neighbours(plot).any(|(_, other)| plan.is_dry(other)) => {}
            None => {
                self.name("midstream", &[("river", river)]);
                self.say("water", "midstream", &[("width", &width)]);
            }
        }
    }

    /// Tells what keeps a swimmer from a bank or from more water just over a sector's border.
    fn barred_way(&mut self) {
        let (plan, plot) = (self.plan, self.plot);
        let is_wide = |it: Cell| plan.grid.channels.get(&it).is_some_and(|it| it.is_wide);
        let is_barred = |&(way, other): &(Direction, Cell)| {
            let is_near = plan.is_dry(other) || plan.grid.plots[other].is_wet() && is_wide(plot);
            is_near && plan.way(plot, way).is_none() && plan.is_barred(plot, way)
        };
        if let Some((way, other)) = plan.grid.beside(plot).find(is_barred) {
            let key = if plan.is_dry(other) { "barred_bank" } else { "barred_lane" };
            self.say("water", key, &[("way", &self.word(way))]);
        }
    }
}

impl Narrator<'_> {
    /// The text of a cave's stream, at this place along it.
    pub fn cave(&self, cave: &Cave, index: usize) -> Text {
        let (plot, channel) = cave.stream[index];
        let mut draft = self.draft(plot);
        let flow = channel.next.map(|next| draft.towards(next)).unwrap_or_default();
        let facts = [("river", self.river(channel.river)), ("flow", &flow)];
        let key = match index {
            0 => "shaft",
            _ if plot == cave.spring() => "rising",
            _ => "cave",
        };
        draft.name(key, &facts);
        draft.say("cave", key, &facts);
        match cave.ledge.filter(|&(_, beside)| beside == plot) {
            Some((ledge, _)) => draft.say("cave", "by_ledge", &[("way", &draft.towards(ledge))]),
            None => draft.say("cave", "detail", &[]),
        }
        draft.text
    }

    /// The text of the dry ledge beside a plot of a cave's stream.
    pub fn ledge(&self, cave: &Cave, ledge: Cell, stream: Cell) -> Text {
        let mut draft = self.draft(ledge);
        let way = draft.towards(stream);
        let facts = [("river", self.river(cave.stream[0].1.river)), ("way", &way)];
        draft.name("ledge", &facts);
        draft.say("cave", "ledge", &facts);
        draft.say("cave", "detail", &[]);
        draft.text
    }
}
