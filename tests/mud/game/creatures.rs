//! Creatures, their fights, and the path finder.

use std::collections::BTreeSet;

use thalweg::{
    area::{Area, At, Habitat, Heading::*, Npc, Upstream::*},
    game::{
        Command, LivingId, Refusal, Vitality,
        path::{self, Gait},
    },
};

use super::{BRIDGE, MIDSTREAM, POOL, Play, river};
use crate::sketch::{Edits, at, sketch};

fn add(play: &mut Play, npc: Npc, at: At) -> Result<LivingId, Refusal> {
    play.game.add_npc(&npc, play.game.area().find(at).unwrap())
}

fn sitter(habitat: Habitat) -> Npc {
    Npc { wanders: false, life: 1000, ..Npc::new("beast", "", habitat) }
}

#[test]
fn wanderers_keep_to_their_habitat() {
    let area = river(3, Free);
    let cases = [
        (Habitat::Land, vec![false]),
        (Habitat::Amphibious, vec![false, true]),
        (Habitat::Water, vec![true]),
    ];
    for (habitat, sides) in cases {
        let mut play = Play::new(&area, at(0, 0), 0);
        let beast = add(&mut play, Npc::new("beast", "", habitat), BRIDGE).unwrap();
        let visit = |_| {
            play.wait(30);
            play.game[beast].position
        };
        let visited: BTreeSet<_> = (0..500).map(visit).collect();
        assert!(visited.len() >= 5);
        assert_eq!(
            BTreeSet::from_iter(visited.iter().map(|it| it.in_water)),
            sides.into_iter().collect()
        );
    }
}

#[test]
fn only_fish_start_in_water_and_they_do_not_drift() {
    let area = river(3, Free);
    let mut play = Play::new(&area, at(0, 0), 0);
    for (habitat, place) in
        [(Habitat::Land, POOL), (Habitat::Amphibious, POOL), (Habitat::Water, at(0, 0))]
    {
        assert_eq!(add(&mut play, sitter(habitat), place), Err(Refusal::Unnatural));
    }
    let fish = add(&mut play, sitter(Habitat::Water), MIDSTREAM).unwrap();
    play.wait(100);
    assert_eq!(play.game[fish].position, play.position(MIDSTREAM, true));
}

#[test]
fn no_fight_starts_across_a_high_bridge() {
    for is_high in [false, true] {
        let mut area = river(1, Free);
        is_high.then(|| area.raise_bridge(BRIDGE));
        let mut play = Play::new(&area, MIDSTREAM, 0);
        let troll =
            add(&mut play, Npc { aggressive: true, ..sitter(Habitat::Land) }, BRIDGE).unwrap();
        play.swim(South).unwrap();
        assert_eq!(play.game[troll].foe.is_none(), is_high);
        let refusal = if is_high { Refusal::OutOfReach } else { Refusal::Fighting };
        assert_eq!(play.order(Command::Attack(troll)), Err(refusal));
    }
}

#[test]
fn a_jump_ends_a_fight_only_from_a_high_bridge() {
    for is_high in [false, true] {
        let mut area = river(1, Free);
        is_high.then(|| area.raise_bridge(BRIDGE));
        let mut play = Play::new(&area, BRIDGE, 0);
        let troll = add(&mut play, sitter(Habitat::Land), BRIDGE).unwrap();
        play.order(Command::Attack(troll)).unwrap();
        play.order(Command::Jump).unwrap();
        play.wait(19);
        assert_eq!([play.game[troll].life == 1000, play.player().life == 100], [is_high; 2]);
        assert_eq!(play.swim(South), if is_high { Ok(()) } else { Err(Refusal::Fighting) });
        play.wait(1);
        assert_eq!((play.player().foe, play.game[troll].foe), (None, None));
    }
}

#[test]
fn a_slain_creature_leaves_only_its_corpse() {
    let area = river(1, Free);
    let mut play = Play::new(&area, at(0, 0), 0);
    let rat =
        add(&mut play, Npc { life: 3, ..Npc::new("rat", "", Habitat::Land) }, at(0, 0)).unwrap();
    play.order(Command::Attack(rat)).unwrap();
    play.wait(600);
    let here = play.player().position;
    assert_eq!(play.game[rat].vitality, Vitality::Gone);
    assert_eq!(
        (play.game.livings_at(here.location).count(), play.game.things_at(here).count()),
        (1, 1)
    );
}

fn route_length(area: &Area, from: At, to: At, gait: Gait) -> Result<usize, Refusal> {
    let from = area.footing(area.find(from).unwrap());
    path::find(area, from, area.find(to).unwrap(), gait).map(|route| route.len())
}

#[test]
fn only_swimmers_are_routed_through_water_and_never_against_a_block() {
    let (calm, chute) = (river(1, Hard), river(1, Block));
    assert_eq!(route_length(&calm, at(0, 3), at(2, 3), Gait::Walker), Ok(4));
    assert_eq!(route_length(&calm, at(0, 3), at(2, 3), Gait::Swimmer), Ok(2));
    assert_eq!(route_length(&chute, at(0, 3), at(2, 3), Gait::Swimmer), Ok(4));
    assert_eq!(route_length(&calm, at(0, 3), POOL, Gait::Walker), Err(Refusal::NoRoute));
    assert_eq!(route_length(&calm, POOL, MIDSTREAM, Gait::Fish), Ok(3));
    assert_eq!(route_length(&chute, POOL, MIDSTREAM, Gait::Fish), Err(Refusal::NoRoute));
}

#[test]
fn the_path_finder_gives_up_in_time() {
    let row = format!("{} .", ".".repeat(80));
    let area = sketch(at(0, 0), &[row.as_str(); 80]);
    assert_eq!(route_length(&area, at(0, 0), at(81, 0), Gait::Walker), Err(Refusal::TooFar));
}

#[test]
fn a_journey_takes_a_second_a_step_until_another_command() {
    let area = river(1, Free);
    let mut play = Play::new(&area, at(0, 3), 0);
    play.order(Command::Goto(area.find(at(2, 4)).unwrap())).unwrap();
    play.wait(2);
    assert_eq!(play.at(), BRIDGE);
    play.order(Command::Go(West)).unwrap();
    play.wait(10);
    assert_eq!(play.at(), at(0, 2));
}
