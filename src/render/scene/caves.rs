//! Where a scene is underground, and the look of a cave's walls.

use super::{
    drawing::Paint,
    pen::{Pen, opaque},
};
use crate::physics::{
    Bounds, BoxIndex, Polygon, Vec2, Vec3,
    scene::{Biome, Palette, Scene, Style},
};

/// The size of the stones in a cave's wall or floor, in scene units.
const STONE_SIZE: f32 = 64.0;

/// The parts of a scene that daylight does not reach.
pub struct Caves {
    biome: Biome,
    outlines: Vec<Polygon>,
    index: BoxIndex,
}

impl Caves {
    pub fn new(scene: &Scene) -> Self {
        let caves = scene.props.iter().filter(|prop| prop.look.style == Style::Cave);
        let outlines: Vec<_> = caves.map(|cave| cave.outline.clone()).collect();
        let index = BoxIndex::new(outlines.iter().map(Polygon::bounds));
        Self { biome: scene.stage.biome, outlines, index }
    }

    pub fn hold(&self, point: Vec2) -> bool {
        let near = || self.index.meeting(Bounds::around([point])).into_iter();
        self.biome == Biome::Cave || near().any(|cave| self.outlines[cave].contains(point, 0.5))
    }

    /// The colours of the land at a point.
    pub fn palette_at(&self, point: Vec2) -> Palette {
        if self.hold(point) { Biome::Cave } else { self.biome }.palette()
    }
}

pub fn draw(pen: &mut Pen, outline: &Polygon, color: Vec3) {
    pen.paint(outline.corners(), Paint::Stone, opaque(color), STONE_SIZE);
}
