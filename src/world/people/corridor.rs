//! The ground within which each route's road is laid.

use super::{country::Country, routes::Route};
use crate::grid::{Cell, Point, Raster, Region, Size};

pub(super) struct Corridor {
    /// Its spots of the chart. Some are listed twice.
    pub spots: Vec<Cell>,
    /// A grid over all its cells and their neighbours, so that a search needs no more memory.
    pub window: Size,
    /// The window's first column and row. On a planet the column may lie beyond the seam.
    corner: [isize; 2],
    world: Size,
}

impl Corridor {
    pub fn of(country: &Country, route: &Route) -> Self {
        let (chart, world) = (&country.chart, country.world.frame.size());
        let [start, end] = route.ends.map(|cell| world.centre(cell));
        let points =
            world.points_along(&[&[start], &route.guide[..], &[end]].concat(), route.leeway);
        let leeway = chart.locate(Point::new(route.leeway, route.leeway));
        let radius = leeway.x.max(leeway.y);
        let around = |&point: &Point| chart.size.square_around(chart.locate(point), radius);
        let spots = points.iter().flat_map(around).collect();

        let unbroken = points.iter().scan(start, |last, &point| {
            *last = world.beside(*last, point);
            Some(*last)
        });
        let [least, most] = Point::bounds(unbroken);
        let margin = chart.on_world(Point::new(radius + 1.0, radius + 1.0)) + Point::new(3.0, 3.0);
        let (from, span) = (least - margin, most - least + margin * 2.0);
        let (width, height) = (span.x as usize + 1, span.y as usize + 1);
        let reach = Region { x: from.x as i32, y: from.y as i32, width, height };
        let mut region = reach.overlap(Region::whole(world));
        if world.wraps() {
            (region.x, region.width) = (reach.x, width.min(world.width()));
        }
        let window = region.size().wrapping(world.wraps() && region.width == world.width());
        Self { spots, window, corner: [region.x as isize, region.y as isize], world }
    }

    /// A cell of the world, as one of the window.
    pub fn in_window(&self, cell: Cell) -> Cell {
        let (x, y) = self.world.xy(cell);
        let x = self.world.column(x as isize - self.corner[0]);
        self.window.cell(x, y - self.corner[1] as usize)
    }

    /// The reverse.
    #[inline]
    pub fn in_world(&self, cell: Cell) -> Cell {
        let (x, y) = self.window.xy(cell);
        self.world.cell(self.world.column(x as isize + self.corner[0]), y + self.corner[1] as usize)
    }
}

/// The corridors' numbers, in batches within which none touch. Each comes after the earlier ones
/// that it does touch. So the roads of a batch can be laid at once, just as they would be in turn.
pub(super) fn batches(corridors: &[Corridor], chart: Size) -> Vec<Vec<usize>> {
    let (mut batches, mut free_from) = (Vec::new(), Raster::filled(chart, 0_u32));
    for (number, Corridor { spots, .. }) in corridors.iter().enumerate() {
        let beside = spots.iter().flat_map(|&spot| chart.neighbours(spot)).map(|(_, spot)| spot);
        let batch =
            beside.chain(spots.iter().copied()).map(|spot| free_from[spot]).max().unwrap_or(0);
        spots.iter().for_each(|&spot| free_from[spot] = batch + 1);
        batches.resize(batches.len().max(batch as usize + 1), Vec::new());
        batches[batch as usize].push(number);
    }
    batches
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_corridor_waits_for_every_earlier_one_that_it_touches() {
        let chart = Size::new(12, 12).unwrap();
        let along = |(y, columns): (usize, std::ops::Range<usize>)| Corridor {
            spots: columns.map(|x| chart.cell(x, y)).collect(),
            window: chart,
            corner: [0, 0],
            world: chart,
        };
        // The third meets the first at a corner, and the fourth lies beside the third.
        let corridors = [(0, 0..4), (9, 0..4), (1, 4..8), (2, 7..9), (6, 0..12)].map(along);
        assert_eq!(batches(&corridors, chart), [vec![0, 1, 4], vec![2], vec![3]]);
    }
}
