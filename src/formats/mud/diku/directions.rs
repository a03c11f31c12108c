//! Makes the directions in a room's text agree with the exits that the room gets.

use super::doors::Doors;
use crate::area::{Area, Heading, Keyword, LocationId, Way};

/// A room, with the exits that it has in the MUD.
pub struct Directions<'a> {
    pub area: &'a Area,
    pub doors: &'a Doors<'a>,
    pub id: LocationId,
}

impl Directions<'_> {
    /// The text with each direction replaced by the exit that leads that way, and the number of
    /// sentences that were left out since none does. A text is never left empty.
    pub fn rewrite(&self, text: &str) -> (String, usize) {
        let words: Vec<_> = text.split(' ').collect();
        let sentences = words.split_inclusive(|word| word.ends_with(['.', '!', '?']));
        let sentences: Vec<_> = sentences.map(|words| self.sentence(words)).collect();
        let agreeing = sentences.iter().filter(|(_, agrees)| *agrees).count();
        let kept = sentences.iter().filter(|(_, agrees)| *agrees || agreeing == 0);
        let kept: Vec<_> = kept.map(|(sentence, _)| sentence.as_str()).collect();
        (kept.join(" "), sentences.len() - kept.len())
    }

    /// The sentence, and whether it now names only exits.
    fn sentence(&self, words: &[&str]) -> (String, bool) {
        let named: Vec<_> = (0..words.len()).map(|index| direction(words, index)).collect();
        let mut agrees = true;
        let rewrite = |(word, heading): (&&str, &Option<Heading>)| {
            let Some(heading) = *heading else { return word.to_string() };
            let exit = self.exit_towards(heading, &named);
            agrees &= exit.is_some();
            let (old, new) = (heading.word(), exit.unwrap_or(heading).word());
            let capitalised = crate::wording::capitalised;
            word.replacen(old, new, 1).replacen(&capitalised(old), &capitalised(new), 1)
        };
        (words.iter().zip(&named).map(rewrite).collect::<Vec<_>>().join(" "), agrees)
    }

    /// The exit to name in place of a direction. `named` are all those of the same sentence.
    fn exit_towards(&self, heading: Heading, named: &[Option<Heading>]) -> Option<Heading> {
        let Self { area, doors, id } = *self;
        if let Some(turned) = doors.heading_of(id, heading) {
            return Some(turned);
        }
        // A way into the water is no substitute for a way over land, nor the reverse.
        let lost = area[id].exits.get(heading).filter(|_| area[id].kind.has_footing());
        let is_alike = |&side: &Heading| {
            let alike = |way| lost.is_none_or(|lost| (lost == Way::Swim) == (way == Way::Swim));
            doors.get(id, side).is_some_and(|door| alike(door.exit.way))
        };
        // A bank tells which way its river runs in the word that the river's own room uses.
        let is_used_nearby = |side| {
            area.exits(id).any(|exit| {
                area[exit.to].current() == Some(heading)
                    && doors.heading_of(exit.to, heading) == Some(side)
            })
        };
        let sides = heading.sides().unwrap_or([heading; 2]).into_iter().filter(is_alike);
        sides.min_by_key(|&side| (!is_used_nearby(side), named.contains(&Some(side))))
    }
}

/// The compass direction that a word is. With a capital it is part of a name, as in "North Gate",
/// unless it only starts the sentence.
fn direction(words: &[&str], index: usize) -> Option<Heading> {
    let word = words[index].trim_matches(|c: char| !c.is_alphabetic());
    let heading = Heading::from_word(word).filter(|it| Heading::COMPASS.contains(it))?;
    let starts_sentence =
        index == 0 && words.get(1).is_some_and(|it| it.starts_with(char::is_lowercase));
    (word == heading.word() || starts_sentence).then_some(heading)
}
