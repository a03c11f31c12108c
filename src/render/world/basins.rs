//! The land that drains to each mouth.

use crate::{
    grid::{Cell, Raster},
    hydro::{Cover, LakeId, LakeKind, RiverId},
    render::colour::Rgb,
    world::World,
};

const COLOURS: [u32; 12] = [
    0xe8a87c, 0x8fc7a4, 0xb7a4d8, 0xf0d478, 0x86b8dc, 0xe59aa8, 0xb9cf78, 0xd0aa88, 0x7cc8c8,
    0xd8a0cc, 0xa0acdc, 0xdcc49c,
];
/// Basins with less than this share of the land are left grey.
const LEAST_SHARE: f64 = 0.001;
const MINOR: Rgb = Rgb::hex(0xdcdad4);

/// How far the colours are faded in each round of the palette. Later rounds repeat the last.
const PALENESS: [f32; 4] = [0.0, 0.4, 0.55, 0.65];

/// All the land whose water ends in one place.
pub struct Basin {
    pub area_km2: f64,
    /// Its last cell on land, or the first of the closed lake that it ends in.
    end: Cell,
}

pub struct Basins {
    /// Those that get a colour, largest first.
    pub largest: Vec<Basin>,
    /// Each cell's place in `largest`, or a number past its end.
    ranks: Raster<u16>,
}

impl Basins {
    pub fn find(world: &World) -> Self {
        const UNSEEN: u32 = u32::MAX;
        let (water, size) = (&world.water, world.frame.size());
        let mut basins = Vec::new();
        let mut open = |end: Cell| {
            basins.push(Basin { area_km2: 0.0, end });
            basins.len() as u32 - 1
        };
        let mut labels = Raster::filled(size, UNSEEN);
        for lake in world.lakes.iter().filter(|it| !matches!(it.kind, LakeKind::Fresh { .. })) {
            let label = open(lake.cells[0]);
            lake.cells.iter().for_each(|&cell| labels[cell] = label);
        }
        let drains = |&cell: &Cell| !matches!(water.cover[cell], Cover::Sea | Cover::Outside);
        let mut path = Vec::new();
        for mut cell in size.cells().filter(drains) {
            while labels[cell] == UNSEEN {
                match water.downstream(cell).filter(drains) {
                    Some(next) => path.push(std::mem::replace(&mut cell, next)),
                    None => labels[cell] = open(cell),
                }
            }
            let label = labels[cell];
            path.drain(..).for_each(|passed| labels[passed] = label);
        }
        for cell in size.cells().filter(drains) {
            basins[labels[cell] as usize].area_km2 += world.frame.cell_area_m2(cell) / 1e6;
        }

        let least_km2 = LEAST_SHARE * basins.iter().map(|basin| basin.area_km2).sum::<f64>();
        let mut rank_of_label = vec![u16::MAX; basins.len()];
        let mut largest: Vec<_> = basins
            .into_iter()
            .enumerate()
            .filter(|(_, basin)| basin.area_km2 > least_km2)
            .collect();
        largest.sort_by(|(_, a), (_, b)| b.area_km2.total_cmp(&a.area_km2));
        for (rank, &(label, _)) in largest.iter().enumerate() {
            rank_of_label[label] = rank as u16;
        }
        Self {
            largest: largest.into_iter().map(|(_, basin)| basin).collect(),
            ranks: labels
                .map(|label| rank_of_label.get(label as usize).copied().unwrap_or(u16::MAX)),
        }
    }

    pub fn colour_at(&self, cell: Cell) -> Rgb {
        self.colour(self.ranks[cell].into())
    }

    /// The colours come round again for smaller basins, paler each time.
    pub fn colour(&self, rank: usize) -> Rgb {
        if rank >= self.largest.len() {
            return MINOR;
        }
        let paleness = PALENESS[(rank / COLOURS.len()).min(PALENESS.len() - 1)];
        Rgb::hex(COLOURS[rank % COLOURS.len()]).towards(Rgb::hex(0xf2f0ea), paleness)
    }
}

impl Basin {
    /// The name of the lake that it ends in, or of the river that ends with it.
    pub fn name<'w>(&self, world: &'w World) -> Option<&'w str> {
        if let Some(lake) = world.lakes.iter().position(|lake| lake.cells[0] == self.end) {
            return world.names.lake(LakeId(lake));
        }
        let mut reaches = world.rivers.reaches().map(|(_, reach)| reach);
        let river: RiverId = reaches.find(|reach| reach.cells.last() == Some(&self.end))?.river;
        world.names.river(river)
    }
}
