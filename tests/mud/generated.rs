//! The game and the exports, on areas cut from generated worlds.

use std::sync::LazyLock;

use thalweg::{
    area::{
        Area,
        cutting::{self, Settings},
    },
    world::{Config, World},
};

use crate::{diku, game::random_play::play_at_random, hexagon, player_map, tiled};

static AREAS: LazyLock<Vec<Area>> = LazyLock::new(|| {
    let mut config = Config::default();
    config.world.size = Some("128".parse().unwrap());
    let world = World::generate(config).unwrap();
    let cut = |(extent, diagonals): (&str, bool)| {
        let settings =
            Settings { extent: extent.parse().unwrap(), diagonals, ..Settings::default() };
        // These are the first release's names, which must keep working.
        let built: Result<cutting::Cut, cutting::CutError> =
            cutting::cut(&world, &settings, &Default::default());
        built.unwrap().area
    };
    [("24", true), ("40x30", false), ("50", true)].map(cut).into()
});

#[test]
fn random_commands_keep_the_rules() {
    for (seed, area) in (0..).zip(AREAS.iter()) {
        assert!(play_at_random(area, seed, 4000) >= 15, "seed {seed} tried too little");
    }
}

#[test]
fn hexagons_rooms_read_back_as_the_same_area() {
    AREAS.iter().for_each(hexagon::assert_round_trip);
}

#[test]
fn diku_rooms_stay_joined() {
    AREAS.iter().for_each(diku::assert_boots_and_is_joined);
}

#[test]
fn tiled_and_the_map_for_players_show_it_all() {
    tiled::assert_reads_back(&AREAS[0]);
    for area in AREAS.iter() {
        // Only a town's centre has a title of one word.
        let towns = area.locations().iter().filter(|it| it.terrain.word() == "city");
        let towns =
            Vec::from_iter(towns.map(|it| it.name.to_string()).filter(|it| !it.contains(' ')));
        assert!(!towns.is_empty());
        player_map::assert_shows_every_town(area, &towns);
    }
}
