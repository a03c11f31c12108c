//! The area side of `thalweg edit`: places or removes a feature, and redraws the maps.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::{
    Console, Outcome,
    fonts::{self, FontArgs},
    open_area::{folder_of, read_area, warn_of_breaches},
};
use crate::{
    area::{
        Area, At, Heading, Keyword, Location,
        editing::{self, Change, Feature, Field, Placement},
        landmarks,
    },
    formats::{
        area_folder::{self, AreaWriter},
        font,
    },
    render::{area::Chart, text::Fonts},
    wording::{listed, nearest_name},
    world::FontFile,
};

/// The most locations whose new titles are printed.
const MOST_LISTED: usize = 9;

#[derive(clap::Subcommand)]
pub enum Action {
    /// In an area: build a town, bridge, ford or port
    #[command(after_help = "Examples:
  thalweg edit vale place town 12,9 --name Ashby
  thalweg edit vale place bridge 14,9 --high
  thalweg edit vale place ford 14,20 --name 'Cattle ford'")]
    Place(Place),
    /// In an area: remove a town, bridge, ford or port
    Remove {
        /// town, bridge, ford or port
        #[arg(value_parser = keyword::<Feature>)]
        feature: Feature,

        /// Any of its locations, or a town's name
        #[arg(value_name = "X,Y|NAME")]
        at: String,

        #[command(flatten)]
        fonts: FontArgs,
    },
    /// In an area: redraw the maps and the list of sectors, after you have edited area.json
    Redraw {
        #[command(flatten)]
        fonts: FontArgs,
    },
}

#[derive(clap::Args)]
pub struct Place {
    /// town, bridge, ford or port
    #[arg(value_parser = keyword::<Feature>)]
    feature: Feature,

    /// A town's centre, a port's shore, or any location of the water to cross
    #[arg(value_name = "X,Y[,Z]")]
    at: At,

    /// Its title, which a town must have
    #[arg(long)]
    name: Option<String>,

    /// Its description [default: a plain one]
    #[arg(long, value_name = "TEXT")]
    description: Option<String>,

    /// bridge: put it out of reach from the water
    #[arg(long)]
    high: bool,

    /// bridge, ford: the direction in which it leads [default: the shortest way across]
    #[arg(long, value_name = "DIRECTION", value_parser = keyword::<Heading>)]
    across: Option<Heading>,

    /// town: its number of locations [default: 5]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=9))]
    locations: Option<u8>,

    #[command(flatten)]
    fonts: FontArgs,
}

fn keyword<K: Keyword>(word: &str) -> Result<K, String> {
    let known = || Vec::from_iter(K::ALL.iter().map(|known| known.word()));
    K::from_word(word).ok_or_else(|| format!("write {}", listed(&known(), "or")))
}

impl Place {
    fn placement(&self) -> Result<Placement> {
        let is_crossing = matches!(self.feature, Feature::Bridge | Feature::Ford);
        ensure!(!self.high || self.feature == Feature::Bridge, "--high is only for a bridge");
        ensure!(self.across.is_none() || is_crossing, "--across is only for a bridge or a ford");
        let is_town = self.feature == Feature::Town;
        ensure!(self.locations.is_none() || is_town, "--locations is only for a town");
        ensure!(self.name.is_some() || !is_town, "a town needs a name: give one with --name");
        let usual = Placement::new(self.feature, self.at);
        Ok(Placement {
            name: self.name.clone(),
            description: self.description.clone(),
            is_high: self.high,
            across: self.across,
            locations: self.locations.map_or(usual.locations, usize::from),
            ..usual
        })
    }
}

pub fn run(path: &Path, action: &Action, console: &Console) -> Result<Outcome> {
    let folder = folder_of(path)?;
    let mut writer = AreaWriter::revise(&folder)?;
    let before = read_area(&folder, console)?.area;
    let as_cut = area_folder::read_as_cut(&folder)?;
    let in_area = |error| anyhow!("{}: {error}", folder.display());
    let (after, fonts) = match action {
        Action::Place(place) => {
            (editing::place(&before, &place.placement()?).map_err(in_area)?, &place.fonts)
        }
        Action::Remove { feature, at, fonts } => {
            let at = locate(&before, *feature, at)?;
            (editing::remove(&before, as_cut.as_ref(), *feature, at).map_err(in_area)?, fonts)
        }
        Action::Redraw { fonts } => (before.clone(), fonts),
    };
    let changes = editing::changes(&before, &after);
    if changes.iter().any(|change| replaces_own_text(change, &before, as_cut.as_ref())) {
        writer.keep_earlier();
    }
    let fonts = Fonts::new(&fonts.before(&recipe_fonts(&folder, &after)?)?)?;
    writer.finish_edited(&Chart::new(&after, &fonts).map_err(fonts::with_hint)?, None)?;

    let mut places = Vec::from_iter(changes.iter().filter_map(|change| change.at));
    places.dedup();
    let is_placed = matches!(action, Action::Place(_));
    let named =
        changes.iter().filter(|change| change.field == Field::Name && is_placed).take(MOST_LISTED);
    for Change { at, after, .. } in named {
        let (at, name) = (at.unwrap_or(before.start), after.as_deref().unwrap_or_default());
        console.summary(format_args!("{at} {}", name.replace(char::is_control, " ")))?;
    }
    console.summary(match places.len() {
        0 => format!("Redrew the maps of {}.", folder.display()),
        1 => "Changed 1 location, and redrew the maps.".into(),
        count => format!("Changed {count} locations, and redrew the maps."),
    })?;
    warn_of_breaches(&after, console);
    Ok(Outcome::Done)
}

/// The fonts that the area was cut with, of those that are still there.
pub fn recipe_fonts(folder: &Path, area: &Area) -> Result<Vec<FontFile>> {
    let paths = area.recipe.iter().flat_map(|recipe| &recipe.fonts).map(|name| folder.join(name));
    paths.filter(|path| path.exists()).map(|path: PathBuf| Ok(font::read(&path)?)).collect()
}

/// Whether a change overwrites a title or a description that may be the designer's.
fn replaces_own_text(change: &Change, before: &Area, as_cut: Option<&Area>) -> bool {
    let text = |area: &Area| {
        let location = &area[area.find(change.at?)?];
        Some(
            if change.field == Field::Name { &location.name } else { &location.description }
                .clone(),
        )
    };
    matches!(change.field, Field::Name | Field::Description)
        && as_cut.and_then(text) != text(before)
}

fn locate(area: &Area, feature: Feature, typed: &str) -> Result<At> {
    if feature != Feature::Town || !typed.contains(char::is_alphabetic) {
        return typed.parse().with_context(|| format!("{typed:?} is no place"));
    }
    let is_named = |town: &&Location| town.name.to_lowercase() == typed.to_lowercase();
    match Vec::from_iter(landmarks::towns(area).filter(is_named))[..] {
        [town] => Ok(town.at),
        [] => match nearest_name(typed, landmarks::towns(area).map(|town| &*town.name)) {
            Some(name) => bail!("no town is called {typed:?}: did you mean {name:?}?"),
            None => bail!("the area has no town"),
        },
        [one, other, ..] => {
            bail!("the towns at {} and {} have that name: give the coordinates", one.at, other.at)
        }
    }
}
