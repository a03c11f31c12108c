//! The figures of a report by name, and conditions on them.

use std::{fmt, str::FromStr};

use super::Report;

/// A number in a world's report.
#[derive(Clone, Copy, Debug)]
pub struct Figure {
    /// Its key in `report.json`, where it has one.
    pub name: &'static str,
    read: fn(&Report) -> f64,
}

impl Figure {
    /// Every figure that a search or an expectation can use.
    pub const ALL: [Self; 27] = [
        Self { name: "land_share", read: |report| report.land_share },
        Self { name: "land_km2", read: |report| report.land_km2 },
        Self { name: "highest_m", read: |report| report.highest_m },
        Self { name: "longest_river_km", read: |report| report.longest_river_km },
        Self { name: "highest_order", read: |report| report.highest_order.into() },
        Self { name: "rivers", read: |report| report.counts.rivers as f64 },
        Self { name: "waterfalls", read: |report| report.counts.waterfalls as f64 },
        Self { name: "lakes", read: |report| report.counts.lakes as f64 },
        Self { name: "salt_lakes", read: |report| report.counts.salt_lakes as f64 },
        Self { name: "salt_pans", read: |report| report.counts.salt_pans as f64 },
        Self { name: "lake_share", read: |report| report.lake_share },
        Self {
            name: "largest_lake_km2",
            read: |report| report.largest_lakes.first().map_or(0.0, |lake| lake.area_km2),
        },
        Self { name: "towns", read: |report| report.counts.towns as f64 },
        Self { name: "cities", read: |report| report.counts.cities as f64 },
        Self { name: "road_km", read: |report| report.road_km },
        Self { name: "lost_names", read: |report| report.lost_names.len() as f64 },
        Self { name: "lowest_m", read: |report| report.lowest_m },
        Self { name: "reaches", read: |report| report.counts.reaches as f64 },
        Self { name: "rapids", read: |report| report.counts.rapids as f64 },
        Self { name: "carved_cells", read: |report| report.counts.carved_cells as f64 },
        Self { name: "silted_cells", read: |report| report.counts.silted_cells as f64 },
        Self { name: "no_data_cells", read: |report| report.counts.no_data_cells as f64 },
        Self { name: "holes_filled", read: |report| report.counts.holes_filled as f64 },
        Self { name: "runoff_m3s", read: |report| report.balance.runoff_m3s },
        Self { name: "evaporation_m3s", read: |report| report.balance.evaporation_m3s },
        Self { name: "to_sea_m3s", read: |report| report.balance.to_sea_m3s },
        Self { name: "to_rim_m3s", read: |report| report.balance.to_rim_m3s },
    ];

    /// Its value for one world.
    pub fn of(self, report: &Report) -> f64 {
        (self.read)(report)
    }

    /// Whether it is a share and the number is over 1, so was probably meant as a percentage.
    pub fn is_past_whole(self, number: f64) -> bool {
        self.name.ends_with("_share") && number > 1.0
    }
}

/// Why a figure or a condition could not be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum QueryError {
    /// No figure has this name.
    #[error("`{0}` is not a figure: choose from {names}", names = Figure::ALL.map(|it| it.name).join(", "))]
    UnknownFigure(String),
    /// The text is not a comparison.
    #[error(
        "`{0}` is not a condition: compare a figure with a number, in quotes, as in 'lakes>=5'"
    )]
    Unreadable(String),
    /// A share is compared with more than the whole.
    #[error("`{0}` compares a share, from 0 to 1: write 40% or 0.4")]
    PastWhole(String),
}

impl FromStr for Figure {
    type Err = QueryError;

    fn from_str(text: &str) -> Result<Self, QueryError> {
        let name = text.trim().to_lowercase().replace('-', "_");
        let found = Self::ALL.into_iter().find(|it| it.name == name.trim_start_matches("counts."));
        found.ok_or_else(|| QueryError::UnknownFigure(text.trim().to_owned()))
    }
}

type Comparison = (&'static str, fn(&f64, &f64) -> bool);

/// The longer signs come first, so that `>=` is not read as `>`.
const COMPARISONS: [Comparison; 7] = [
    (">=", f64::ge),
    ("<=", f64::le),
    ("!=", f64::ne),
    ("==", f64::eq),
    (">", f64::gt),
    ("<", f64::lt),
    ("=", f64::eq),
];

/// A figure compared with a number, as in `lakes>=5` or `land_share<40%`.
#[derive(Clone, Copy, Debug)]
pub struct Condition {
    /// What is compared.
    pub figure: Figure,
    comparison: Comparison,
    number: f64,
}

impl Condition {
    /// Whether a world meets it.
    pub fn holds(&self, report: &Report) -> bool {
        (self.comparison.1)(&self.figure.of(report), &self.number)
    }
}

impl FromStr for Condition {
    type Err = QueryError;

    fn from_str(text: &str) -> Result<Self, QueryError> {
        let unreadable = || QueryError::Unreadable(text.to_owned());
        let split = |comparison: Comparison| Some((comparison, text.split_once(comparison.0)?));
        let (comparison, (figure, number)) =
            COMPARISONS.into_iter().find_map(split).ok_or_else(unreadable)?;
        let (number, parts) =
            number.trim().strip_suffix('%').map_or((number, 1.0), |it| (it, 100.0));
        let number =
            number.trim().parse::<f64>().ok().filter(|it| it.is_finite()).ok_or_else(unreadable)?;
        let (figure, number) = (figure.parse::<Figure>()?, number / parts);
        if figure.is_past_whole(number) {
            return Err(QueryError::PastWhole(text.to_owned()));
        }
        Ok(Self { figure, comparison, number })
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}{}", self.figure.name, self.comparison.0, self.number)
    }
}
