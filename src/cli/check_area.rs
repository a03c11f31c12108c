//! The area side of `thalweg check`.

use std::path::Path;

use crate::{
    area::{
        Keyword,
        laws::{self, Breach, Verdict},
    },
    formats::area_json,
};
use anyhow::Result;
use serde_json::json;

use super::{Console, Outcome, open_area::read_area};

/// Whether a path is an area's folder, or its file.
pub fn is_area(path: &Path) -> bool {
    path.join(area_json::FILE_NAME).exists() || path.ends_with(area_json::FILE_NAME)
}

pub fn run(path: &Path, as_json: bool, console: &Console) -> Result<Outcome> {
    let file = read_area(path, console)?;
    let verdicts = laws::check(&file.area, file.sectors.as_deref());
    let holds = verdicts.iter().all(Verdict::holds);
    let printed = if as_json {
        let law = |it: &Verdict| json!({ "law": it.law.word(), "holds": it.holds(), "breaches": it.breaches, "examples": it.examples });
        let laws = Vec::from_iter(verdicts.iter().map(law));
        console.print_json(&json!({ "holds": holds, "laws": laws }))
    } else {
        verdicts.iter().try_for_each(|verdict| print_verdict(verdict, console))
    };
    Outcome::of_check(holds, printed)
}

pub fn print_verdict(verdict: &Verdict, console: &Console) -> std::io::Result<()> {
    let Verdict { law, breaches, examples } = verdict;
    if verdict.holds() {
        return console.summary(format_args!("{law:<16} holds"));
    }
    console.print(format_args!("{law:<16} BROKEN"))?;
    for Breach { at, problem, mend } in examples {
        console.print(format_args!("  {at} {problem}\n    to mend: {mend}"))?;
    }
    match breaches - examples.len() {
        0 => Ok(()),
        more => console.print(format_args!("  and {more} more")),
    }
}
