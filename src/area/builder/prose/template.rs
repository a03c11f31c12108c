//! One phrase: text with `{facts}` to fill in and `[either|or]` to choose from.

use crate::{seed::Seed, world::names};

/// The facts that a phrase may use, by name.
pub type Facts<'a> = [(&'a str, &'a str)];

#[derive(Clone, Debug)]
pub struct Template(Vec<Piece>);

#[derive(Clone, Debug)]
enum Piece {
    Text(String),
    Fact(String),
    Choice(Vec<Template>),
}

impl Template {
    pub fn parse(mut text: &str) -> Result<Self, String> {
        let mut pieces = Vec::new();
        while let Some(start) = text.find(['{', '}', '[', ']']) {
            pieces.push(Piece::Text(text[..start].into()));
            let (mark, rest) = text[start..].split_at(1);
            let up_to = |close: char| {
                let found = rest.split_once(close).filter(|(inner, _)| !inner.contains(mark));
                found.ok_or_else(|| format!("has a {mark} that no {close} closes"))
            };
            let inner;
            pieces.push(match mark {
                "{" => {
                    (inner, text) = up_to('}')?;
                    Piece::Fact(inner.trim().to_lowercase())
                }
                "[" => {
                    (inner, text) = up_to(']')?;
                    Piece::Choice(inner.split('|').map(Self::parse).collect::<Result<_, _>>()?)
                }
                _ => return Err(format!("has a {mark} that closes nothing")),
            });
        }
        pieces.push(Piece::Text(text.into()));
        Ok(Self(pieces))
    }

    /// The names of the facts that it uses.
    pub fn facts(&self) -> Vec<&str> {
        fn of(piece: &Piece) -> Vec<&str> {
            match piece {
                Piece::Text(_) => vec![],
                Piece::Fact(name) => vec![name],
                Piece::Choice(options) => options.iter().flat_map(Template::facts).collect(),
            }
        }
        self.0.iter().flat_map(of).collect()
    }

    /// Whether this mark stands in it outside any choice.
    pub fn always_has(&self, mark: char) -> bool {
        self.0.iter().any(|piece| matches!(piece, Piece::Text(text) if text.contains(mark)))
    }

    pub fn fill(&self, facts: &Facts, seed: Seed, out: &mut String) {
        for (index, piece) in self.0.iter().enumerate() {
            match piece {
                Piece::Text(text) => out.push_str(text),
                Piece::Fact(name) => {
                    let fact = facts.iter().find(|(known, _)| known == name);
                    let fact = fact.expect("a phrase uses only the facts of its key").1;
                    if names::is_stream(fact) {
                        drop_article(out);
                    }
                    out.push_str(fact);
                }
                Piece::Choice(options) => {
                    let seed = seed.nth(index as u64);
                    options[(seed.0 % options.len() as u64) as usize].fill(facts, seed, out);
                }
            }
        }
    }
}

/// English says "the Ornona" and "the young Sela Creek", but "Sela Creek".
fn drop_article(text: &mut String) {
    let before = text.strip_suffix("the ").or(text.strip_suffix("The "));
    if let Some(before) = before.filter(|before| !before.ends_with(char::is_alphabetic)) {
        text.truncate(before.len());
    }
}
