//! Reading the lines of rivers back, to prove the law of lines on what a file really holds.

use std::{fs::File, io::BufReader, path::Path};

use encoding_rs_io::DecodeReaderBytes;
use serde::Deserialize;

use super::crs::Projection;
use crate::{
    formats::{FileError, InFile},
    grid::Frame,
    hydro::laws::{LinePoint, RiverLine},
};

#[derive(Deserialize)]
struct Collection<F> {
    features: Vec<F>,
}

#[derive(Deserialize)]
struct Feature {
    properties: Properties,
    geometry: Geometry,
}

#[derive(Deserialize)]
struct Properties {
    id: usize,
}

#[derive(Deserialize)]
#[serde(tag = "type", content = "coordinates")]
pub(super) enum Geometry {
    LineString(Vec<Position>),
    MultiLineString(Vec<Vec<Position>>),
}

impl Geometry {
    pub fn into_parts(self) -> Vec<Vec<Position>> {
        match self {
            Self::LineString(whole) => vec![whole],
            Self::MultiLineString(parts) => parts,
        }
    }
}

/// A GIS that saves the file may add a height to each position.
#[derive(Deserialize)]
pub(super) struct Position(pub f64, pub f64, #[serde(default)] serde::de::IgnoredAny);

/// The lines in a world's `rivers.geojson`. Each part of a line in several parts is a line.
pub fn read_river_lines(path: &Path, frame: &Frame) -> Result<Vec<RiverLine>, FileError> {
    let features = features(path)?;
    let projection = Projection::new(frame);
    let point = |Position(x, y, _)| LinePoint { position: [x, y], cell: projection.cell([x, y]) };
    let lines = features.into_iter().flat_map(|Feature { properties, geometry }| {
        let line = move |part: Vec<_>| RiverLine {
            id: properties.id,
            points: part.into_iter().map(point).collect(),
        };
        geometry.into_parts().into_iter().map(line)
    });
    Ok(lines.collect())
}

/// How many features a GeoJSON file holds.
pub fn count_features(path: &Path) -> Result<usize, FileError> {
    Ok(features::<serde::de::IgnoredAny>(path)?.len())
}

pub(super) fn features<F: serde::de::DeserializeOwned>(path: &Path) -> Result<Vec<F>, FileError> {
    let text = DecodeReaderBytes::new(File::open(path).in_file(path)?);
    let Collection { features } = serde_json::from_reader(BufReader::new(text)).in_file(path)?;
    Ok(features)
}
