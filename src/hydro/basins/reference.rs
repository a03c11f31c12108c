//! The tuned kernels of routing against plain versions.

use petgraph::unionfind::UnionFind;

use super::*;
use crate::{
    grid::{Frame, Size},
    hydro::{Boundary, Drainage, Edge, land::WALL_M},
    seed::Seed,
};

/// Noise, terraces full of ties, noise with no-data, and a slope whose flow paths are long. The
/// last size has several bands of every kernel.
fn for_each_land(check: impl Fn(&Land)) {
    let sizes = [(2, 2), (3, 70), (41, 33), (37, 65), (530, 520)];
    for (seed, (width, height)) in (0..20).zip(sizes.into_iter().cycle()) {
        let size = Size::new(width, height).unwrap();
        let random = |x: usize, y: usize| Seed(seed).nth(x as u64).nth(y as u64).unit();
        let heights = Raster::from_fn(size, |x, y| match seed % 4 {
            0 => random(x, y) - 0.3,
            1 => (4.0 * random(x / 3, y / 2)).floor(),
            2 if random(y / 3, x / 3) < 0.2 => f32::NAN,
            2 => (9.0 * random(x, y)).floor(),
            _ => x.abs_diff(width / 2) as f32 + (y % 400) as f32 + 2.0 * random(x, y),
        });
        check(&Land::new(&Frame::fictional(size, [30.0, 40.0]), &heights, -0.1));
    }
}

fn flow_path(receiver: &Raster<Option<Direction>>, cell: Cell) -> impl Iterator<Item = Cell> {
    std::iter::successors(Some(cell), |&cell| Some(receiver.size().step(cell, receiver[cell]?)))
}

#[test]
fn a_label_is_the_pit_at_the_end_of_the_flow_path() {
    for_each_land(|land| {
        let Basins { receiver, label, pit, .. } = Basins::of(land);
        let mut basin_of = Raster::filled(land.size(), BasinId::OUTSIDE);
        (1..pit.len()).for_each(|basin| basin_of[pit[basin]] = BasinId(basin as u32));
        for cell in land.size().cells() {
            assert_eq!(label[cell], basin_of[flow_path(&receiver, cell).last().unwrap()]);
        }
    });
}

#[test]
fn the_saddles_give_the_spanning_tree_of_all_steps() {
    for_each_land(|land| {
        let (size, Basins { label, pit, hierarchy, .. }) = (land.size(), Basins::of(land));
        let mut steps = Vec::new();
        for from in size.cells() {
            for (_, to) in size.neighbours(from).filter(|(direction, _)| direction.index() < 4) {
                steps.push((land.height_m[from].max(land.height_m[to]), from, to));
            }
        }
        steps.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut sets = UnionFind::new(pit.len());
        steps.retain(|&(_, from, to)| sets.union(label[from].0, label[to].0));

        let mut passes = Vec::new();
        for &id in &hierarchy.outermost {
            hierarchy.drain(id, hierarchy[id].spill, &mut Vec::new(), |_, pass| {
                let to = size.step(pass.from, pass.direction);
                assert_eq!((label[pass.from], label[to]), (pass.out_of, pass.into));
                passes.push((pass.height_m, pass.from.min(to), pass.from.max(to)));
            });
        }
        steps.sort_by_key(|step| (step.1, step.2));
        passes.sort_by_key(|pass| (pass.1, pass.2));
        assert!(passes == steps);
    });
}

#[test]
fn patched_basins_are_those_of_a_new_survey() {
    for_each_land(|land| {
        check_patches(land.clone());
        let elevation_m = land.elevation_m;
        // A lake that is held at the rim, and loses cells to its shore as the ground beside it is
        // cut.
        let edge = |cell: Cell| {
            if cell.index() < land.size().width() { Edge::Level(0.1) } else { Edge::Outlet }
        };
        check_patches(Land::within(
            land.frame,
            elevation_m,
            &Boundary::new(elevation_m, -9.0, edge),
        ));
        let planet = Frame::planet(land.size().wrapping(true), Frame::EARTH_RADIUS_M);
        check_patches(Land::new(&planet, &elevation_m.clone().wrapping(true), -0.1));
    });
}

fn check_patches(mut land: Land) {
    let size = land.size();
    land.sink_held_lakes();
    let mut basins = Basins::of(&land);
    for round in 0..4 {
        land.raise_held_lakes();
        // Level trenches and dams, which join flats, split them, and open and make pits.
        let mut changed = Vec::new();
        for line in 0..1 + size.count() / 20_000 {
            let random =
                |n: u64, count: usize| Seed(round).nth(line as u64).nth(n).0 as usize % count;
            let start = Cell::new(random(0, size.count()));
            let level_m = land.height_m[start] + [-1.0, 0.0, 0.0, 2.0][random(1, 4)];
            let onward = |&cell: &Cell| size.neighbour(cell, Direction::ALL[random(2, 8)]);
            let cells = std::iter::successors(Some(start), onward).take(1 + random(3, 12));
            for cell in
                cells.filter(|&cell| land.kind[cell] == CellKind::Inland && level_m < WALL_M)
            {
                land.height_m[cell] = level_m + 0.0;
                changed.push(cell);
            }
        }
        changed.extend(land.sink_held_lakes());
        basins = basins.patched(&land, &changed, usize::MAX).unwrap();
        let new = Basins::of(&land);
        assert!(basins.receiver == new.receiver && basins.label == new.label);
        assert_eq!(basins.pit, new.pit);
        let depressions = |basins: &Basins| format!("{:?}", basins.hierarchy.depressions);
        assert!(depressions(&basins) == depressions(&new));
    }
}

/// The steps from each cell of a flat to the nearest source in it, by relaxing until nothing changes.
fn steps_to(is_level: &Raster<bool>, is_source: impl Fn(Cell) -> bool) -> Raster<i64> {
    let size = is_level.size();
    let mut steps = Raster::filled(size, i64::from(i32::MAX));
    loop {
        let before = steps.clone();
        for cell in size.cells().filter(|&cell| is_level[cell]) {
            let through = size.neighbours(cell).map(|(_, other)| steps[other] + 1);
            steps[cell] = if is_source(cell) { 0 } else { through.fold(steps[cell], i64::min) };
        }
        if steps == before {
            return steps;
        }
    }
}

#[test]
fn flats_drain_toward_exits_and_away_from_higher_ground() {
    for_each_land(|land| {
        let (size, height_m) = (land.size(), &land.height_m);
        let mut receiver = Descent::of(land, height_m).steepest;
        let is_level =
            receiver.zip_map(&land.kind, |direction, kind| direction.is_none() && kind.drains());
        let around = |cell| {
            Direction::SIDES_FIRST
                .map(|direction| (direction, size.step(cell, direction)))
                .into_iter()
        };
        let exit =
            |cell| around(cell).find(|&(_, to)| !is_level[to] && height_m[to] == height_m[cell]);
        let to_exit = steps_to(&is_level, |cell| exit(cell).is_some());
        let from_higher =
            steps_to(&is_level, |cell| around(cell).any(|(_, to)| height_m[to] > height_m[cell]));
        let rank = |cell: Cell| 2 * to_exit[cell] - from_higher[cell];

        drain_flats(land, &mut receiver);
        for cell in size.cells().filter(|&cell| to_exit[cell] < i64::from(i32::MAX)) {
            let across =
                around(cell).filter(|&(_, to)| is_level[to]).min_by_key(|&(direction, to)| {
                    (rank(to) - rank(cell)) * if direction.is_diagonal() { 5 } else { 7 }
                });
            assert_eq!(receiver[cell], exit(cell).or(across).map(|(direction, _)| direction));
        }
    });
}

#[test]
fn a_drainage_counts_and_climbs_as_walking_each_path_would() {
    for_each_land(|land| {
        let size = land.size();
        let heights = land.height_m.map(|height_m| height_m.max(-1.0));
        let is_outlet = Raster::from_fn(size, |x, y| size.is_edge_at(x, y));
        let drainage = Drainage::route(land.frame, &heights, &is_outlet, Seed(1));
        let climbed = drainage.climb(Raster::filled(size, 1.0), |_, _, own, below| own + below);
        let mut cells = Raster::filled(size, 0);
        for cell in size.cells() {
            let path: Vec<_> = flow_path(&drainage.receiver, cell).collect();
            assert!(is_outlet[path[path.len() - 1]]);
            assert_eq!(climbed[cell], path.len() as f32);
            path.into_iter().for_each(|passed| cells[passed] += 1);
        }
        assert!(drainage.cells == cells);
        let mut descended = Raster::filled(size, 1);
        drainage.descend(&mut descended, |below, own| below + own);
        assert!(descended == cells);
    });
}

#[test]
fn the_sea_is_the_low_ground_that_a_plain_flood_reaches() {
    for_each_land(|land| {
        let (size, elevation_m) = (land.size(), land.elevation_m);
        let is_low = elevation_m.map(|height_m| height_m <= land.sea_level_m);
        let is_rim = |cell| {
            size.is_edge(cell)
                || size.neighbours(cell).any(|(_, other)| elevation_m[other].is_nan())
        };
        assert!(land.sea() == steps_to(&is_low, is_rim).map(|steps| steps < i64::from(i32::MAX)));
    });
}
