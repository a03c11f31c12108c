//! The commands that let a designer set a scene.

use super::{Objection, Session};
use crate::{
    area::{Item, Tint, Tinted},
    game::{Harm, Skill},
};

impl Session<'_> {
    fn confirm(&mut self, text: &str) -> Result<(), Objection> {
        self.show(Tinted::new(Tint::Dim, text))
    }

    pub(super) fn teleport(&mut self, place: &str) -> Result<(), Objection> {
        Ok(self.game.teleport(self.me, self.find_location(place)?)?)
    }

    pub(super) fn set_skill(&mut self, words: &str) -> Result<(), Objection> {
        let (name, ability) = words.trim_start_matches("skill ").split_once(' ').unzip();
        let skill =
            [Skill::Swim, Skill::Climb].into_iter().find(|skill| Some(skill.word()) == name);
        let (Some(skill), Some(Ok(ability @ 1..=100))) = (skill, ability.map(str::parse)) else {
            return Err("Name swim or climb, and an ability from 1 to 100: `skill swim 60`.".into());
        };
        self.game.set_ability(self.me, skill, ability);
        self.confirm(&format!("Your {} ability is now {ability}.", skill.word()))
    }

    pub(super) fn spawn(&mut self, words: &str) -> Result<(), Objection> {
        let mut item = Item::new("", "It has come out of thin air.", 1);
        let mut name = vec![];
        for word in words.split(' ') {
            let bad_number =
                |_| format!("\"{word}\" needs a small whole number, as in 12kg or armour=5.");
            match (word.strip_suffix("kg"), word.split_once('=')) {
                _ if word == "unique" => item.unique = true,
                _ if word == "container" => item.contents = Some(vec![]),
                (Some(weight), _) => item.weight_kg = weight.parse().map_err(bad_number)?,
                (_, Some(("armour" | "armor", penalty))) => {
                    item.armour = Some(penalty.parse().map_err(bad_number)?);
                }
                (_, Some(("coins", coins))) => item.coins = coins.parse().map_err(bad_number)?,
                _ => name.push(word),
            }
        }
        item.name = if name.is_empty() { "thing".into() } else { name.join(" ") };
        let thing = self.game.add_item(&item, self.player().position);
        self.confirm(&format!("You conjure up {}.", self.a_thing(thing)))
    }

    pub(super) fn set_life(&mut self, life: &str) -> Result<(), Objection> {
        let most = self.player().max_life;
        let wanted = if life.is_empty() { Some(most) } else { life.parse().ok() };
        let wanted = wanted.filter(|wanted| (-1..=most).contains(wanted));
        let wanted = wanted.ok_or(format!("Give a life up to {most}, or -1 to die."))?;
        self.game.restore(self.me)?;
        self.game.hurt(self.me, Harm::Other, most - wanted);
        Ok(())
    }

    pub(super) fn break_plank(&mut self) -> Result<(), Objection> {
        Ok(self.game.drop_into_water(self.me)?)
    }

    pub(super) fn ride(&mut self, mounted: bool) -> Result<(), Objection> {
        self.game.set_mounted(self.me, mounted);
        let is_mounted = self.player().mounted;
        self.confirm(if is_mounted { "You are on a horse." } else { "You have no horse." })
    }
}
