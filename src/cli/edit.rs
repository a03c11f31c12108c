//! `thalweg edit`: one change to a scene file or an area.

use std::path::PathBuf;

use crate::{
    formats::scene,
    physics::{
        Vec2,
        edit::{Edit, Target},
        text::{Problem, Value},
    },
};
use anyhow::{Context, Result, ensure};
use clap::ArgGroup;

use super::{Console, Outcome, check_area::is_area, edit_area, scene::warn};

const EXAMPLES: &str = "\
Examples:
  thalweg edit level.scene water --name Moat --position 400,80 --fields 'size (600, 120) drag 5'
  thalweg edit level.scene water --entity Moat --fields 'flow (40, 0)'
  thalweg edit river.scene water --joined Stretch1 --flow-scale 1.5 --fields 'opacity 0.8'
  thalweg edit level.scene set Crate body_2d.density 0.3
  thalweg edit level.scene undo
  thalweg edit vale place bridge 14,9
  thalweg edit vale redraw";

/// Change a scene file, or place and remove things in an area
///
/// In a scene, only the values that change are rewritten: comments, layout and unknown components stay.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The scene file, or the area's folder
    file: PathBuf,

    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Create a water region, or change one, a whole river or lake, or all the water
    #[command(group = ArgGroup::new("target").required(true))]
    Water {
        /// The name of a new region
        #[arg(long, group = "target")]
        name: Option<String>,

        /// The name of a region to change
        #[arg(long, group = "target")]
        entity: Option<String>,

        /// Change this region and all the water that is joined to it
        #[arg(long, value_name = "ENTITY", group = "target", conflicts_with = "position")]
        joined: Option<String>,

        /// Change all the water
        #[arg(long, group = "target", conflicts_with = "position")]
        all: bool,

        /// With --joined or --all, multiply the speed of each current by this
        #[arg(long, value_name = "FACTOR", value_parser = flow_scale)]
        #[arg(conflicts_with_all = ["name", "entity"], allow_negative_numbers = true)]
        flow_scale: Option<f32>,

        /// The position of its centre
        #[arg(long, value_name = "X,Y", value_parser = position, allow_hyphen_values = true)]
        position: Option<Vec2>,

        /// Fields of water_2d, as scene text
        #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
        fields: String,
    },
    /// Set one field of any component
    Set {
        /// The entity's name
        entity: String,

        /// The component and its field, as in body_2d.mass
        #[arg(value_name = "COMPONENT.FIELD", value_parser = path)]
        field: (String, String),

        /// The value, as scene text; a bare word is a string, and 4,5 is (4, 5)
        #[arg(value_parser = value, allow_hyphen_values = true)]
        value: Value,
    },
    /// Protect an entity from edits
    Lock {
        /// The entity's name
        entity: String,
    },
    /// Let an entity be edited again
    Unlock {
        /// The entity's name
        entity: String,
    },
    /// Undo the last edit
    Undo,
    /// Redo the last undone edit
    Redo,
    #[command(flatten)]
    Area(edit_area::Action),
}

pub fn run(args: Args, console: &Console) -> Result<Outcome> {
    if let Action::Area(action) = &args.action {
        return edit_area::run(&args.file, action, console);
    }
    ensure!(!is_area(&args.file), "an area takes only `place`, `remove` and `redraw`");
    let (mut editor, revision) = scene::open_editor(&args.file)?;
    let before = editor.text().to_owned();
    let warnings = match args.action {
        Action::Water { name, entity, joined, flow_scale, position, fields, .. } => {
            editor.apply(&match name.map(Target::New).or(entity.map(Target::Existing)) {
                Some(target) => Edit::Water { target, position, fields },
                None => Edit::Tune { joined_to: joined, fields, flow_scale },
            })
        }
        Action::Set { entity, field: (component, field), value } => {
            editor.apply(&Edit::Set { entity, component, field, value })
        }
        Action::Lock { entity } => editor.apply(&Edit::Lock { entity, locked: true }),
        Action::Unlock { entity } => editor.apply(&Edit::Lock { entity, locked: false }),
        Action::Area(_) => unreachable!("an area is edited above"),
        Action::Undo => editor.undo().map(|()| Vec::new()),
        Action::Redo => editor.redo().map(|()| Vec::new()),
    };
    warn(console, &args.file, &warnings.with_context(|| args.file.display().to_string())?);
    if editor.text() == before {
        console.note(format_args!("{} is that way already", args.file.display()));
    } else {
        scene::save_editor(&args.file, &editor, revision)?;
        console.note(format_args!("Saved {}", args.file.display()));
    }
    Ok(Outcome::Done)
}

fn position(text: &str) -> Result<Vec2, &'static str> {
    match format!("({})", text.trim().trim_matches(['(', ')'])).parse() {
        Ok(Value::Tuple(xyz)) if matches!(xyz.len(), 2 | 3) => {
            Ok(Vec2::new(xyz[0] as f32, xyz[1] as f32))
        }
        _ => Err("write two numbers, as in 400,80"),
    }
}

fn flow_scale(text: &str) -> Result<f32, &'static str> {
    let scale = text.parse().ok().filter(|scale| (-1000.0..=1000.0).contains(scale));
    scale.ok_or("give a number from -1000 to 1000")
}

fn path(text: &str) -> Result<(String, String), &'static str> {
    let (component, field) = text.split_once('.').ok_or("write it as in body_2d.mass")?;
    Ok((component.to_owned(), field.to_owned()))
}

/// A shell strips the quotes from `"static"`, so what starts with a letter is taken as it stands.
/// It also objects to brackets, so a tuple may go without.
fn value(text: &str) -> Result<Value, Problem> {
    text.parse().or_else(|problem| match text.starts_with(char::is_alphabetic) {
        true => Ok(text.into()),
        false => format!("({text})").parse().map_err(|_| problem),
    })
}
