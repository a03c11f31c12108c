//! An invented language, which generates words that sound alike and never repeat.

use std::{
    collections::{HashMap, HashSet},
    sync::LazyLock,
};

use super::phonologies::PHONOLOGIES;
use crate::{seed::Seed, world::config::LanguageFamily};

/// What no word may contain, in ROT13 so that nobody has to read it here.
const OFFENSIVE: &str = "nany nahf nefr nff ovgpu obbo ohgg puvax pyvg pbpx pbba penc phz phag qnza \
    qntb qvpx qvyq qvxr qlxr snt sneg shp shx tbbx uvgyre ubzb wvm xvxr xnssve xhag xhx xhex \
    xhej xnxn pnpn zreq zbeba anmv avtt avtn avtre artre arteb cnxv crqb cravf cvff cbbc cbea \
    chgn chgb chff encr encv ergneq frzra frk fuvg fung fynt fynir fyhg fcvp fhxn gvg gheq gjng \
    hevar hevan intva ihyin jnax juber jbc ivggh cnfxn phyb xvyy fngna qhzo";

static OFFENSIVE_PARTS: LazyLock<HashSet<Vec<u8>>> = LazyLock::new(|| {
    let decode = |part: &str| part.bytes().map(|c| b'a' + (c - b'a' + 13) % 26).collect();
    OFFENSIVE.split_whitespace().map(decode).collect()
});

/// After this many words in a row that are taken or ugly, the next try is a syllable longer.
const TRIES_PER_LENGTH: u64 = 6;

/// With more words taken than each of these, the shortest left are all but used up, and not tried.
const WORDS_PER_LENGTH: [usize; 2] = [4_000, 150_000];
/// An ending of fewer letters than this gets another syllable before it, in this share of words.
const LONG_ENDING_LETTERS: usize = 3;
const LONGER_WORD_SHARE: f32 = 0.2;
/// A draw from 0 to 1 is bent by these weights of itself and its square, so that a language uses
/// its favourite sounds over three times as often as its rarest.
const PREFERENCE: [f32; 2] = [0.45, 0.55];
/// A shorter word does not read as a name.
const SHORTEST_WORD: usize = 4;

/// One family's sounds, each list in an order of preference that the seed decides.
pub struct Language {
    starts: Sounds,
    vowels: Sounds,
    middles: Sounds,
    endings: Sounds,
    stream: &'static str,
    /// The words that are not free, and whether each was given or only reserved.
    taken: HashMap<String, bool>,
}

impl Language {
    /// The seed chooses the family, unless one is given.
    pub fn new(seed: Seed, family: Option<LanguageFamily>) -> Self {
        let drawn = (seed.derive("tongue").0 % PHONOLOGIES.len() as u64) as usize;
        let phonology = &PHONOLOGIES[family.map_or(drawn, |family| family as usize)];
        Self {
            starts: Sounds::new(phonology.starts, seed.derive("starts")),
            vowels: Sounds::new(phonology.vowels, seed.derive("vowels")),
            middles: Sounds::new(phonology.middles, seed.derive("middles")),
            endings: Sounds::new(phonology.endings, seed.derive("endings")),
            stream: phonology.stream,
            taken: HashMap::new(),
        }
    }

    pub fn word_for_stream(&self) -> &'static str {
        self.stream
    }

    /// Keeps a word from being given.
    pub fn reserve(&mut self, word: &str) {
        self.taken.entry(word.to_lowercase()).or_insert(false);
    }

    /// Whether a word was given.
    pub fn has_given(&self, word: &str) -> bool {
        self.taken.get(&word.to_lowercase()) == Some(&true)
    }

    /// A capitalised word that was not given before.
    pub fn new_word(&mut self, seed: Seed) -> String {
        self.new_word_of_length(seed, 0)
    }

    /// The same, with at least so many syllables more than the shortest.
    pub fn new_word_of_length(&mut self, seed: Seed, extra_syllables: usize) -> String {
        let used_up = WORDS_PER_LENGTH.iter().filter(|&&room| self.taken.len() > room).count();
        let shortest = used_up.max(extra_syllables);
        let mut attempt = 0;
        let mut word = loop {
            let word =
                self.candidate(seed.nth(attempt), shortest as u64 + attempt / TRIES_PER_LENGTH);
            if is_pronounceable(&word) && !self.taken.contains_key(&word) && !is_offensive(&word) {
                break word;
            }
            attempt += 1;
        };
        self.taken.insert(word.clone(), true);
        word[..1].make_ascii_uppercase();
        word
    }

    fn candidate(&self, seed: Seed, extra_syllables: u64) -> String {
        let mut word = String::from(self.starts.pick(seed.nth(0)));
        let ending = self.endings.pick(seed.nth(1));
        let is_longer =
            ending.len() < LONG_ENDING_LETTERS && seed.nth(2).unit() < LONGER_WORD_SHARE;
        for syllable in 0..=extra_syllables.max(is_longer.into()) {
            word += self.vowels.pick(seed.nth(3 + 2 * syllable));
            word += self.middles.pick(seed.nth(4 + 2 * syllable));
        }
        // Two consonants before an ending that starts with one would be too many.
        if !is_vowel(ending.as_bytes()[0]) && !is_vowel(word.as_bytes()[word.len() - 2]) {
            word.pop();
        }
        word + ending
    }
}

/// Sounds to choose from, the favourites first.
struct Sounds(Vec<&'static str>);

impl Sounds {
    fn new(list: &'static str, seed: Seed) -> Self {
        let mut sounds: Vec<_> = (0..).zip(list.split(' ')).collect();
        sounds.sort_by_key(|&(index, _)| seed.nth(index).0);
        Self(sounds.into_iter().map(|(_, sound)| sound.trim_matches('-')).collect())
    }

    fn pick(&self, seed: Seed) -> &'static str {
        let draw = seed.unit();
        let skewed = draw * (PREFERENCE[0] + PREFERENCE[1] * draw);
        self.0[((skewed * self.0.len() as f32) as usize).min(self.0.len() - 1)]
    }
}

fn is_vowel(letter: u8) -> bool {
    b"aeiouy".contains(&letter)
}

/// Long enough, with no repeat such as "rara" and no letter three times in four.
fn is_pronounceable(word: &str) -> bool {
    let repeats = |w: &[u8]| w[..2] == w[2..] || w[0] == w[2] && (w[0] == w[1] || w[0] == w[3]);
    word.len() >= SHORTEST_WORD && !word.as_bytes().windows(4).any(repeats)
}

fn is_offensive(word: &str) -> bool {
    (3..=6).any(|length| word.as_bytes().windows(length).any(|part| OFFENSIVE_PARTS.contains(part)))
}
