//! A scene as JSON, in its own coordinates.

use std::io::{self, Write};

use serde_json::{Map, Value, json};

use super::records::{self, Field, Fields, Record, Shape};
use crate::physics::{
    Vec2,
    scene::Scene,
    text::{self, Component, Document, widen},
};

pub const FILE: &str = "scene.json";
const FORMAT: u32 = 1;

/// Each record has a line of its own.
pub fn write(mut out: impl Write, scene: &Scene, document: &Document) -> io::Result<()> {
    write!(out, "{{\n  \"format\": {FORMAT}")?;
    for (name, value) in object(&records::stage(&scene.stage)) {
        write!(out, ",\n  \"{name}\": {value}")?;
    }
    for group in records::groups(scene, document) {
        write!(out, ",\n  \"{}\": [", group.name)?;
        for (index, it) in group.records.iter().enumerate() {
            write!(out, "{}\n    {}", if index == 0 { "" } else { "," }, record(it))?;
        }
        write!(out, "{}]", if group.records.is_empty() { "" } else { "\n  " })?;
    }
    writeln!(out, "\n}}")
}

fn record(Record { name, shape, fields, extras }: &Record) -> Value {
    let mut record = Value::from(object(fields));
    record["name"] = name.as_str().into();
    match shape {
        Shape::Point(at) => record["position"] = pair(*at),
        Shape::Outline(outline) => {
            let bounds = outline.bounds();
            record["outline"] = outline.corners().iter().map(|&corner| pair(corner)).collect();
            (record["centre"], record["size"]) = (pair(bounds.centre()), pair(bounds.size()));
        }
    }
    for Component { name, fields, .. } in extras.iter().copied() {
        let fields = fields.iter().map(|field| (field.name.clone(), written(&field.value)));
        record["components"][name] = Value::Object(fields.collect());
    }
    record
}

fn object(fields: &Fields) -> Map<String, Value> {
    let value = |field: &Field| match *field {
        Field::Number(number) => widen(number).into(),
        Field::Whole(number) => number.into(),
        Field::Flag(flag) => flag.into(),
        Field::Word(word) => word.into(),
        Field::Words(words) => words.into(),
        Field::Vector(vector) | Field::Place(vector) => pair(vector),
        Field::Color(color) => json!(color.to_array().map(widen)),
    };
    fields.iter().map(|(name, field)| (name.to_string(), value(field))).collect()
}

fn pair(vector: Vec2) -> Value {
    json!(vector.to_array().map(widen))
}

/// A value of the scene text, as it is.
fn written(value: &text::Value) -> Value {
    match value {
        text::Value::Number(number) => json!(number),
        text::Value::Flag(flag) => json!(flag),
        text::Value::Text(text) => json!(text),
        text::Value::Tuple(numbers) => json!(numbers),
        text::Value::List(texts) => json!(texts),
    }
}
