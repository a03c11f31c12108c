//! Text and numbers as people read them, shared by areas, the game, maps and messages.

/// A name is suggested if at most one in this many of its letters was mistyped.
const LETTERS_PER_TYPO: usize = 4;
/// Fewer letters than this are found in too many names to point at one.
const SHORTEST_FRAGMENT: usize = 3;
/// Only so many letters are compared, since the cost is the product of two lengths.
const LETTERS_COMPARED: usize = 64;

/// The text with a capital at its start.
pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// The first few of some names, and how many more there are.
pub fn some_of(names: &[String]) -> String {
    const SHOWN: usize = 4;
    match names.split_at_checked(SHOWN) {
        Some((shown, more @ [_, ..])) => format!("{} and {} more", shown.join(", "), more.len()),
        _ => names.join(", "),
    }
}

/// The sentences of a text, each with its closing mark.
pub fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text.trim();
    std::iter::from_fn(move || {
        let mut ends = rest.match_indices(['.', '!', '?']).map(|(index, _)| index + 1);
        let end = ends.find(|&end| rest[end..].starts_with(char::is_whitespace));
        let (sentence, after) = rest.split_at(end.unwrap_or(rest.len()));
        rest = after.trim_start();
        (!sentence.is_empty()).then_some(sentence)
    })
}

/// The known name that is most like `typed`, however little that is. Case is ignored. A name with
/// a typo or two comes first, then one that contains `typed`, then the one fewest edits away.
pub fn nearest_name<S: AsRef<str>>(typed: &str, known: impl IntoIterator<Item = S>) -> Option<S> {
    known.into_iter().min_by_key(|name| likeness(typed, name.as_ref()))
}

/// The [`nearest_name`], if `typed` could well be a misspelling or a part of it.
pub fn did_you_mean<S: AsRef<str>>(typed: &str, known: impl IntoIterator<Item = S>) -> Option<S> {
    nearest_name(typed, known).filter(|name| likeness(typed, name.as_ref()).0 != Likeness::Unlike)
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    Misspelt,
    Fragment,
    Unlike,
}

/// How `typed` resembles a name, and the edit distance between them.
fn likeness(typed: &str, name: &str) -> (Likeness, usize) {
    let [typed, name]: [String; 2] = [typed, name]
        .map(|text| text.chars().take(LETTERS_COMPARED).flat_map(char::to_lowercase).collect());
    let edits = strsim::osa_distance(&typed, &name);
    if edits <= name.chars().count().div_ceil(LETTERS_PER_TYPO) {
        (Likeness::Misspelt, edits)
    } else if typed.chars().count() >= SHORTEST_FRAGMENT && name.contains(&typed) {
        (Likeness::Fragment, edits)
    } else {
        (Likeness::Unlike, edits)
    }
}

/// The value rounded to so many significant digits, such that it prints with no more than those.
pub fn significant(value: f64, digits: i32) -> f64 {
    let decimals = f64::from(digits - 1) - libm::log10(value.abs()).floor();
    // Powers of ten are exact up to 1e22, and their reciprocals never are.
    let power = libm::exp10(decimals.abs());
    if !power.is_finite() {
        return value;
    }
    // Scaling can round a value onto a half. What it lost says which side the value was on.
    let round = |scaled: f64, lost: f64| match scaled.fract().abs() == 0.5 && lost != 0.0 {
        true => scaled + 0.5_f64.copysign(lost),
        false => scaled.round_ties_even(),
    };
    if decimals >= 0.0 {
        round(value * power, libm::fma(value, power, -(value * power))) / power
    } else {
        round(value / power, libm::fma(-(value / power), power, value)) * power
    }
}

/// "a rope", "an oar", "some coins". A name with a capital letter needs nothing.
pub fn indefinite(name: &str) -> String {
    let head = name.split(" of ").next().unwrap_or(name);
    let article = match name.chars().next() {
        Some(first) if first.is_uppercase() || first.is_ascii_digit() => "",
        _ if head.ends_with('s') && !head.ends_with("ss") && !head.ends_with("us") => "some ",
        Some('a' | 'e' | 'i' | 'o' | 'u') => "an ",
        _ => "a ",
    };
    format!("{article}{name}")
}

/// "the rope". A name with a capital letter needs nothing.
pub fn definite(name: &str) -> String {
    if name.starts_with(char::is_uppercase) { name.into() } else { format!("the {name}") }
}

/// "a", "a and b", "a, b and c".
pub fn listed(words: &[impl AsRef<str>], conjunction: &str) -> String {
    match &words.iter().map(AsRef::as_ref).collect::<Vec<_>>()[..] {
        [others @ .., last] if !others.is_empty() => {
            format!("{} {conjunction} {last}", others.join(", "))
        }
        few => few.concat(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::seed::Seed;

    #[test]
    fn suggestions_are_typos_and_fragments() {
        let known = ["density", "drag", "water_2d", "Lake Orm", "Lake Ormsby"];
        let cases = [
            ("desnity", Some("density")),
            ("DRAG", Some("drag")),
            ("water", Some("water_2d")),
            ("orm", Some("Lake Orm")),
            ("e", None),
            ("sprite", None),
        ];
        for (typed, meant) in cases {
            assert_eq!(did_you_mean(typed, known), meant, "{typed}");
        }
        assert_eq!(nearest_name("dense", known), Some("density"));
    }

    #[test]
    fn rounding_agrees_with_the_standard_formatter() {
        let halves = (0..2000).map(|n| f64::from(n) * 5.0 / 1e5);
        let random = (0..2000).map(|n| libm::exp10(f64::from(Seed(1).nth(n).unit()) * 30.0 - 15.0));
        let special = [999.9, 1000.0, 1250.0, 1350.0, f64::INFINITY];
        for value in halves.chain(random).chain(special).flat_map(|value| [value, -value]) {
            for digits in 1..=6 {
                let expected: f64 = format!("{value:.*e}", digits as usize - 1).parse().unwrap();
                assert_eq!(significant(value, digits), expected, "{value} to {digits} digits");
            }
        }
    }
}
