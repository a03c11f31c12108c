//! The `[expect]` section of the config: bounds on a world's figures.

use std::{collections::BTreeMap, fmt};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

use super::{ConfigError, Report, figure::Figure};

/// Bounds, by the name of their figure.
pub type Expectations = BTreeMap<String, Bounds>;

/// The least and the most that a figure may be.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "bounds, as in lakes = { min = 3, max = 10 }")]
pub struct Bounds {
    /// The least.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min: Option<f64>,
    /// The most.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max: Option<f64>,
}

/// A figure outside its bounds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Miss {
    /// The figure's name.
    pub figure: &'static str,
    /// What it is.
    pub found: f64,
    /// What it should be.
    #[serde(flatten)]
    pub bounds: Bounds,
}

impl fmt::Display for Miss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} is {}, and was expected to be ", self.figure, self.found)?;
        match (self.bounds.min, self.bounds.max) {
            (Some(min), Some(max)) => write!(f, "from {min} to {max}"),
            (Some(min), None) => write!(f, "at least {min}"),
            (None, max) => write!(f, "at most {}", max.unwrap_or(f64::INFINITY)),
        }
    }
}

/// Which of a valid config's expectations a report misses.
pub(crate) fn misses(expectations: &Expectations, report: &Report) -> Vec<Miss> {
    let miss = |(name, &bounds): (&String, &Bounds)| {
        let figure: Figure = name.parse().ok()?;
        let found = figure.of(report);
        let is_met =
            bounds.min.is_none_or(|min| found >= min) && bounds.max.is_none_or(|max| found <= max);
        (!is_met).then_some(Miss { figure: figure.name, found, bounds })
    };
    expectations.iter().filter_map(miss).collect()
}

/// Refuses unknown figures, and bounds that every world would meet, or none.
pub(super) fn check(expectations: &Expectations) -> Result<(), ConfigError> {
    for (name, bounds) in expectations {
        let key = format!("expect.{name}");
        name.parse::<Figure>().map_err(|error| ConfigError::new(&key, error.to_string()))?;
        let cause = match (bounds.min, bounds.max) {
            (None, None) => "needs a min, a max or both",
            (min, max) if [min, max].into_iter().flatten().any(f64::is_nan) => {
                "needs numbers, not nan"
            }
            (Some(min), Some(max)) if min > max => "has its min above its max",
            _ => continue,
        };
        return Err(ConfigError::new(key, cause));
    }
    Ok(())
}

/// Refuses a percentage for a share. This is for a run, since a saved world opens whatever it expected.
pub(crate) fn check_shares(expectations: &Expectations) -> Result<(), ConfigError> {
    for (name, Bounds { min, max }) in expectations {
        let mut bounds = min.iter().chain(max).copied();
        if name.parse().is_ok_and(|figure: Figure| bounds.any(|it| figure.is_past_whole(it))) {
            let cause = "is a share, from 0 to 1: write 40 % as 0.4";
            return Err(ConfigError::new(format!("expect.{name}"), cause));
        }
    }
    Ok(())
}

/// Names each figure, so that an editor can complete them.
pub(super) fn schema(generator: &mut SchemaGenerator) -> Schema {
    let bounds = generator.subschema_for::<Bounds>();
    let figures = BTreeMap::from(Figure::ALL.map(|figure| (figure.name, &bounds)));
    json_schema!({"type": "object", "properties": figures, "additionalProperties": false})
}
