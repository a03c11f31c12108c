//! Replays as text: a header, then a line for each stretch of frames with the same keys.
//!
//! ```text
//! replay 1
//! scene 8c5d0e21f7a9b364
//! 40 right
//! 12 right up
//! 30
//! ```

use std::{fmt::Write, path::Path};

use crate::{
    formats::{
        FileError, InFile, LineError,
        text::{SETTINGS_LIMIT_MIB, read_text},
    },
    physics::{Controls, MAX_FRAMES, Replay, text::excerpt},
};

/// The replay in a file.
pub fn read(path: &Path) -> Result<Replay, FileError> {
    parse(&read_text(path, SETTINGS_LIMIT_MIB)?).in_file(path)
}

/// The replay in a text, or the line at fault and why.
pub fn parse(text: &str) -> Result<Replay, LineError> {
    let text = text.replace("\r\n", "\n").to_lowercase();
    let lines = text.split(['\n', '\r']).map(|line| line.split('#').next().unwrap_or(line).trim());
    let mut lines = (1..).zip(lines).filter(|(_, line)| !line.is_empty());
    match lines.next() {
        Some((_, header)) if header.split_whitespace().eq(["replay", "1"]) => {}
        first => {
            let cause = "a replay of this version starts with `replay 1`".into();
            return Err(LineError { line: first.map_or(1, |it| it.0), column: None, cause });
        }
    }
    let (mut replay, mut frames) = (Replay::default(), 0);
    for (number, line) in lines {
        let at_line = |cause| LineError { line: number, column: None, cause };
        if let Some(hex) = line.strip_prefix("scene") {
            let bad = |_| at_line("`scene` takes up to 16 hexadecimal digits".into());
            replay.scene = Some(u64::from_str_radix(hex.trim(), 16).map_err(bad)?);
            continue;
        }
        let run = parse_run(line).map_err(at_line)?;
        frames += u64::from(run.0);
        if frames > MAX_FRAMES {
            return Err(at_line(format!("a replay holds at most {MAX_FRAMES} frames")));
        }
        replay.runs.push(run);
    }
    Ok(replay)
}

fn parse_run(line: &str) -> Result<(u32, Controls), String> {
    let mut words = line.split_whitespace();
    let count = words.next().unwrap_or_default();
    let frames =
        count.parse().map_err(|_| format!("`{}` is not a number of frames", excerpt(count)))?;
    let mut held = Controls::NONE;
    for key in words {
        match key {
            "left" => held.left = true,
            "right" => held.right = true,
            "up" | "space" => held.up = true,
            "down" => held.down = true,
            _ => return Err(format!("`{}` is not left, right, up or down", excerpt(key))),
        }
    }
    Ok((frames, held))
}

/// The text of a replay.
pub fn to_text(replay: &Replay) -> String {
    let mut text = String::from("replay 1\n");
    if let Some(fingerprint) = replay.scene {
        let _ = writeln!(text, "scene {fingerprint:016x}");
    }
    for &(frames, Controls { left, right, up, down }) in &replay.runs {
        let keys = [(left, " left"), (right, " right"), (up, " up"), (down, " down")];
        let held: String = keys.iter().filter(|(is_held, _)| *is_held).map(|key| key.1).collect();
        let _ = writeln!(text, "{frames}{held}");
    }
    text
}
