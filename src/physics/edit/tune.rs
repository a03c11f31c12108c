//! One edit to all the regions of a river or a lake.

use std::collections::BTreeMap;

use super::{EditError, find, is_locked, rewrite::set_field};
use crate::physics::{
    scene::{Scene, WaterSettings},
    text::{Document, Entity, Value, excerpt, parse_fields},
};

/// The fields that say where and what a region is, which no two can share.
const OWN_FIELDS: [&str; 3] = ["size", "shape", "waterfall"];
/// A waterfall keeps these, besides those of a surface: nothing floats in it, and it falls.
const OF_POOLS: [&str; 2] = ["density", "flow"];

pub fn tune(
    text: &mut String,
    joined_to: Option<&str>,
    fields: &str,
    flow_scale: Option<f32>,
) -> Result<(), EditError> {
    let fields = parse_fields(fields).map_err(EditError::BadFields)?;
    if let Some(own) = fields.iter().find(|field| is_among(&field.name, &OWN_FIELDS)) {
        return Err(EditError::NotShared(excerpt(&own.name)));
    }
    for field in &fields {
        let skips_falls =
            is_among(&field.name, &OF_POOLS) || is_among(&field.name, &WaterSettings::OF_SURFACE);
        let value = |water: &WaterSettings| {
            (!(water.waterfall && skips_falls)).then(|| field.value.clone())
        };
        set_each(text, joined_to, &field.name, &value)?;
    }
    // Even without a scale, this refuses a wrong name or a lock.
    set_each(text, joined_to, "flow", &|water| {
        let scale = flow_scale.filter(|_| !water.waterfall && water.flow.length() > 0.0)?;
        Some(((water.flow * scale * 100.0).round() / 100.0 + 0.0).into())
    })
}

fn is_among(name: &str, names: &[&str]) -> bool {
    names.iter().any(|known| known.eq_ignore_ascii_case(name))
}

/// Sets one field of each chosen region for which there is a value.
fn set_each(
    text: &mut String,
    joined_to: Option<&str>,
    field: &str,
    value: &dyn Fn(&WaterSettings) -> Option<Value>,
) -> Result<(), EditError> {
    let (document, (scene, _)) = (text.parse()?, Scene::read(text).map_err(EditError::Breaks)?);
    // From the last to the first, so that each change leaves the places of the others as they were.
    for (entity, water) in chosen(&document, &scene, joined_to)?.into_iter().rev() {
        if is_locked(entity) {
            return Err(EditError::Locked(excerpt(&entity.name)));
        }
        if let Some(value) = value(water) {
            set_field(text, entity, "water_2d", field, &value);
        }
    }
    Ok(())
}

/// The regions to change, in the order of the text.
fn chosen<'a>(
    document: &'a Document,
    scene: &'a Scene,
    joined_to: Option<&str>,
) -> Result<Vec<(&'a Entity, &'a WaterSettings)>, EditError> {
    let places = match joined_to {
        Some(name) => {
            find(document, name)?;
            let start = scene.waters.iter().position(|water| water.name == name);
            scene.joined_waters(start.ok_or_else(|| EditError::NotWater(excerpt(name)))?)
        }
        None if scene.waters.is_empty() => return Err(EditError::NoWater),
        None => (0..scene.waters.len()).collect(),
    };
    let by_name: BTreeMap<_, _> = document.entities.iter().map(|it| (&it.name, it)).collect();
    let waters = places.into_iter().map(|place| &scene.waters[place]);
    Ok(waters.map(|water| (by_name[&water.name], water)).collect())
}
