//! The text of dry locations: the ground, its shape, and what is near.

use super::{Draft, MIN_SENTENCES, water::flow_key};
use crate::{
    area::{
        Coast, Keyword, Way,
        builder::{coasts::waterside, plan::LandUse},
        coarse::{HILL_SLOPE, MOUNTAIN_SLOPE, Plot, bearing},
    },
    climate::Biome,
    grid::{Cell, Direction, Point},
    hydro::Hydraulics,
    world::names::is_open_sea,
};

/// Land with less slope than this is level.
const GENTLE_SLOPE: f32 = 0.015;
/// In plots. A nearer peak lends its name to a location.
const CLOSE_PEAK: f32 = 3.0;
/// The chance of mentioning each optional topic, so that neighbours read differently.
const RELIEF_CHANCE: f32 = 0.3;
const DETAIL_CHANCE: f32 = 0.3;
const TOWN_CHANCE: f32 = 0.5;
const CLOSE_PEAK_CHANCE: f32 = 0.5;
const FAR_PEAK_CHANCE: f32 = 0.25;
const WATER_CHANCE: f32 = 0.6;
const BROOK_CHANCE: f32 = 0.7;
/// A wider stream cannot be jumped.
const WIDEST_BROOK_M: f32 = 3.0;

impl Draft<'_> {
    pub(super) fn land(&mut self, coast: Option<Coast>) {
        let cover = self.cover();
        let is_built = self.buildings();
        let is_seaside = coast.is_some_and(|coast| coast != Coast::Bank);
        let is_island = self.plan.grid.islands.contains(&self.plot);
        let is_wild = !is_built && !is_seaside && !is_island;
        if is_wild {
            self.say("ground", cover, &[]);
        } else if is_island {
            self.say("shore", "island", &[]);
        }
        let is_summit = self.summit();
        self.dry_valley();
        // A road's title wins over a bank's, so that it can be followed by its name.
        self.road();
        if is_island {
            self.name("island", &[]);
        }
        coast.inspect(|&coast| self.shore(coast));
        self.barred_water();
        if is_wild && !is_summit && (self.sentences < 2 || self.mentions("relief", RELIEF_CHANCE)) {
            self.relief();
        }
        if is_seaside && !is_built {
            self.say("hinterland", cover, &[]);
        }
        self.waterfall_in_earshot();
        let ground = self.phrase("ground_name", cover, &[]);
        self.surroundings(coast.is_some(), &ground);
        self.name("ground", &[("ground", &ground)]);
        if is_wild && (self.sentences < MIN_SENTENCES || self.mentions("detail", DETAIL_CHANCE)) {
            self.say("detail", cover, &[]);
        }
    }

    /// The key of what covers the ground.
    fn cover(&self) -> &'static str {
        match self.plan.patches[self.plot].biome {
            _ if self.plan.land_use.get(&self.plot) == Some(&LandUse::Farm) => "farm",
            Biome::Water | Biome::Outside => "marsh",
            Biome::SaltFlat => "salt",
            biome => biome.name(),
        }
    }

    /// Describes a named peak, if there is one.
    fn summit(&mut self) -> bool {
        let summit = self.plan.grid.summits.get(&self.plot);
        if let Some(summit) = summit {
            let facts = [("peak", &*summit.name), ("height", &format!("{:.0}", summit.height_m))];
            self.name("summit", &facts);
            self.say("relief", "summit", &facts);
        }
        summit.is_some()
    }

    fn shore(&mut self, coast: Coast) {
        let Some((direction, water)) = waterside(self.plan, self.plot) else { return };
        let (way, side) = (self.word(direction), self.word(direction.opposite()));
        match self.plan.grid.plots[water] {
            Plot::Lake(lake) => {
                let facts = [("lake", self.narrator.lake(lake)), ("way", &way), ("side", &side)];
                self.name("lake_shore", &facts);
                self.say("shore", "lake", &facts);
            }
            Plot::Pond => {
                self.name("pond_shore", &[]);
                self.say("shore", "pond", &[("way", &way)]);
            }
            Plot::River => {
                let channel = &self.plan.grid.channels[&water];
                let flow = self.flow(water);
                let river = self.narrator.river(channel.river);
                let facts = [("river", river), ("way", &way), ("side", &side), ("flow", &flow)];
                self.name("bank", &facts);
                self.say("shore", flow_key(channel, self.plan.settings.water.of(channel)), &facts);
            }
            _ => {
                let sea = self.sea(water);
                let facts = [("sea", &*sea), ("way", &way)];
                self.name(coast.word(), &facts);
                self.say("shore", coast.word(), &facts);
            }
        }
    }

    /// The sea at a plot, with its article.
    pub(super) fn sea(&self, plot: Cell) -> String {
        match self.narrator.landmarks.sea_name(self.plan, plot) {
            Some(name) if is_open_sea(name) || name.starts_with("Gulf ") => {
                self.phrase("sea_name", "with_article", &[("sea", name)])
            }
            Some(name) => name.into(),
            None => self.phrase("sea_name", "unnamed", &[]),
        }
    }

    fn dry_valley(&mut self) {
        if let Some(&river) = self.narrator.landmarks.dry_valleys.get(&self.plot) {
            let facts = [("river", self.narrator.river(river))];
            self.name("dry_valley", &facts);
            self.say("near", "dry_valley", &facts);
        }
    }

    /// Tells what keeps one from water that lies just over a sector's border.
    fn barred_water(&mut self) {
        let (plan, plot) = (self.plan, self.plot);
        let is_barred = |&(way, _): &(Direction, Cell)| {
            plan.way(plot, way).is_none() && plan.is_barred(plot, way)
        };
        if let Some((way, water)) = plan.grid.beside(plot).find(is_barred) {
            let river = self.narrator.river(plan.grid.channels[&water].river);
            let facts = [("river", river), ("way", &self.word(way))];
            self.name("barred", &facts);
            self.say("shore", "barred", &facts);
        }
    }

    fn relief(&mut self) {
        let (plan, here) = (self.plan, self.plan.grid.ground[self.plot]);
        let (mut uphill, mut higher, mut around) = (Point::default(), 0, 0);
        for (direction, next) in plan.grid.size.neighbours(self.plot) {
            if plan.grid.plots[next] != Plot::Absent {
                let (rise_m, (x, y)) =
                    (plan.grid.ground[next].height_m - here.height_m, direction.offset());
                uphill = uphill + Point::new(x as f32, y as f32) * rise_m;
                (higher, around) = (higher + usize::from(rise_m > 0.0), around + 1);
            }
        }
        let key = match plan.patches[self.plot].slope {
            ..GENTLE_SLOPE => "level",
            _ if higher == 0 && around == Direction::ALL.len() => "top",
            ..HILL_SLOPE => "gentle",
            ..MOUNTAIN_SLOPE => "hilly",
            _ => "steep",
        };
        let [up, down] = [bearing(uphill), bearing(uphill).opposite()].map(|way| self.word(way));
        self.say("relief", key, &[("up", &up), ("down", &down)]);
    }

    pub(super) fn waterfall_in_earshot(&mut self) {
        if let Some(fall) =
            self.narrator.landmarks.waterfall[self.plot].filter(|&it| it != self.plot)
        {
            let river = self.narrator.river(self.plan.grid.channels[&fall].river);
            let is_its_bank = self.plan.grid.plots[self.plot] == Plot::Dry
                && waterside(self.plan, self.plot).is_some_and(|(_, water)| water == fall);
            if !is_its_bank {
                self.say("near", "waterfall", &[("river", river), ("way", &self.towards(fall))]);
            }
        }
    }

    /// A few of the things around, of which one may also lend its name.
    fn surroundings(&mut self, is_coast: bool, ground: &str) {
        let (landmarks, plot) = (&self.narrator.landmarks, self.plot);
        let is_in_town = matches!(self.plan.land_use.get(&plot), Some(LandUse::Street(_)));
        if let Some(town) = landmarks.town[plot].filter(|_| !is_in_town) {
            let (way, side) = (self.towards(town), self.word(self.plan.grid.bearing(town, plot)));
            let town = &*self.plan.towns[landmarks.towns[&town]].name;
            self.name("near_town", &[("ground", ground), ("town", town), ("side", &side)]);
            if !self.plan.signposts.contains_key(&plot) && self.mentions("town", TOWN_CHANCE) {
                self.say("near", "town", &[("town", town), ("way", &way)]);
            }
        }
        if !is_coast {
            self.water_nearby(ground);
        }
        if let Some((peak, name)) = landmarks.peak_in_view(self.plan, plot) {
            let is_close = self.plan.grid.layout.distance(plot, peak) < CLOSE_PEAK;
            if is_close {
                self.name("near_peak", &[("ground", ground), ("peak", name)]);
            }
            if self.mentions("peak", if is_close { CLOSE_PEAK_CHANCE } else { FAR_PEAK_CHANCE }) {
                let key = if is_close { "peak" } else { "far_peak" };
                self.say("near", key, &[("peak", name), ("way", &self.towards(peak))]);
            }
        }
    }

    fn water_nearby(&mut self, ground: &str) {
        let (plan, landmarks, plot) = (self.plan, &self.narrator.landmarks, self.plot);
        if landmarks.dry_valleys.contains_key(&plot) {
            return;
        }
        // Water is only said to lie some way if one can walk that way.
        let is_wanted = |&water: &Cell| {
            let way = plan.way(plot, plan.grid.bearing(plot, water));
            matches!(way, Some(Way::Walk | Way::Road)) && self.mentions("water", WATER_CHANCE)
        };
        let [river, still] =
            [&landmarks.river, &landmarks.still_water].map(|it| it[plot].filter(is_wanted));
        let pond = plan.grid.ground[plot].lake.filter(|_| landmarks.still_water[plot].is_none());
        if let Some(lake) = pond {
            let facts = [("ground", ground), ("lake", self.narrator.lake(lake))];
            self.name("near_lake", &facts);
            self.say("near", "pond", &facts);
        } else if let Some(channel) = river {
            let (way, flow) = (self.towards(channel), self.flow(channel));
            let river = self.narrator.river(plan.grid.channels[&channel].river);
            self.name("near_river", &[("ground", ground), ("river", river)]);
            self.say("near", "river", &[("river", river), ("way", &way), ("flow", &flow)]);
        } else if let Some(water) = still {
            let way = self.towards(water);
            if let Plot::Lake(lake) = plan.grid.plots[water] {
                let lake = self.narrator.lake(lake);
                self.name("near_lake", &[("ground", ground), ("lake", lake)]);
                self.say("near", "lake", &[("lake", lake), ("way", &way)]);
            } else {
                self.say("near", "sea", &[("sea", &self.sea(water)), ("way", &way)]);
            }
        } else if let Some(brook) =
            plan.grid.brooks.get(&plot).filter(|_| self.mentions("brook", BROOK_CHANCE))
        {
            let traced = landmarks.river[plot].map(|channel| plan.grid.channels[&channel].river);
            let flow = self.word(brook.direction);
            match brook.river {
                Some(river) if traced != Some(river) => {
                    let is_narrow = Hydraulics::width_m(brook.discharge_m3s) <= WIDEST_BROOK_M;
                    let facts = [
                        ("ground", ground),
                        ("river", self.narrator.river(river)),
                        ("flow", &flow),
                    ];
                    self.name("near_brook", &facts);
                    self.say("near", if is_narrow { "brook" } else { "stream" }, &facts);
                }
                None if traced.is_none() => self.say("near", "rill", &[("flow", &flow)]),
                _ => {}
            }
        }
    }
}
