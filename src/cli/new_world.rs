//! What the commands that make a world share: writing it, and reporting on it.

use std::path::PathBuf;

use anyhow::Result;
use indicatif::HumanCount;
use serde::Serialize;

use super::{Console, Outcome, stopwatch::Stopwatch};
use crate::{
    formats::world_folder::{Extent, Provenance, WorldWriter},
    wording::{significant, some_of},
    world::{Report, World, expect, names},
};

/// Where a new world goes, and how it is reported.
#[derive(clap::Args)]
pub struct Destination {
    /// The world folder to write. An earlier world there is replaced, and files that you changed are kept
    #[arg(short, long, value_name = "DIR")]
    pub output: PathBuf,

    /// Write only map.png and report.json
    #[arg(long)]
    preview: bool,

    /// Replace files that are not part of an earlier world too, and keep each as NAME.edited-N
    #[arg(long)]
    force: bool,

    /// Print the report, with the seconds of each stage, as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct TimedReport<'a> {
    #[serde(flatten)]
    report: &'a Report,
    missed: &'a [expect::Miss],
    seconds: &'a Stopwatch,
}

impl Destination {
    /// Claims the folder, before the work.
    pub fn claim(&self) -> Result<WorldWriter> {
        let extent = if self.preview { Extent::Preview } else { Extent::Whole };
        Ok(WorldWriter::create(&self.output, extent, self.force)?)
    }

    /// Writes the world, and tells the user about it.
    pub fn deliver(
        &self,
        writer: WorldWriter,
        world: &World,
        provenance: &Provenance,
        mut stopwatch: Stopwatch,
        console: &Console,
    ) -> Result<Outcome> {
        stopwatch.enter("render", 0.0);
        writer.draw(world)?;
        stopwatch.enter("write", 0.0);
        let report = writer.finish(world, provenance)?;
        stopwatch.stop();

        let missed = expect::misses(&world.config.expect, &report);
        report.assumed.iter().for_each(|sentence| console.note(format_args!("note: {sentence}")));
        if !report.lost_names.is_empty() {
            console.fault(format_args!(
                "lost: the places of these pinned names are gone: {} (see lost_names in report.json)",
                some_of(&report.lost_names)
            ));
        }
        missed.iter().for_each(|miss| console.fault(format_args!("missed: {miss}")));
        let printed = if self.json {
            console.print_json(&TimedReport {
                report: &report,
                missed: &missed,
                seconds: &stopwatch,
            })
        } else {
            let printed = console.summary(summary(&report));
            console.note(format_args!(
                "Made in {:.1} s. The map is {}",
                stopwatch.total(),
                self.output.join("map.png").display()
            ));
            if !self.preview && !world.frame.size().wraps() {
                super::area::suggest(world, &self.output, console);
            }
            printed
        };
        Outcome::of_check(missed.is_empty(), printed)
    }
}

/// Three digits, or all that a whole number has.
fn figure(value: f64) -> String {
    match value.abs() {
        100.0.. => format!(
            "{}{}",
            if value < 0.0 { "-" } else { "" },
            HumanCount(value.abs().round() as u64)
        ),
        _ => significant(value, 3).to_string(),
    }
}

fn summary(report: &Report) -> String {
    let (counts, balance) = (&report.counts, &report.balance);
    let [cell_width, cell_height] = report.cell_size_m.map(figure);
    let mut lines = vec![
        format!(
            "Grid    {} × {} cells of {cell_width} × {cell_height} m",
            report.width, report.height
        ),
        format!(
            "Land    {} km², {:.0} % of the map, up to {} m",
            figure(report.land_km2),
            100.0 * report.land_share,
            figure(report.highest_m)
        ),
        format!("Rivers  {}", HumanCount(counts.rivers as u64)),
        format!(
            "Lakes   {} fresh, {} salt, {} dry",
            counts.lakes - counts.salt_lakes,
            counts.salt_lakes,
            counts.salt_pans
        ),
        format!(
            "Water   {} m³/s: {} to the sea, {} off the map, {} evaporated",
            figure(balance.runoff_m3s + balance.inflow_m3s),
            figure(balance.to_sea_m3s),
            figure(balance.to_rim_m3s),
            figure(balance.evaporation_m3s)
        ),
    ];
    if let Some(river) = report.longest_rivers.first() {
        lines[2] += &format!(
            "; the longest is {}{}, {} km and {} m³/s",
            if names::is_stream(&river.name) { "" } else { "the " },
            river.name,
            figure(river.length_km),
            figure(river.discharge_m3s)
        );
    }
    if let Some(lake) = report.largest_lakes.first() {
        lines[3] += &format!("; the largest is {}, {} km²", lake.name, figure(lake.area_km2));
    }
    if let Some(town) = report.largest_towns.first() {
        let (towns, road_km) = (HumanCount(counts.towns as u64), figure(report.road_km));
        lines.push(format!(
            "Towns   {towns}, with {road_km} km of road; the largest is {}",
            town.name
        ));
    }
    lines.join("\n")
}
