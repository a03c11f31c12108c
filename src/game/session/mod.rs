//! One player's game in words: lines in, tinted text out.

mod designer;
mod narrate;
mod nouns;
mod scenery;
mod status;
mod verbs;
mod view;

use std::{cell::OnceCell, time::Duration};

use super::{Game, Living, LivingId};
use crate::{
    area::{Area, LocationId, Sector, Tint, Tinted},
    seed::Seed,
};

/// The reply to a line that did nothing.
type Objection = String;

/// A player at a keyboard.
#[derive(Clone, Debug)]
pub struct Session<'a> {
    game: Game<'a>,
    me: LivingId,
    sectors: OnceCell<Vec<Sector>>,
    /// The column at which prose is wrapped.
    width: usize,
    said: Tinted,
    has_quit: bool,
}

impl<'a> Session<'a> {
    /// A new character at `start`. Prose is wrapped to `width` columns, if that is given.
    pub fn new(area: &'a Area, start: LocationId, seed: Seed, width: Option<usize>) -> Self {
        let mut game = Game::new(area, seed);
        let me = game.add_player("traveller", start);
        let (width, said) = (width.unwrap_or(usize::MAX), Tinted::default());
        let mut session = Self { game, me, sectors: OnceCell::new(), width, said, has_quit: false };
        session.narrate();
        session
    }

    /// Obeys a line. No time passes, except for `wait`.
    pub fn enter(&mut self, line: &str) {
        if let Err(objection) = self.run_command(line) {
            self.say(Tint::Plain, &objection);
        }
        self.narrate();
    }

    /// Lets time pass.
    pub fn pass(&mut self, time: Duration) {
        let deadline = self.game.now().saturating_add(time);
        while self.game.step(deadline) {
            self.narrate();
        }
    }

    /// Lets time pass until the player's climb or journey is over.
    pub fn finish_activity(&mut self) {
        while self.player().activity.is_some() && self.game.step(Duration::MAX) {
            self.narrate();
        }
    }

    /// What there has been to read since the last call.
    pub fn take_text(&mut self) -> Tinted {
        std::mem::take(&mut self.said)
    }

    /// The game.
    pub const fn game(&self) -> &Game<'a> {
        &self.game
    }

    /// The player's character.
    pub fn player(&self) -> &Living {
        &self.game[self.me]
    }

    /// Whether the player has asked to stop.
    pub const fn has_quit(&self) -> bool {
        self.has_quit
    }

    fn say(&mut self, tint: Tint, prose: &str) {
        self.said.push_line(Tinted::new(tint, textwrap::fill(prose, self.width)));
    }
}
