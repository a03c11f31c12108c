//! Learning and improving, and what a load and armour do to a skill.

use crate::{
    area::Kind,
    game::{Game, Happening, Living, LivingId, Place, Role, Skill, odds::Form},
};

/// A skill may improve on every use whose number is a multiple of this.
const USES_PER_IMPROVEMENT: u64 = 50;
/// Far past any load or penalty that leaves a chance, and safe to compute with.
const HOPELESS: u64 = 1_000_000;

impl Game<'_> {
    /// Teaches a skill, at an ability that is kept within 1 to 100.
    pub fn set_ability(&mut self, who: LivingId, skill: Skill, ability: u8) {
        self.living_mut(who).abilities[skill as usize] = Some(ability.clamp(1, 100));
    }

    /// What a living would bring to a check of this skill.
    pub(crate) fn form(&self, who: LivingId, skill: Skill) -> Form {
        let belongings = self[who].belongings.iter().map(|&thing| &self[thing]);
        let worn = belongings.filter(|thing| thing.place == Place::Worn(who));
        let penalty: u64 = worn.filter_map(|thing| thing.item.armour).map(u64::from).sum();
        Form {
            ability: self[who].ability(skill).unwrap_or(Skill::NOVICE).into(),
            load_percent: (self.load_kg(who) * 100 / Living::CAPACITY_KG).min(HOPELESS) as i32,
            armour_penalty: penalty.min(HOPELESS) as i32,
        }
    }

    pub(super) fn learn_here(&mut self, who: LivingId) {
        let Living { role, position, .. } = self[who];
        let kind = self.area[position.location].kind;
        let lessons = [
            (Skill::Swim, position.in_water || matches!(kind, Kind::Coast(_))),
            (Skill::Climb, position.in_water && matches!(kind, Kind::Bridge { .. })),
        ];
        for (skill, is_taught) in lessons {
            let is_pupil = role == Role::Player && self[who].is_alive();
            if is_taught && is_pupil && self[who].ability(skill).is_none() {
                self.set_ability(who, skill, Skill::NOVICE);
                self.report_at(who, Happening::Learnt { who, skill });
            }
        }
    }

    pub(super) fn practise(&mut self, who: LivingId, skill: Skill) {
        let uses = &mut self.living_mut(who).uses[skill as usize];
        *uses += 1;
        if uses.is_multiple_of(USES_PER_IMPROVEMENT)
            && let Some(ability) = self[who].ability(skill)
            && self.roll(100) > ability.into()
        {
            self.set_ability(who, skill, ability + 1);
            self.report_at(who, Happening::Improved { who, skill, ability: ability + 1 });
        }
    }
}
