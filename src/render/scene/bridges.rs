//! Bridges and roads.
//!
//! From the side, a bridge fills a box from its footings to its deck, and its railing stands on that.
//! From above, it runs along the longest edge of its outline.

use super::{
    drawing::Paint,
    pen::{Pen, opaque, pick, seed_at},
};
use crate::physics::{Bounds, Polygon, Vec2, Vec3, scene::View};

/// In scene units.
const RAILING_HEIGHT: f32 = 30.0;
const PLANK_WIDTH: f32 = 13.0;
const PILE_SPACING: f32 = 95.0;
const STOREY_HEIGHT: f32 = 105.0;
const ARCH_SPAN: f32 = 165.0;
const MASONRY_SIZE: f32 = 15.0;
/// However large a bridge is, it has no more planks, piles or arches than this, nor storeys than that.
const MAX_PARTS: f32 = 96.0;
const MAX_STOREYS: f32 = 8.0;

pub fn timber(pen: &mut Pen, outline: &Polygon, color: Vec3, view: View) {
    match view {
        View::Side => trestle(pen, outline.bounds(), color),
        View::Top => planks(pen, outline, color),
    }
}

pub fn stone(pen: &mut Pen, outline: &Polygon, color: Vec3, view: View) {
    if view == View::Side {
        return arches(pen, outline.bounds(), color);
    }
    let deck = Deck::of(outline);
    cast_shadow(pen, outline);
    pen.paint(outline.corners(), Paint::Stone, opaque(color * 0.86), 0.7 * MASONRY_SIZE);
    for side in [0.07, 0.93] {
        let [from, to] = [deck.at(0.0, side), deck.at(1.0, side)];
        pen.bar(from, to, 0.19 * deck.width(), opaque(color * 0.55));
        pen.bar(from, to, 0.13 * deck.width(), opaque(color * 1.14));
    }
}

/// A track with two ruts.
pub fn road(pen: &mut Pen, outline: &Polygon, color: Vec3) {
    let deck = Deck::of(outline);
    pen.paint(outline.corners(), Paint::Meadow, opaque(color), 0.0);
    for side in [0.28, 0.72] {
        let rut = (color * 0.72).extend(0.55);
        pen.bar(deck.at(0.0, side), deck.at(1.0, side), 0.13 * deck.width(), rut);
    }
}

/// Evenly spaced shares from 0 to 1, about `spacing` apart on this length.
fn divide(length: f32, spacing: f32) -> impl Iterator<Item = [f32; 2]> {
    let count = (length / spacing).round().clamp(1.0, MAX_PARTS);
    (0..count as usize).map(move |part| [part as f32 / count, (part + 1) as f32 / count])
}

fn trestle(pen: &mut Pen, bounds: Bounds, color: Vec3) {
    let (size, inner) = (bounds.size(), bounds.size() - Vec2::X * 16.0);
    let at = |x: f32, down: f32| {
        Vec2::new(bounds.min.x + 8.0 + x * inner.x, bounds.max.y - down * size.y)
    };
    for [left, right] in divide(size.x, PILE_SPACING) {
        for [top, bottom] in divide(size.y, STOREY_HEIGHT.max(size.y / MAX_STOREYS)) {
            pen.bar(at(left, top), at(right, bottom), 4.0, opaque(color * 0.55));
            pen.bar(at(right, top), at(left, bottom), 4.0, opaque(color * 0.65));
            pen.bar(at(left, top), at(right, top), 6.0, opaque(color * 0.7));
        }
    }
    let rail = Vec2::Y * RAILING_HEIGHT;
    for x in divide(size.x, PILE_SPACING).map(|[left, _]| left).chain([1.0]) {
        pen.bar(at(x, 0.0), at(x, 1.0), 11.0, opaque(color * 0.8));
    }
    for x in divide(size.x, PILE_SPACING / 2.0).map(|[left, _]| left).chain([1.0]) {
        pen.limb(at(x, 0.0), at(x, 0.0) + 1.1 * rail, 5.0, opaque(color * 0.9));
    }
    let (left, right) = (bounds.max.with_x(bounds.min.x), bounds.max);
    for (offset, width, shade) in
        [(rail, 4.5, 1.1), (0.5 * rail, 3.0, 1.0), (Vec2::Y * -8.0, 14.0, 0.72)]
    {
        pen.bar(left + offset, right + offset, width, opaque(color * shade));
    }
    pen.bar(left - Vec2::Y * 2.5, right - Vec2::Y * 2.5, 5.0, opaque(color * 1.15));
}

fn arches(pen: &mut Pen, Bounds { min, max }: Bounds, color: Vec3) {
    const STONES: usize = 15;
    const CROWN: f32 = 17.0;
    let wall = |pen: &mut Pen, corners: &[Vec2]| {
        pen.paint(corners, Paint::Stone, opaque(color), MASONRY_SIZE);
    };
    let top = max.y + 0.7 * RAILING_HEIGHT;
    for ends in divide(max.x - min.x, ARCH_SPAN) {
        let [left, right] = ends.map(|share| min.x + share * (max.x - min.x));
        let radius = 0.4 * (right - left);
        let radii = Vec2::new(radius, radius.min(0.7 * (max.y - min.y)));
        let centre = Vec2::new(left.midpoint(right), max.y - CROWN - radii.y);
        for (from, to) in [(left, centre.x - radius), (centre.x + radius, right)] {
            let pier = Bounds { min: min.with_x(from), max: Vec2::new(to, top) };
            wall(pen, Polygon::from(pier).corners());
        }
        let toward =
            |stone: usize| Vec2::from_angle(std::f32::consts::PI * stone as f32 / STONES as f32);
        for stone in 0..STONES {
            let [a, b] = [stone, stone + 1].map(|end| centre + radii * toward(end));
            wall(pen, &[a, b, b.with_y(top), a.with_y(top)]);
        }
        for stone in 0..STONES {
            let [a, b] = [stone, stone + 1].map(toward);
            let ring = [radii * a, radii * b, (radii + 11.0) * b, (radii + 11.0) * a];
            let shade = if stone % 2 == 0 { 1.12 } else { 0.8 };
            pen.fill(&ring.map(|corner| centre + corner), opaque(color * shade));
        }
    }
    for (y, width, shade) in [(max.y - 2.0, 4.0, 0.62), (top, 6.0, 1.15)] {
        pen.bar(Vec2::new(min.x - 3.0, y), Vec2::new(max.x + 3.0, y), width, opaque(color * shade));
    }
}

fn planks(pen: &mut Pen, outline: &Polygon, color: Vec3) {
    let deck = Deck::of(outline);
    cast_shadow(pen, outline);
    pen.fill(outline.corners(), opaque(color * 0.4));
    for [from, to] in divide(deck.along.length(), PLANK_WIDTH) {
        let [a, b] = [0.0, 1.0].map(|side| deck.at(from.midpoint(to), side));
        let width = 0.84 * (to - from) * deck.along.length();
        pen.bar(a, b, width, opaque(color * pick(seed_at(a), 0, 0.88, 1.14)));
    }
    for side in [0.06, 0.94] {
        pen.bar(deck.at(0.0, side), deck.at(1.0, side), 5.0, opaque(color * 0.62));
        for along in divide(deck.along.length(), PILE_SPACING).map(|[from, _]| from).chain([1.0]) {
            pen.disc(deck.at(along, side), 6.0, opaque(color * 0.5));
        }
    }
}

fn cast_shadow(pen: &mut Pen, outline: &Polygon) {
    pen.fill(outline.placed(Vec2::new(10.0, -12.0), Vec2::X).corners(), Vec3::ZERO.extend(0.3));
}

/// A rectangle that lies along an outline's longest edge.
struct Deck {
    corner: Vec2,
    along: Vec2,
    across: Vec2,
}

impl Deck {
    fn of(outline: &Polygon) -> Self {
        let edges = outline.edges().map(|(from, to)| (from, to - from));
        let longest = edges.max_by(|a, b| a.1.length().total_cmp(&b.1.length()));
        let (corner, along) = longest.unwrap_or_default();
        let inward = along.perp().normalize_or_zero();
        let width = outline.corners().iter().map(|&it| inward.dot(it - corner)).fold(0.0, f32::max);
        Self { corner, along, across: inward * width }
    }

    fn at(&self, along: f32, across: f32) -> Vec2 {
        self.corner + self.along * along + self.across * across
    }

    fn width(&self) -> f32 {
        self.across.length()
    }
}
