//! Turns the flooded land and its flows into the finished layers.

use super::{Flooded, closed::ClosedLake};
use crate::{
    grid::{Cell, Raster},
    hydro::{
        Cover, Land, Water,
        basins::labels::BasinId,
        held_lakes,
        level_water::wide_rivers,
        supply::{Flow, Supply},
        visited::Visited,
    },
};

pub(super) fn finish(
    land: Land,
    supply: Supply,
    flooded: Flooded,
    label: Raster<BasinId>,
    flow: Raster<Flow>,
    closed: Vec<ClosedLake>,
) -> Water {
    let size = land.size();
    let mut lake_runoff_mm = lakes_in_deficit(&supply, &flooded, &flow);
    let Flooded { mut surface_m, mut cover, mut receiver, surfaces, wide_rivers: gathered, .. } =
        flooded;
    // The discharge takes over the memory of the labels, as this is when a world needs the most.
    let basins = label.into_values().into_iter().map(|basin| f32::from_bits(basin.0));
    let mut discharge_m3s = Raster::from_vec(size, basins.collect());
    discharge_m3s.update_rows(&|y, row| {
        for (m3s, (cover, &own)) in row.iter_mut().zip(cover.row(y).iter().zip(flow.row(y))) {
            let basin = BasinId(m3s.to_bits());
            *m3s = match cover {
                Cover::Outside => f32::NAN,
                Cover::Lake => {
                    surfaces[basin.index()].last.map_or(0.0, |last| supply.m3s(flow[last].max(0)))
                }
                _ => supply.m3s(own),
            };
        }
    });
    cover.update_with(&flow, |cover, flow| {
        if flow < supply.stream || cover != Cover::Land {
            cover
        } else if flow < supply.river {
            Cover::Stream
        } else {
            Cover::River
        }
    });
    drop(flow);

    for lake in closed {
        for cell in lake.cells {
            cover[cell] = if lake.is_pan { Cover::SaltPan } else { Cover::Lake };
            (surface_m[cell], discharge_m3s[cell], receiver[cell]) = (lake.level_m, 0.0, None);
            lake_runoff_mm.push((cell, supply.reduced_loss_mm(cell, lake.loss_share)));
        }
    }
    // A wall has its own height again, or is silted up to the level of a lake that it holds back.
    for &wall in &land.walls {
        let lakes = size.neighbours(wall).filter(|&(_, other)| cover[other] == Cover::Lake);
        let levels_m = lakes.map(|(_, other)| surface_m[other]);
        surface_m[wall] = levels_m.fold(land.elevation_m[wall], f32::max);
    }

    let mut ground_m = land.height_m;
    ground_m.update_rows(&|y, row| {
        let cells = cover.row(y).iter().zip(surface_m.row(y).iter().zip(land.elevation_m.row(y)));
        for (ground_m, (&cover, (&surface_m, &elevation_m))) in row.iter_mut().zip(cells) {
            let bed_m = if cover == Cover::Sea { elevation_m } else { *ground_m };
            *ground_m = if cover.is_open_water() { bed_m } else { surface_m };
        }
    });
    let mut runoff_mm = supply.into_runoff_mm(&cover);
    for (cell, mm) in lake_runoff_mm {
        runoff_mm[cell] = mm;
    }
    let inflows = land.inflows;
    let mut water =
        Water { ground_m, surface_m, runoff_mm, discharge_m3s, receiver, cover, inflows };
    held_lakes::finish(&land.held_lakes, &land.kind, &mut water);
    wide_rivers::finish(&land.wide_rivers, &gathered.sides, land.elevation_m, &mut water);
    water
}

/// The runoff of the losing cells of each fresh lake that gets less than it would lose, scaled
/// down to fit. Such a lake stands at its brim on water that backs up from its outlet.
fn lakes_in_deficit(supply: &Supply, flooded: &Flooded, flow: &Raster<Flow>) -> Vec<(Cell, f32)> {
    let size = flow.size();
    let mut visited = Visited::new(size);
    let mut runoff_mm = Vec::new();
    for last in
        flooded.surfaces.iter().filter_map(|surface| surface.last).filter(|&last| flow[last] < 0)
    {
        let lake = visited.region(size, last, |cell| flooded.cover[cell] == Cover::Lake);
        let losing = lake.iter().copied().filter(|&cell| supply.lake_mm(cell) < 0.0);
        let loss: Flow = losing.clone().map(|cell| supply.lake(cell, size.xy(cell).1)).sum();
        let share = 1.0 - flow[last] as f64 / loss as f64;
        runoff_mm.extend(losing.map(|cell| (cell, supply.reduced_loss_mm(cell, share))));
    }
    runoff_mm
}
