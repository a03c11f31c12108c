//! What a coordinate system says about heights.

use super::{
    registry,
    wkt::{self, Node},
};
use crate::formats::geotiff::keys::{self, Keys};

/// GeoTIFF 1.0 had codes of its own for heights in metres above an ellipsoid or a datum.
const GEOTIFF_1_0_CODES: [std::ops::RangeInclusive<u16>; 2] = [5001..=5033, 5101..=5106];

/// The vertical axis of a coordinate system.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Vertical {
    /// The system says nothing of heights.
    #[default]
    Unstated,
    /// Heights in a unit of this many metres.
    Up(f64),
    /// Depths in a unit of this many metres.
    Down(f64),
    /// The system or its unit has this EPSG code, which the registry does not hold.
    Unknown(u16),
}

impl Vertical {
    /// What the vertical GeoKeys say, if there are any.
    pub(super) fn of_keys(keys: &Keys) -> Option<Self> {
        let system = keys.epsg(keys::VERTICAL_CRS).map(|code| {
            if GEOTIFF_1_0_CODES.iter().any(|codes| codes.contains(&code)) {
                return Self::Up(1.0);
            }
            let known = registry::system(code).map(|node| Self::of_wkt(&node));
            known.filter(|axis| *axis != Self::Unstated).unwrap_or(Self::Unknown(code))
        });
        let Some(unit) = keys.epsg(keys::VERTICAL_UNIT) else { return system };
        Some(match (registry::unit_m(unit), system) {
            (Some(unit_m), Some(Self::Down(_))) => Self::Down(unit_m),
            (Some(unit_m), _) => Self::Up(unit_m),
            (None, _) => Self::Unknown(unit),
        })
    }

    /// Reads the vertical part of a compound system, or the third axis of a system in 3D.
    pub(super) fn of_wkt(definition: &Node) -> Self {
        let is_axis = |node: &Node, direction: &str| {
            node.is(&["AXIS"]) && node.text(1).eq_ignore_ascii_case(direction)
        };
        let part = definition.find(wkt::VERTICAL);
        let part = part.or_else(|| definition.find_where(&|node| is_axis(node, "up")));
        let Some((part, unit_m)) = part.and_then(|part| Some((part, part.unit()?))) else {
            return Self::Unstated;
        };
        // ESRI gives the direction as a parameter of 1 or -1.
        let points_down = |node: &Node| {
            is_axis(node, "down")
                || node.text(0).eq_ignore_ascii_case("Direction") && node.number(1) == Some(-1.0)
        };
        if part.find_where(&points_down).is_some() { Self::Down(unit_m) } else { Self::Up(unit_m) }
    }
}
