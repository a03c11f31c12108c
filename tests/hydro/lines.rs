//! The law of lines: that its proof finds every way of meeting, and that rivers keep it.

use rayon::prelude::*;
use thalweg::hydro::{
    Mouth, Vertex,
    laws::{Breach, Law, LinePoint, RiverLine},
};

use super::*;

fn prove(world: &World, lines: impl Iterator<Item = Vec<[f64; 2]>>) -> Result<(), Breach> {
    let point =
        |position @ [x, y]: [f64; 2]| LinePoint { position, cell: (x as usize, y as usize) };
    let line = |(id, points): (usize, Vec<_>)| RiverLine {
        id,
        points: points.into_iter().map(point).collect(),
    };
    let lines: Vec<_> = lines.enumerate().map(line).collect();
    Examiner::new(&world.frame, &world.elevation_m, &world.water, world.config.terms())
        .with_lines(&lines)
        .prove(Law::Lines)
}

/// Proves the law on a world's lines, rounded ten times as coarsely as GeoJSON rounds them.
#[track_caller]
pub fn assert_lines_are_lawful(world: &World, case: &str) {
    let round = |vertex: &Vertex| {
        [vertex.at.x, vertex.at.y].map(|at| (f64::from(at) * 100.0).round() / 100.0)
    };
    let reaches = || world.rivers.reaches().map(|(_, reach)| reach);
    let lines = reaches().flat_map(|reach| reach.delta_arms.iter().chain([&reach.course]));
    assert_eq!(prove(world, lines.map(|line| line.iter().map(round).collect())), Ok(()), "{case}");
    for reach in reaches() {
        if let Mouth::Junction(next) = reach.mouth {
            assert_eq!(reach.course.last().unwrap().at, world.rivers[next].course[0].at, "{case}");
        }
        for arm in &reach.delta_arms {
            assert!(reach.course.iter().any(|vertex| vertex.at == arm[0].at), "{case}");
        }
    }
}

#[test]
fn lines_may_touch_only_where_one_ends() {
    let world = world(&rough(1, 8, 8), config(CarveMethod::None));
    let main: &[[u8; 2]] = &[[0, 2], [2, 2], [2, 2], [4, 2], [6, 2]];
    let (crossing, meeting) = ("river lines 0 and 1 cross", "river line 1 meets itself");
    type Case<'a> = (&'a [[u8; 2]], Option<(&'a str, (usize, usize))>);
    let cases: [Case; 12] = [
        (&[[0, 3], [6, 3]], None),
        (&[[6, 2], [7, 2]], None),
        (&[[2, 0], [2, 2]], None),
        (&[[3, 2], [3, 5]], None),
        (&[[3, 0], [3, 5]], Some((crossing, (2, 2)))),
        (&[[4, 0], [4, 2], [4, 5]], Some((crossing, (2, 2)))),
        (&[[0, 0], [1, 2], [2, 0]], Some((crossing, (0, 2)))),
        (&[[5, 2], [7, 2]], Some((crossing, (4, 2)))),
        (&[[2, 2], [3, 4], [5, 0]], Some((crossing, (2, 2)))),
        (&[[0, 4], [4, 6], [4, 4], [0, 6]], Some((meeting, (0, 4)))),
        (&[[0, 4], [4, 4], [2, 4]], Some((meeting, (0, 4)))),
        (&[[0, 4], [4, 4], [4, 6], [0, 4]], Some((meeting, (0, 4)))),
    ];
    for (other, expected) in cases {
        let lines = [main, other].map(|line| line.iter().map(|at| at.map(f64::from)).collect());
        let expected = expected.map(|(what, at)| Breach { what: what.into(), at: Some(at) });
        assert_eq!(prove(&world, lines.into_iter()).err(), expected, "{other:?}");
    }
}

#[test]
fn crowded_rivers_on_random_plains_never_cross() {
    (0..60_u64).into_par_iter().for_each(|seed| {
        let mut config = config(METHODS[seed as usize % 3]);
        config.world.seed = seed;
        config.world.sea_level_m = 0.5;
        config.rivers.meanders = Some(seed % 5 != 0);
        config.rivers.stream_m3s = Some([0.5, 4.0, 20.0, 60.0][seed as usize % 4] * CELL_M3S);
        config.runoff.converge = seed % 7 != 0;
        // Half are terraces, whose flats make rivers run side by side.
        let heights = rough(seed, 70, 45)
            .map(|m| if seed / 4 % 2 == 0 { m / 60.0 } else { (m / 8.0).floor() / 7.0 });
        assert_lines_are_lawful(&world(&heights, config), &format!("seed {seed}"));
    });
}

#[test]
fn a_delta_keeps_its_meanders_and_its_arms() {
    let mut layers = thalweg::formats::config::ConfigLayers::default();
    layers.preset("delta").unwrap();
    layers.set("world.size=256").unwrap();
    let mut config = layers.finish().unwrap();
    let world = World::generate(config.clone()).unwrap();
    assert_lines_are_lawful(&world, "delta");
    assert!(world.rivers.reaches().map(|(_, reach)| reach.delta_arms.len()).sum::<usize>() >= 3);

    let lowland_length = |world: &World| -> f32 {
        let lowland = world.rivers.reaches().filter(|(_, reach)| reach.slope < 0.001);
        let steps = lowland.flat_map(|(_, reach)| reach.course.windows(2));
        steps.map(|step| (step[1].at - step[0].at).length()).sum()
    };
    config.rivers.meanders = Some(false);
    let sinuosity = lowland_length(&world) / lowland_length(&World::generate(config).unwrap());
    assert!(sinuosity > 1.15, "{sinuosity}");
}
