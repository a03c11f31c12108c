//! The carving and the flooding, as frames over the finished map.

use std::time::Duration;

use super::{
    Map, OptionError, Options,
    backdrop::Washes,
    banks, compose,
    key::{Key, Symbol},
    labels::CollisionGrid,
    panels, rivers, shores, tints,
};
use crate::{
    grid::{Point, Raster, parallel},
    hydro::{Cover, Water, carve::Incision},
    render::{
        Picture,
        colour::Rgb,
        drawing::{BAND_ROWS, Band, Ink, Layer, Line, Mark, in_bands},
    },
    world::{ConfigError, MapSettings, World},
};

/// Rounds are split over frames, by their share of the cuts, to make about this many.
const CARVING_FRAMES: usize = 10;
const FLOODING_FRAMES: usize = 8;
const BLOCKED: Rgb = Rgb::hex(0xf7b538);
const NEW_CUT: Rgb = Rgb::hex(0xf0201c);
const OLD_CUT: Rgb = Rgb::hex(0x7c2a24);

/// How long the world before carving is shown.
const FIRST_PAUSE_MS: u64 = 1500;
/// How long each frame of carving is shown.
const CARVING_PAUSE_MS: u64 = 400;
/// How long the empty lakes are shown, which marks the change of subject.
const EMPTY_LAKES_PAUSE_MS: u64 = 700;
/// How long each later frame of flooding is shown.
const FLOODING_PAUSE_MS: u64 = 220;
/// How long the finished map is shown.
const LAST_PAUSE_MS: u64 = 2500;
/// The pens by which a dot is wider than its cell, and the further pens for the deepest cut
/// allowed.
const DOT_MARGIN: f32 = 0.8;
const DOT_GROWTH: f32 = 3.0;

/// One picture of an animation.
pub struct AnimationFrame {
    /// What it shows.
    pub picture: Picture,
    /// How long it stays.
    pub pause: Duration,
}

/// A world's hollows as they are cut open round by round, and then those that remain as they fill.
pub struct Animation<'w> {
    map: Map<'w>,
    /// Those of each band. They are the same in every frame, and most of the work of painting one.
    washes: Vec<Washes>,
    /// The land and the rivers of each band. They are the same in every frame of the flooding.
    ground: Vec<Band>,
    /// Where the legend stands, which is also the same.
    legend_room: Option<CollisionGrid>,
    /// A copy of the world to hold each frame's water, while it is being carved.
    so_far: Option<World>,
    /// The finished world's lakes as they are before they fill, once flooding has begun.
    empty_lakes: Option<Vec<Mark>>,
    cuts: Vec<Incision>,
    steps: Vec<Step>,
}

#[derive(Clone)]
enum Step {
    /// The cuts before `made` are done, and those from `fresh` on are new.
    Carving {
        title: String,
        fresh: usize,
        made: usize,
    },
    /// Each lake stands at this share of its depth.
    Flooding(f32),
    Finished,
}

impl<'w> Animation<'w> {
    /// Carves the world again to learn its rounds. Labels and towns are left out: they would hide the cuts.
    pub fn new(world: &'w World, options: &Options) -> Result<Self, OptionError> {
        // Any title makes room for those of the frames above a projection.
        let title = "Carving".into();
        let settings =
            MapSettings { labels: Some(false), towns: false, title, ..options.map.clone() };
        let mut map =
            Map::new(world, &Options { map: settings, ..options.clone() })?.without_signs();
        map.on_top.retain(|layer| layer.name != compose::LEGEND);
        let (backdrop, height) = (&map.backdrop, map.dimensions().1);
        let washes = parallel::map((0..height).step_by(BAND_ROWS as usize), |top| {
            backdrop.paint(top..(top + BAND_ROWS).min(height))
        });
        let legend_room = options
            .map
            .legend
            .then(|| CollisionGrid::new(world, backdrop.viewport, std::iter::empty()));
        let rounds: Vec<_> = world.replay().into_iter().filter(|round| !round.is_empty()).collect();
        let cuts = rounds.concat();

        let mut steps = vec![Step::Carving { title: "Before carving".into(), fresh: 0, made: 0 }];
        let mut made = 0;
        for (index, round) in rounds.iter().enumerate() {
            let frames = (CARVING_FRAMES * round.len()).div_ceil(cuts.len());
            for part in round.chunks(round.len().div_ceil(frames)) {
                let title = format!("Round {} of {}", index + 1, rounds.len());
                steps.push(Step::Carving { title, fresh: made, made: made + part.len() });
                made += part.len();
            }
        }
        steps.extend(
            (0..FLOODING_FRAMES).map(|it| Step::Flooding(it as f32 / FLOODING_FRAMES as f32)),
        );
        steps.push(Step::Finished);
        Ok(Self {
            map,
            washes,
            ground: Vec::new(),
            legend_room,
            so_far: None,
            empty_lakes: None,
            cuts,
            steps,
        })
    }

    /// The width and height in pixels.
    pub fn dimensions(&self) -> (u32, u32) {
        self.map.dimensions()
    }

    /// How many frames there are.
    pub fn frame_count(&self) -> usize {
        self.steps.len()
    }

    /// Draws the frames one by one.
    pub fn frames(mut self) -> impl ExactSizeIterator<Item = Result<AnimationFrame, ConfigError>> {
        std::mem::take(&mut self.steps).into_iter().map(move |step| self.frame(step))
    }

    fn frame(&mut self, step: Step) -> Result<AnimationFrame, ConfigError> {
        let world = self.map.backdrop.world;
        let (title, pause_ms, marks) = match step {
            Step::Carving { title, fresh, made } => {
                let mut so_far = self.so_far.take().unwrap_or_else(|| world.clone());
                (so_far.water, so_far.lakes, so_far.rivers) =
                    world.flooded_after(&self.cuts[..made])?;
                self.show_rivers(&so_far);
                let blocked = self.lakes(&so_far.water, BLOCKED);
                self.so_far = Some(so_far);
                let cuts = [
                    self.dots(&self.cuts[..fresh], OLD_CUT),
                    self.dots(&self.cuts[fresh..made], NEW_CUT),
                ];
                (
                    title,
                    if made == 0 { FIRST_PAUSE_MS } else { CARVING_PAUSE_MS },
                    blocked.into_iter().chain(cuts).collect(),
                )
            }
            Step::Flooding(share) => {
                let empty = self.empty_lakes.take().unwrap_or_else(|| {
                    self.so_far = None;
                    self.show_rivers(world);
                    self.lakes(&world.water, BLOCKED)
                });
                let mut marks = self.empty_lakes.insert(empty).clone();
                marks.extend(self.filling_lakes(share));
                (
                    "Flooding".into(),
                    if share == 0.0 { EMPTY_LAKES_PAUSE_MS } else { FLOODING_PAUSE_MS },
                    marks,
                )
            }
            Step::Finished => ("Finished".into(), LAST_PAUSE_MS, Vec::new()),
        };
        // The work goes under the paper that surrounds the map.
        self.map.on_top.insert(0, Layer::new("work", marks));
        self.map.on_top.push(Layer::new(compose::LEGEND, self.legend(title)));
        let (width, height) = self.dimensions();
        let picture = in_bands(width, 0..height, |rows, out| {
            self.map.paint_top(self.ground[(rows.start / BAND_ROWS) as usize].clone(), out);
        });
        self.map.on_top.remove(0);
        self.map.on_top.pop();
        Ok(AnimationFrame { picture, pause: Duration::from_millis(pause_ms) })
    }

    fn show_rivers(&mut self, world: &World) {
        let backdrop = &self.map.backdrop;
        let cover = banks::cover(world, backdrop.viewport);
        let rivers = rivers::Rivers::new(world, &cover, backdrop, backdrop.theme.river_spacing);
        self.map.wide_rivers = rivers.between_banks(backdrop.viewport.pen_px);
        for layer in self.map.on_land.iter_mut().filter(|layer| layer.name == compose::RIVERS) {
            layer.marks = vec![rivers.mark(&backdrop.theme)];
        }
        let height = self.dimensions().1;
        self.ground.clear();
        self.ground = parallel::map(self.washes.iter().enumerate(), |(band, washes)| {
            let top = band as u32 * BAND_ROWS;
            self.map.paint_ground(washes, top..(top + BAND_ROWS).min(height))
        });
    }

    fn lakes(&self, water: &Water, colour: Rgb) -> Vec<Mark> {
        let viewport = self.map.backdrop.viewport;
        let is_lake = |cover| matches!(cover, Cover::Lake | Cover::SaltPan);
        self.filled(shores::outlines(water, &water.cover, viewport, is_lake), colour)
    }

    /// The finished world's lakes, each at a share of its depth.
    fn filling_lakes(&self, share: f32) -> Vec<Mark> {
        let (world, viewport) = (self.map.backdrop.world, self.map.backdrop.viewport);
        let (size, ground_m) = (world.frame.size(), &world.water.ground_m);
        let (mut cover, mut surface_m) = (Raster::filled(size, Cover::Land), ground_m.clone());
        for lake in world.lakes.iter().filter(|_| share > 0.0) {
            let level_m = lake.level_m - (1.0 - share) * lake.depth_m;
            for &cell in lake.cells.iter().filter(|&&cell| ground_m[cell] < level_m) {
                (cover[cell], surface_m[cell]) = (Cover::Lake, level_m);
            }
        }
        let is_lake = |cover| cover == Cover::Lake;
        self.filled(
            shores::outlines_over([ground_m, &surface_m], &cover, viewport, &is_lake),
            self.lake_colour(),
        )
    }

    fn filled(&self, rings: Vec<Vec<Point>>, colour: Rgb) -> Vec<Mark> {
        let viewport = self.map.backdrop.viewport;
        let shore = Mark::outlines(&rings, 0.7 * viewport.pen_px, Ink::solid(colour * 0.65));
        Mark::shape(&rings, Ink::solid(colour)).into_iter().chain([shore]).collect()
    }

    /// A dot on each cut, larger for a deeper one.
    fn dots(&self, cuts: &[Incision], colour: Rgb) -> Mark {
        let (world, viewport) = (self.map.backdrop.world, self.map.backdrop.viewport);
        let dot = |cut: &Incision| {
            let depth = (world.elevation_m[cut.cell] - cut.height_m)
                / world.config.carve.max_depth_m as f32;
            let width_px = viewport.cell_side_px()
                + viewport.pen_px * (DOT_MARGIN + DOT_GROWTH * depth.clamp(0.0, 1.0).sqrt());
            Line::uniform(&[viewport.to_px(viewport.cells.centre(cut.cell)); 2], width_px)
        };
        Mark::Lines { lines: cuts.iter().map(dot).collect(), ink: Ink::solid(colour) }
    }

    fn lake_colour(&self) -> Rgb {
        tints::lake_colour(&self.map.backdrop.theme, tints::LEGEND_LAKE_DEPTH_M)
    }

    fn legend(&self, title: String) -> Vec<Mark> {
        let Some(mut collisions) = self.legend_room.clone() else { return Vec::new() };
        let symbols = [
            (Symbol::Patch(BLOCKED), "Blocked"),
            (Symbol::Water(self.lake_colour()), "Flooded"),
            (Symbol::Patch(NEW_CUT), "New cut"),
            (Symbol::Patch(OLD_CUT), "Earlier cut"),
        ];
        let symbols = symbols.map(|(symbol, text)| (symbol, text.to_owned())).into();
        let key = Key { title, symbols, bars: Vec::new() };
        panels::legend(key, &self.map.backdrop, &mut collisions)
    }
}
