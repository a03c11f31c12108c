//! Finding a corner for the legend and for the compass rose.

use super::{
    backdrop::Backdrop,
    engraving,
    graticule::BORDER,
    key::Key,
    labels::CollisionGrid,
    legend::{self, Legend},
    viewport::Viewport,
};
use crate::{
    grid::Point,
    render::{
        drawing::{Ink, Lettering, Mark},
        text::Face,
    },
};

/// The gap between the border and a panel, in pens.
const MARGIN: f32 = 9.0;
/// The most of the picture that a legend may cover.
const LEGEND_SHARE: f32 = 0.14;
/// The most of the map's width that a title without a panel may take.
const HEADING_SHARE: f32 = 0.85;

/// The font size of a title above a projection and its height above the map, in pens.
const BANNER_SIZE: f32 = 27.0;
const BANNER_GAP: f32 = 32.0;
const BANNER_TRACKING_EMS: f32 = 0.08;

/// A title that does not fit shrinks by this factor at each try.
const HEADING_SHRINK: f32 = 0.9;
/// The rose is drawn only if [`CollisionGrid::hidden_by`] is under this: nearly all sea.
const MOST_HIDDEN_BY_ROSE: f32 = 0.05;

/// The whole legend if the picture is large enough, or else its title and scale bar. Where even
/// those would hide too much, the title is written on the map itself.
pub fn legend(key: Key, backdrop: &Backdrop, collisions: &mut CollisionGrid) -> Vec<Mark> {
    if backdrop.viewport.projector.is_some() {
        return banner(&key.title, backdrop)
            .into_iter()
            .chain(Legend::new(&key, backdrop).strip())
            .collect();
    }
    let titled = Key { title: key.title.clone(), ..Key::default() };
    let with_title =
        panel(&key, backdrop, collisions).or_else(|| panel(&titled, backdrop, collisions));
    with_title.unwrap_or_else(|| {
        let mut marks = heading(&key.title, backdrop, collisions);
        marks.extend(panel(&Key::default(), backdrop, collisions).into_iter().flatten());
        marks
    })
}

fn panel(key: &Key, backdrop: &Backdrop, collisions: &mut CollisionGrid) -> Option<Vec<Mark>> {
    let (legend, viewport) = (Legend::new(key, backdrop), backdrop.viewport);
    if key.is_empty() && !viewport.has_one_scale {
        return None;
    }
    let size = legend.size_px();
    let most_px2 = LEGEND_SHARE * viewport.width as f32 * viewport.height as f32;
    let (corner, _) =
        emptiest_corner(size, viewport, collisions).filter(|_| size.x * size.y < most_px2)?;
    collisions.reserve_rectangle(corner, corner + size);
    Some(legend.draw(corner))
}

/// A title in the margin above a projection.
fn banner(title: &str, Backdrop { viewport, theme, fonts, .. }: &Backdrop) -> Option<Mark> {
    let (pen, corner) = (viewport.margin_pen_px(), viewport.corner());
    let font = fonts.font(Face::Bold, BANNER_SIZE * pen).tracked(BANNER_TRACKING_EMS);
    let font = font.fitted(title, HEADING_SHARE * corner.x);
    let baseline = (viewport.map_bounds()[0].y - BANNER_GAP * pen).max(font.size_px);
    let start = Point::new(0.5 * (corner.x - font.width_px(title)), baseline.round());
    Lettering::horizontal(title, font, start, Ink::solid(theme.ink))
}

/// A title along the top of the map, as small as it must be to fit.
fn heading(
    title: &str,
    Backdrop { viewport, theme, fonts, .. }: &Backdrop,
    collisions: &mut CollisionGrid,
) -> Vec<Mark> {
    let [from, to] = viewport.map_bounds();
    let room = (to - from) * HEADING_SHARE;
    let mut font = fonts.font(Face::Bold, legend::TITLE * viewport.pen_px);
    let lines = loop {
        let lines = font.wrap(title, room.x);
        if lines.len() as f32 * font.size_px <= 0.5 * room.y || font.size_px < 1.0 {
            break lines;
        }
        font.size_px *= HEADING_SHRINK;
    };
    let top = from.y + (BORDER * viewport.pen_px).min(0.25 * room.y);
    let write = |(row, line): (usize, &str)| {
        let half = Point::new(0.5 * font.width_px(line), 0.0);
        let middle = Point::new(0.5 * (from.x + to.x), top + (row + 1) as f32 * font.size_px);
        let baseline = vec![middle - half, middle + half];
        collisions.reserve(&baseline, font);
        Lettering::mark(line, font, baseline, Ink::solid(theme.ink), Some(theme.halo))
    };
    lines.into_iter().enumerate().filter_map(write).collect()
}

/// A rose, if a corner has open water for it.
pub fn compass_rose(
    Backdrop { viewport, theme, fonts, .. }: &Backdrop,
    collisions: &mut CollisionGrid,
) -> Vec<Mark> {
    let size = Point::new(2.0, 2.0) * (engraving::ROSE_RADIUS * viewport.pen_px);
    match emptiest_corner(size, *viewport, collisions) {
        Some((corner, hidden)) if hidden < MOST_HIDDEN_BY_ROSE => {
            collisions.reserve_rectangle(corner, corner + size);
            engraving::compass_rose(corner + size * 0.5, viewport.pen_px, theme, fonts)
        }
        _ => Vec::new(),
    }
}

/// The top left of a panel in the corner where it hides least, and how much that is.
fn emptiest_corner(
    size: Point,
    viewport: Viewport,
    collisions: &CollisionGrid,
) -> Option<(Point, f32)> {
    let margin = Point::new(1.0, 1.0) * ((BORDER + MARGIN) * viewport.pen_px);
    let [from, to] = viewport.map_bounds();
    let (first, last) = (from + margin, to - margin - size);
    if first.x > last.x || first.y > last.y {
        return None;
    }
    let corners = [Point::new(first.x, last.y), last, Point::new(last.x, first.y), first];
    let scored = corners.map(|corner| (corner, collisions.hidden_by(corner, corner + size)));
    scored.into_iter().min_by(|(_, a), (_, b)| a.total_cmp(b))
}
