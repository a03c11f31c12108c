//! Edits of the land: that they do what they say, and change nothing far away.

use thalweg::{
    grid::{Cell, Point, Raster, Size},
    hydro::{Cover, DropKind, Lake, Water, laws::Examiner},
    world::{Config, Source, World, config::ResolvedConfig, stages},
};

use crate::{preset, sketches};

fn config(seed: u64, settings: &[&str], placed: &str) -> Config {
    let mut config = preset("continent", &[&["world.size=256"], settings].concat());
    (config.world.seed, config.place) = (seed, toml::from_str(placed).unwrap());
    config
}

/// A world without its names and people, which these tests do not need.
struct Land {
    elevation_m: Raster<f32>,
    water: Water,
    lakes: Vec<Lake>,
}

impl Land {
    fn of(config: &Config, source: Source) -> Self {
        let terrain = stages::checked_terrain(config, source, &mut |_| {}).unwrap();
        let config = ResolvedConfig::new(config, &terrain);
        let (climate, runoff_mm) = stages::climate(&config, &terrain);
        let water = stages::water(&config, &terrain, &climate, runoff_mm, &mut |_| {}).unwrap();
        let examiner = Examiner::new(&terrain.frame, &terrain.elevation_m, &water, config.terms());
        assert_eq!(examiner.first_breach(), None);
        let lakes = thalweg::hydro::find_lakes(&terrain.frame, &water);
        Self { elevation_m: terrain.elevation_m, water, lakes }
    }

    fn generated(seed: u64, placed: &str) -> Self {
        Self::of(&config(seed, &[], placed), Source::Seed)
    }

    fn size(&self) -> Size {
        self.elevation_m.size()
    }

    fn position(&self, cell: Cell) -> Point {
        let (x, y) = self.size().xy(cell);
        self.size().share(x, y)
    }

    fn summit(&self, is_chosen: impl Fn(Point) -> bool) -> (Point, f32) {
        let cells = self.size().cells().filter(|&cell| is_chosen(self.position(cell)));
        let top =
            cells.max_by(|&a, &b| self.elevation_m[a].total_cmp(&self.elevation_m[b])).unwrap();
        (self.position(top), self.elevation_m[top])
    }

    fn lake_at(&self, at: Point) -> Option<&Lake> {
        let cell = self.size().cell_at(self.size().at_share(at));
        self.lakes.iter().find(|lake| lake.cells.contains(&cell))
    }

    /// Asserts that far land keeps its height to within 10 m or 2 %, and its rivers to within a cell.
    fn assert_same_far_away(&self, edited: &Self, is_far: impl Fn(Point) -> bool, case: &str) {
        let is_far_land =
            |&cell: &Cell| self.elevation_m[cell] > 0.0 && is_far(self.position(cell));
        let far: Vec<_> = self.size().cells().filter(is_far_land).collect();
        let is_level = |&&cell: &&Cell| {
            let old_m = self.elevation_m[cell];
            (edited.elevation_m[cell] - old_m).abs() < (0.02 * old_m).max(10.0)
        };
        let rivers = || far.iter().filter(|&&cell| self.water.cover[cell].is_channel());
        let is_still_river = |&&cell: &&Cell| {
            let mut near = self.size().square_around(self.size().centre(cell), 1.0);
            near.any(|cell| edited.water.cover[cell].is_channel())
        };
        let heights = far.iter().filter(is_level).count() as f32 / far.len() as f32;
        let courses = rivers().filter(is_still_river).count() as f32 / rivers().count() as f32;
        println!(
            "{case}: {} far cells keep {heights:.3} of heights, {courses:.3} of rivers",
            far.len()
        );
        assert!(
            far.len() > 1000 && heights > 0.85 && courses > 0.94,
            "{case}: {heights}, {courses}"
        );
    }
}

fn written(at: Point) -> String {
    format!("[{}, {}]", at.x, at.y)
}

/// How far a position is from the northern range of these tests.
fn from_range(at: Point) -> f32 {
    at.project(Point::new(0.3, 0.3), Point::new(0.62, 0.32)).1.length()
}

fn northern_range(shift: f32) -> String {
    let [from, to] = [0.3, 0.6].map(|x| written(Point::new(x + shift, 0.3 + shift)));
    format!("{{ path = [{from}, {to}] }}")
}

#[test]
fn adding_or_moving_a_range_leaves_far_land_as_it_was() {
    for seed in 1..=3 {
        let [added, moved] = [0.0, 0.02]
            .map(|shift| Land::generated(seed, &format!("range = [{}]", northern_range(shift))));
        let is_far = |at| from_range(at) > 0.28;
        Land::generated(seed, "").assert_same_far_away(
            &added,
            is_far,
            &format!("added, seed {seed}"),
        );
        added.assert_same_far_away(&moved, is_far, &format!("moved, seed {seed}"));
    }
}

#[test]
fn ranges_on_a_drawn_continent_have_their_heights_and_move_alone() {
    for seed in 1..=2 {
        let [before, after] = [0.0, 0.02].map(|shift| {
            let southern = "{ path = [[0.3, 0.72], [0.55, 0.7]], width_km = 200, height_m = 2500 }";
            let placed = format!("range = [{}, {southern}]", northern_range(shift));
            let settings = ["world.width_km=3000", "terrain.peak_m=6000"];
            Land::of(&config(seed, &settings, &placed), Source::Sketch(sketches::truth()))
        });
        before.assert_same_far_away(
            &after,
            |at| from_range(at) > 0.28,
            &format!("drawn, seed {seed}"),
        );
        let [northern, southern] =
            [0.0..0.5, 0.55..1.0].map(|rows| after.summit(|at| rows.contains(&at.y)));
        assert!(
            (northern.1 - 6000.0).abs() < 60.0 && from_range(northern.0) < 0.06,
            "{northern:?}"
        );
        assert!(
            (southern.1 - 2500.0).abs() < 25.0 && (southern.0.y - 0.71).abs() < 0.05,
            "{southern:?}"
        );
    }
}

#[test]
fn a_generated_range_is_removed_or_moved_and_the_others_keep_their_heights() {
    for seed in 1..=2 {
        let generated = |placed: &str| {
            let settings = ["world.width_km=1500", "terrain.plateaus=0", "terrain.volcanoes=0"];
            Land::of(&config(seed, &settings, placed), Source::Seed)
        };
        let before = generated("");
        let (at, top_m) = before.summit(|_| true);
        let removed = generated(&format!("remove = [{{ kind = 'range', at = {} }}]", written(at)));
        let left_m = removed.summit(|other| (other - at).length() < 0.02).1;
        assert!(left_m < 0.6 * top_m, "seed {seed}: {left_m} of {top_m}");
        let (size, lost_m) =
            (before.size(), |cell| before.elevation_m[cell] - removed.elevation_m[cell]);
        let range: Vec<_> =
            size.cells().step_by(7).filter(|&cell| lost_m(cell) > 0.2 * top_m).collect();
        let is_far =
            |at: Point| range.iter().all(|&cell| (before.position(cell) - at).length() > 0.25);
        before.assert_same_far_away(&removed, is_far, &format!("removed, seed {seed}"));

        let to = at.towards(Point::new(0.5, 0.5), 0.3);
        let [at, to] = [at, to].map(written);
        let moved = generated(&format!(
            "move = [{{ kind = 'range', at = {at}, to = {to}, height_m = 9000 }}]"
        ));
        assert!((moved.summit(|_| true).1 - 9000.0).abs() < 90.0, "seed {seed}");
    }
}

#[test]
fn a_generated_lake_is_removed_or_moved_and_no_other_land_changes() {
    for seed in 1..=2 {
        let before = Land::generated(seed, "");
        let lake = &before.lakes[0];
        let deepest = lake
            .cells
            .iter()
            .min_by(|&&a, &&b| before.elevation_m[a].total_cmp(&before.elevation_m[b]));
        let at = before.position(*deepest.unwrap());
        let removed =
            Land::generated(seed, &format!("remove = [{{ kind = 'lake', at = {} }}]", written(at)));
        assert!(
            lake.cells.iter().all(|&cell| removed.water.cover[cell] != Cover::Lake),
            "seed {seed}"
        );
        let changed = |cell: &Cell| before.elevation_m[*cell] != removed.elevation_m[*cell];
        assert!(
            before.size().cells().filter(changed).count() < 2 * lake.cells.len(),
            "seed {seed}"
        );

        // The low river that is furthest from the sea has water for a lake.
        let is_dry = before.elevation_m.map(|m| m > 0.0);
        let (inland, size) = (thalweg::grid::clearance(&is_dry), before.size());
        let is_site = |&cell: &Cell| {
            before.water.cover[cell] == Cover::River && (before.position(cell) - at).length() > 0.15
        };
        let site = size.cells().filter(is_site).max_by(|&a, &b| inland[a].total_cmp(&inland[b]));
        let to = before.position(site.unwrap());
        let moved =
            format!("move = [{{ kind = 'lake', at = {}, to = {} }}]", written(at), written(to));
        let moved = Land::generated(seed, &moved);
        let share = moved.lake_at(to).unwrap().cells.len() as f32 / lake.cells.len() as f32;
        assert!(moved.lake_at(at).is_none() && (0.5..2.0).contains(&share), "seed {seed}: {share}");

        let added = Land::generated(seed, &format!("lake = [{{ at = {} }}]", written(to)));
        before.assert_same_far_away(
            &added,
            |it| (it - to).length() > 0.2,
            &format!("lake, seed {seed}"),
        );
    }
}

#[test]
fn a_placed_river_passes_its_lake_and_has_its_discharge_and_its_waterfall() {
    let placed = "lake = [{ at = [0.5, 0.45], name = 'Mirror' }]
        [[river]]
        path = [[0.45, 0.28], [0.5, 0.45], [0.45, 0.6], [0.47, 0.75]]
        discharge_m3s = 9000
        waterfalls = [{ at = [0.45, 0.6], height_m = 70 }]";
    for (seed, size) in [(1, "world.size=200"), (2, "world.size=256"), (3, "world.size=400")] {
        let config = config(seed, &["world.width_km=2000", size], placed);
        let world = World::build(config, Source::Sketch(sketches::truth()), &mut |_| {}).unwrap();
        let (size, water) = (world.frame.size(), &world.water);
        let examiner = Examiner::new(&world.frame, &world.elevation_m, water, world.config.terms());
        assert_eq!(examiner.first_breach(), None);
        let on_grid = |x, y| size.at_share(Point::new(x, y));
        let spring = size.cell_at(on_grid(0.45, 0.28));
        let way: Vec<_> = std::iter::successors(Some(spring), |&it| water.downstream(it)).collect();
        let lake =
            world.lakes.iter().find(|it| it.cells.contains(&size.cell_at(on_grid(0.5, 0.45))));
        assert!(way.iter().any(|cell| lake.unwrap().cells.contains(cell)), "seed {seed}");

        let nearest = |at: Point| {
            let distance = |cell: Cell| (size.centre(cell) - at).length();
            way.iter().copied().min_by(|&a, &b| distance(a).total_cmp(&distance(b))).unwrap()
        };
        let [upper_m3s, last_m3s] =
            [on_grid(0.46, 0.31), on_grid(0.47, 0.75)].map(|at| water.discharge_m3s[nearest(at)]);
        assert!(
            (9000.0..9200.0).contains(&last_m3s) && upper_m3s < 3000.0,
            "seed {seed}: {last_m3s}"
        );

        let mut reaches = world.rivers.reaches();
        let has_fall = reaches.any(|(_, reach)| {
            reach.drops.iter().any(|drop| {
                let brink = reach.cells[drop.steps.start];
                drop.kind == DropKind::Waterfall
                    && (65.0..85.0).contains(&drop.height_m)
                    && way.contains(&brink)
                    && (size.centre(brink) - on_grid(0.45, 0.6)).length() < 3.0
            })
        });
        assert!(has_fall, "seed {seed}");
    }
}

#[test]
fn an_edit_that_cannot_be_made_says_why() {
    let range = "range = [{ path = [[0.3, 0.5], [0.7, 0.5]], width_km = 3, height_m = 12000 }]";
    let fall = "river = [{ path = [[0.4, 0.4], [0.5, 0.6]], waterfalls = [{ at = [0.9, 0.1] }] }]";
    for (placed, expected) in [
        (
            "remove = [{ kind = 'lake', at = [0.01, 0.01] }]",
            "place.remove[0].at: the seed made no lake",
        ),
        (
            "move = [{ kind = 'range', at = [0.5, 0.5], to = [0.6, 0.5] }]",
            "place.move[0].at: the seed made no range",
        ),
        (
            "move = [{ kind = 'lake', at = [0.5, 0.5], to = [2, 0.5] }]",
            "place.move[0].to: 2 is out of range",
        ),
        (range, "place.range[0].height_m: is too high"),
        (fall, "place.river[0].waterfalls[0].at: is not on the river's path"),
    ] {
        let config = config(1, &["terrain.mountains=0", "world.width_km=60"], placed);
        let message = World::generate(config).map(drop).unwrap_err().to_string();
        assert!(message.starts_with(expected), "{message}");
    }
}
