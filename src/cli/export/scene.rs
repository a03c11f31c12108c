//! `thalweg export` of a scene file.

use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::json;

use super::{Args, Console};
use crate::{
    cli::{check_area::is_area, scene::warn},
    formats::{
        self, InFile,
        export::{self, Exported, SceneFormat},
    },
    physics::scene::Scene,
};

/// Whether a path that may be any source is a scene. Worlds are folders.
pub fn is_scene(path: &Path) -> bool {
    let is_named_so = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("scene"));
    !path.is_dir() && !is_area(path) && (is_named_so || path.exists())
}

pub fn run(format: SceneFormat, args: &Args, console: &Console) -> Result<()> {
    let path = &args.folder;
    ensure!(
        !path.is_dir() && !is_area(path),
        "--to json takes a scene file, and {} is not one: make one with `thalweg cut`",
        path.display()
    );
    let text = formats::scene::read_source(path)?;
    warn(console, path, &Scene::read(&text).in_file(path)?.1);
    let Exported { open, notes } = export::scene(&text, format, &args.output, args.force)?;
    let open = open.display().to_string();
    if args.json {
        return Ok(console.print_json(&json!({"open": open, "notes": notes}))?);
    }
    notes.iter().for_each(|note| console.note(note));
    Ok(console.summary(format_args!("Wrote {open}."))?)
}
