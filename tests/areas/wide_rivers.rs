//! Rivers that are several locations wide.

use std::collections::BTreeSet;

use thalweg::{
    area::{
        Area, At, Heading, Kind, Location, Terrain, Way,
        builder::{Around, Settings, WaterSettings},
    },
    grid::Point,
    world::World,
};

use crate::{
    canal::{self, CANAL},
    worlds::{WIDE_RIVER, cut, end_of, flowing, sized, with_river},
};

fn is_river(area: &Area, at: At) -> bool {
    area.find(at).is_some_and(|id| area[id].terrain == Terrain::River)
}

fn crossings(area: &Area) -> impl Iterator<Item = &Location> {
    area.locations().iter().filter(|location| matches!(location.kind, Kind::Bridge { .. }))
}

#[test]
fn each_location_of_a_canal_has_the_water_of_its_formulas() {
    let water = WaterSettings { strong_ms: 1.2, deep_m: 1.45, ..WaterSettings::default() };
    let region = "0,0,257x65".parse().ok();
    let settings =
        Settings { room_m: Some(canal::CELL_M.into()), region, water, ..Settings::default() };
    let built = cut(&CANAL, &settings);
    let (mut lanes, mut slack, mut islands) = (0, 0, 0);
    for location in built.area.locations().iter().filter(|it| (5..150).contains(&it.at.x)) {
        let Point { x, y } = built.layout.centre(location.at);
        let (depth_m, speed_ms) =
            (canal::depth_m(x as usize, y as usize), canal::speed_ms(x as usize, y as usize));
        match location.kind {
            Kind::Water(water) if water.current.is_none() => {
                assert!(
                    depth_m > 0.0 && (y as usize).abs_diff(canal::ROW) == 10,
                    "{}",
                    location.at
                );
                slack += 1;
            }
            Kind::Water(water) => {
                let strength = 1 + u8::from(speed_ms >= 1.2) + u8::from(speed_ms >= 1.6);
                assert_eq!(
                    (water.strength, water.depth as u8),
                    (strength, 1 + u8::from(depth_m >= 1.45)),
                    "{}, {depth_m} m deep",
                    location.at
                );
                assert_eq!(water.current.unwrap().offset().0, 1, "{} flows east", location.at);
                lanes += 1;
            }
            Kind::Bridge { .. } => assert!(depth_m > 0.0),
            _ => islands += usize::from(depth_m > 0.0),
        }
    }
    assert!(lanes > 2200 && slack > 200 && islands < 400, "{lanes}, {slack}, {islands}");
    let lip = flowing(&built.area).filter(|it| it.1.description.contains(" 6 metres"));
    let columns: Vec<_> = lip.map(|(_, location)| location.at.x).collect();
    assert!(columns.len() >= 15 && columns.iter().all(|&x| x == canal::LIP as i32), "{columns:?}");
}

#[test]
fn a_zoomed_river_has_its_true_width_with_midstream_slack_edges_and_islands() {
    let (_, _, area) = &*WIDE_RIVER;
    // The river is 60 m wide and runs south, and a location is 10 m.
    let rows = area.locations().iter().map(|it| it.at.y).collect::<BTreeSet<_>>();
    let river = area.locations().iter().filter(|it| it.terrain == Terrain::River);
    let mean_width = river.clone().count() as f32 / rows.len() as f32;
    assert!((5.0..9.0).contains(&mean_width), "{mean_width}");

    let is_surrounded =
        |it: &&Location| Heading::COMPASS.iter().all(|&way| is_river(area, it.at.step(way)));
    assert!(
        river
            .clone()
            .filter(is_surrounded)
            .all(|it| it.current().is_some() || it.at.y == *rows.first().unwrap())
    );
    assert!(river.clone().filter(is_surrounded).count() > 2 * rows.len());
    assert!(
        river.filter(|it| it.name.contains("lack water") || it.name.contains("eddy")).count() > 5
    );
    let is_island = |it: &&Location| {
        let meets_river =
            |step: i32| (1..4).any(|n| is_river(area, At { x: it.at.x + step * n, ..it.at }));
        it.name.contains("island") && !it.kind.is_wet() && meets_river(1) && meets_river(-1)
    };
    assert!(area.locations().iter().filter(is_island).count() >= 3);

    // All its water leaves the area, and none comes to rest on the way.
    let is_at_edge = |at: At| Heading::COMPASS.iter().any(|&way| area.find(at.step(way)).is_none());
    assert!(flowing(area).all(|(id, _)| is_at_edge(area[end_of(area, id)].at)));
}

fn around_river(world: &World) -> Area {
    let around = Some(Around::Position([60.0, 50.0]));
    cut(world, &Settings { around, room_m: Some(10.0), settlements: Some(6), ..sized("50") }).area
}

#[test]
fn a_crossing_suits_its_river() {
    let (_, _, deep) = &*WIDE_RIVER;
    assert!(crossings(deep).count() >= 5);
    for span in crossings(deep) {
        assert!(
            matches!(span.kind, Kind::Bridge { reachable: true, ford: false, .. }),
            "{}",
            span.at
        );
        assert!(!["planks", "One ", "slab"].iter().any(|it| span.description.contains(it)));
        assert_eq!(span.exits.iter().filter(|&(_, way)| way != Way::Swim).count(), 2);
    }
    let shallow = around_river(&with_river(20.0, 0.003, 0.02));
    assert!(
        crossings(&shallow).filter(|it| matches!(it.kind, Kind::Bridge { ford: true, .. })).count()
            >= 2
    );
    let gorge = around_river(&with_river(40.0, 0.01, 0.6));
    assert!(crossings(&gorge).count() >= 2);
    assert!(crossings(&gorge).all(|it| matches!(it.kind, Kind::Bridge { reachable: false, .. })));
}
