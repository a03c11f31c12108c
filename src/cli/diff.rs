//! `thalweg diff`: how two worlds or two areas differ.

use std::{fmt::Display, path::PathBuf};

use crate::{
    formats::{picture_file, world_folder},
    render::{difference, text::Fonts},
    wording::some_of,
    world::difference::{Change, Difference, LayerChange},
};
use anyhow::{Context, Result};
use indicatif::HumanCount;
use serde::Serialize;

use super::{Console, Outcome, check_area::is_area, diff_areas, open_world};

/// Compare two worlds or two areas, and exit with status 1 if they differ
#[derive(clap::Args)]
#[command(after_help = "Examples:
  thalweg diff world drier
  thalweg diff world drier -o changes.png
  thalweg diff vale vale-copy
  thalweg diff vale")]
pub struct Args {
    /// The first world's or area's folder
    a: PathBuf,

    /// The second one's folder. Without it, an area is compared with how it was cut
    b: Option<PathBuf>,

    /// Draw the changes into this picture
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Print the differences as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Verdict<'a> {
    same: bool,
    #[serde(flatten)]
    difference: &'a Difference,
}

pub fn run(args: &Args, console: &Console) -> Result<Outcome> {
    if let Some(path) = &args.output {
        picture_file::format_of_pixels(path)?;
    }
    if is_area(&args.a) {
        return diff_areas::run(
            &args.a,
            args.b.as_deref(),
            args.output.as_deref(),
            args.json,
            console,
        );
    }
    let second = args.b.as_ref().context("give a second world's folder to compare with")?;
    open_world::admit(&[&args.a, second])?;
    let (a, b) = (world_folder::read(&args.a)?, world_folder::read(second)?);
    let difference = Difference::between(&a, &b);
    if let Some(path) = &args.output {
        [&a, &b].iter().try_for_each(|world| picture_file::spare_source(path, &world.config))?;
        let fonts = Fonts::new(&[&a.config.map.font[..], &b.config.map.font].concat())?;
        let captions = [(&args.a, "Before"), (second, "After")].map(|(folder, stand_in)| {
            let name = folder.to_string_lossy();
            let Err(error) = fonts.check(&name) else { return name };
            console.note(format_args!("note: a world is captioned `{stand_in}`, because {error}"));
            stand_in.into()
        });
        let picture = difference::draw([&a, &b], [&captions[0], &captions[1]], &fonts)?;
        picture_file::save(path, &picture)?;
    }
    let same = difference.is_same_world();
    let printed = if args.json {
        console.print_json(&Verdict { same, difference: &difference })
    } else {
        console.print(describe(&difference, a.frame.size().count()))
    };
    Outcome::of_check(same, printed)
}

fn describe(difference: &Difference, cells: usize) -> String {
    let Difference { settings, grid, figures, layers, names, towns, roads } = difference;
    let figure = |it: &Change<f64>| match (it.after / it.before - 1.0) * 100.0 {
        percent if it.before > 0.0 => format!("{}  ({percent:+.1} %)", line(it)),
        _ => line(it),
    };
    let listed = |(what, names): (&str, &Vec<String>)| {
        (!names.is_empty()).then(|| format!("{what:24} {}", some_of(names)))
    };
    let sections: [(&str, Vec<String>); 7] = [
        ("Settings", settings.iter().map(|it| line(it).replace(" null", " unset")).collect()),
        ("Grid", grid.iter().map(line).collect()),
        ("Figures", figures.iter().map(figure).collect()),
        ("Layers", layers.iter().map(|layer| layer_line(layer, cells)).collect()),
        ("Names", ["gone", "new"].into_iter().zip(names).filter_map(listed).collect()),
        ("Towns", listed(("moved or changed", towns)).into_iter().collect()),
        ("Roads", listed(("on another line", roads)).into_iter().collect()),
    ];
    let mut text = String::new();
    for (heading, lines) in sections.into_iter().filter(|(_, lines)| !lines.is_empty()) {
        text += &format!("{heading}\n  {}\n", lines.join("\n  "));
    }
    text + if difference.is_same_world() {
        "The worlds are the same."
    } else {
        "The worlds differ."
    }
}

fn line<T: Display>(Change { name, before, after }: &Change<T>) -> String {
    format!("{name:24} {before} → {after}")
}

fn layer_line(layer: &LayerChange, all: usize) -> String {
    let LayerChange { name, unit, cells, at: (x, y), values: [before, after] } = layer;
    let (count, percent) = (HumanCount(*cells as u64), 100.0 * *cells as f64 / all as f64);
    let place = match unit {
        Some(unit) => format!("most at {x},{y}: {before} → {after} {unit}"),
        None => format!("first at {x},{y}"),
    };
    format!("{name:24} {count} cells ({percent:.1} %), {place}")
}
