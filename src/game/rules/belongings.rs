//! Taking, dropping, wearing and stowing.

use std::{collections::BTreeSet, iter};

use crate::{
    area::{Item, Position},
    game::{Game, Happening, Living, LivingId, Place, Refusal, Thing, ThingId},
};

impl Game<'_> {
    /// Adds an item, with its contents. In a current it starts to drift.
    pub fn add_item(&mut self, item: &Item, position: Position) -> ThingId {
        self.create(item, Place::Lying(position))
    }

    /// A thing and all that is in it, at any depth.
    pub(crate) fn with_contents(&self, thing: ThingId) -> impl Iterator<Item = &Thing> {
        let mut waiting = vec![thing];
        iter::from_fn(move || {
            let thing = &self[waiting.pop()?];
            waiting.extend(&thing.contents);
            Some(thing)
        })
    }

    /// The weight of a thing with its contents.
    pub(crate) fn weight_kg(&self, thing: ThingId) -> u64 {
        self.with_contents(thing).map(|thing| u64::from(thing.item.weight_kg)).sum()
    }

    /// The weight of all that a living holds and wears.
    pub fn load_kg(&self, who: LivingId) -> u64 {
        self[who].belongings.iter().map(|&thing| self.weight_kg(thing)).sum()
    }

    /// The place of a thing, or of the outermost container that it is in.
    pub fn outer_place(&self, thing: ThingId) -> Place {
        self[self.nesting(thing).last().unwrap_or(thing)].place
    }

    /// A thing, and each container around it.
    fn nesting(&self, thing: ThingId) -> impl Iterator<Item = ThingId> {
        iter::successors(Some(thing), |&thing| match self[thing].place {
            Place::Inside(container) => Some(container),
            _ => None,
        })
    }

    fn create(&mut self, item: &Item, place: Place) -> ThingId {
        let thing = ThingId(self.things.len());
        let bare = Item {
            name: item.name.clone(),
            description: item.description.clone(),
            contents: item.contents.as_ref().map(|_| vec![]),
            ..*item
        };
        self.things.push(Thing { item: bare, place: Place::Lost, contents: BTreeSet::new() });
        self.place(thing, place);
        for inner in item.contents.iter().flatten() {
            self.create(inner, Place::Inside(thing));
        }
        thing
    }

    /// Every change of a thing's place ends here.
    pub(super) fn place(&mut self, thing: ThingId, place: Place) {
        match std::mem::replace(&mut self.things[thing.0].place, place) {
            Place::Lying(position) => self.things_at.remove(&(position, thing)),
            Place::Held(who) | Place::Worn(who) => self.living_mut(who).belongings.remove(&thing),
            Place::Inside(container) => self.things[container.0].contents.remove(&thing),
            Place::Lost => false,
        };
        match place {
            Place::Lying(position) => {
                self.float(thing, position);
                self.things_at.insert((position, thing))
            }
            Place::Held(who) | Place::Worn(who) => self.living_mut(who).belongings.insert(thing),
            Place::Inside(container) => self.things[container.0].contents.insert(thing),
            Place::Lost => false,
        };
    }

    fn carries(&self, who: LivingId, thing: ThingId) -> bool {
        matches!(self.outer_place(thing), Place::Held(it) | Place::Worn(it) if it == who)
    }

    fn can_touch(&self, who: LivingId, thing: ThingId) -> bool {
        self.carries(who, thing) || self.outer_place(thing) == Place::Lying(self[who].position)
    }

    pub(in crate::game) fn take(&mut self, who: LivingId, thing: ThingId) -> Result<(), Refusal> {
        if self[who].belongings.contains(&thing) {
            return Err(Refusal::AlreadyCarried);
        }
        if !self.can_touch(who, thing) {
            return Err(Refusal::NotHere);
        }
        let added_kg = if self.carries(who, thing) { 0 } else { self.weight_kg(thing) };
        if self.load_kg(who) + added_kg > Living::CAPACITY_KG {
            return Err(Refusal::TooHeavy);
        }
        self.place(thing, Place::Held(who));
        self.report_at(who, Happening::Took { who, thing });
        Ok(())
    }

    pub(in crate::game) fn let_go(&mut self, who: LivingId, thing: ThingId) -> Result<(), Refusal> {
        if !self.carries(who, thing) {
            return Err(Refusal::NotCarried);
        }
        self.place(thing, Place::Lying(self[who].position));
        self.report_at(who, Happening::Dropped { who, thing });
        Ok(())
    }

    pub(in crate::game) fn stow(
        &mut self,
        who: LivingId,
        thing: ThingId,
        container: ThingId,
    ) -> Result<(), Refusal> {
        if !self.carries(who, thing) {
            return Err(Refusal::NotCarried);
        }
        if !self.can_touch(who, container) {
            return Err(Refusal::NotHere);
        }
        if !self[container].is_container() || self.nesting(container).any(|outer| outer == thing) {
            return Err(Refusal::DoesNotFit);
        }
        self.place(thing, Place::Inside(container));
        self.report_at(who, Happening::Stowed { who, thing, container });
        Ok(())
    }

    pub(in crate::game) fn wear(&mut self, who: LivingId, thing: ThingId) -> Result<(), Refusal> {
        if !self.carries(who, thing) {
            return Err(Refusal::NotCarried);
        }
        if self[thing].item.armour.is_none() || self[thing].place == Place::Worn(who) {
            return Err(Refusal::NotWearable);
        }
        self.place(thing, Place::Worn(who));
        self.report_at(who, Happening::Dressed { who, thing, worn: true });
        Ok(())
    }

    pub(in crate::game) fn take_off(
        &mut self,
        who: LivingId,
        thing: ThingId,
    ) -> Result<(), Refusal> {
        if self[thing].place != Place::Worn(who) {
            return Err(Refusal::NotWorn);
        }
        self.place(thing, Place::Held(who));
        self.report_at(who, Happening::Dressed { who, thing, worn: false });
        Ok(())
    }
}
