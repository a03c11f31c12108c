//! Describes each named place well enough to find it again in an edited world.

use std::collections::BTreeSet;

use crate::{
    grid::Cell,
    terrain::PlacedName,
    wording::significant,
    world::{Place, PlaceKind, World, author},
};

/// A river is pinned at these shares of its length from the source. Its ends move most.
const RIVER_SHARES: [f32; 5] = [0.2, 0.4, 0.55, 0.7, 0.85];

/// Every name of a world with its position, for [`Config::pin`](crate::world::Config::pin). Those that
/// `[place]` gives are left out, since they go wherever the config puts them.
pub fn pins(world: &World) -> Vec<PlacedName> {
    let (config, places) = (&world.config, world.names.places());
    let present: BTreeSet<&str> = places.iter().map(|place| place.name.as_str()).collect();
    let is_renamed =
        |name: &str| config.rename.keys().any(|old| name.eq_ignore_ascii_case(old.trim()));
    // A pin whose place is gone is kept, since the place may come back.
    let lost =
        config.pin.iter().filter(|it| !present.contains(it.name.as_str()) && !is_renamed(&it.name));
    let generated = places.iter().filter(|it| !config.place.gives(it.kind.named(), &it.name));
    generated.map(|place| pin(world, place)).chain(lost.cloned()).collect()
}

fn pin(world: &World, place: &Place) -> PlacedName {
    let size = world.frame.size();
    let position = |cell: Cell| author::position(size, size.centre(cell));
    let mut pin = PlacedName {
        kind: place.kind.named(),
        name: place.name.clone(),
        at: Some(position(place.cell)),
        path: Vec::new(),
        length_km: None,
        height_m: None,
    };
    match place.kind {
        PlaceKind::River(id) => {
            let river = &world.rivers[id];
            let cells: Vec<_> =
                river.reaches.iter().flat_map(|&it| &world.rivers[it].cells).collect();
            let along = RIVER_SHARES.map(|share| *cells[(share * cells.len() as f32) as usize]);
            (pin.at, pin.path) = (None, along.map(position).into());
            pin.length_km = Some(significant(river.length_km, 3));
        }
        PlaceKind::Lake(id) => {
            let cells = &world.lakes[id.0].cells;
            let middle = size.middle_of(cells);
            let off = |&&cell: &&Cell| size.offset(middle, size.centre(cell)).length().to_bits();
            pin.at = cells.iter().min_by_key(off).map(|&cell| position(cell));
        }
        PlaceKind::Peak => pin.height_m = Some(world.water.surface_m[place.cell].round().into()),
        _ => {}
    }
    pin
}
