//! Finding a corner for the legend and for the compass rose.

use super::{
    backdrop::Backdrop, engraving, graticule::BORDER, key::Key, labels::Board, legend::Legend,
    viewport::Viewport,
};
use crate::{grid::Point, render::drawing::Mark};

/// The gap between the border and a panel, in pens.
const MARGIN: f32 = 9.0;
/// The most of the picture that a legend may cover.
const LEGEND_SHARE: f32 = 0.14;

/// The whole legend if the picture is large enough, or else its title and scale bar, or the bar.
pub fn legend(
    key: Key,
    Backdrop { viewport, theme, .. }: &Backdrop,
    board: &mut Board,
) -> Vec<Mark> {
    let most_px2 = LEGEND_SHARE * viewport.width as f32 * viewport.height as f32;
    let titled = Key { title: key.title.clone(), ..Key::default() };
    for key in [key, titled, Key::default()] {
        let legend = Legend::new(&key, theme, *viewport);
        let size = legend.size_px();
        if let Some((corner, _)) = quietest_corner(size, *viewport, board)
            && size.x * size.y < most_px2
        {
            board.take_rectangle(corner, corner + size);
            return legend.draw(corner);
        }
    }
    Vec::new()
}

/// A rose, if a corner has open water for it.
pub fn compass_rose(Backdrop { viewport, theme, .. }: &Backdrop, board: &mut Board) -> Vec<Mark> {
    let size = Point::new(2.0, 2.0) * (engraving::ROSE_RADIUS * viewport.pen_px);
    match quietest_corner(size, *viewport, board) {
        Some((corner, hidden)) if hidden < 0.05 => {
            board.take_rectangle(corner, corner + size);
            engraving::compass_rose(corner + size * 0.5, viewport.pen_px, theme)
        }
        _ => Vec::new(),
    }
}

/// The top left of a panel in the corner where it hides least, and how much that is.
fn quietest_corner(size: Point, viewport: Viewport, board: &Board) -> Option<(Point, f32)> {
    let margin = Point::new(1.0, 1.0) * ((BORDER + MARGIN) * viewport.pen_px);
    let [from, to] = viewport.sheet();
    let (first, last) = (from + margin, to - margin - size);
    if first.x > last.x || first.y > last.y {
        return None;
    }
    let corners = [Point::new(first.x, last.y), last, Point::new(last.x, first.y), first];
    let judged = corners.map(|corner| (corner, board.hidden_by(corner, corner + size)));
    judged.into_iter().min_by(|a, b| a.1.total_cmp(&b.1))
}
