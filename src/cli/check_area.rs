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
use serde_json::{Value, json};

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
        let laws: Vec<_> = verdicts.iter().map(verdict_json).collect();
        console.print_json(&json!({ "holds": holds, "laws": laws }))
    } else {
        verdicts.iter().try_for_each(|verdict| print_verdict(verdict, console))
    };
    Outcome::of_check(holds, printed)
}

fn print_verdict(verdict: &Verdict, console: &Console) -> std::io::Result<()> {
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

fn verdict_json(verdict: &Verdict) -> Value {
    let breach = |Breach { at, problem, mend }: &Breach| json!({ "at": [at.x, at.y, at.z], "problem": problem, "mend": mend });
    json!({
        "law": verdict.law.word(),
        "holds": verdict.holds(),
        "breaches": verdict.breaches,
        "examples": Value::from_iter(verdict.examples.iter().map(breach)),
    })
}
