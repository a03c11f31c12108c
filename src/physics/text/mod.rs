//! The scene text: entities, which hold components, which hold `field value` pairs.
//!
//! This is the notation alone, so every component is kept, whether or not it means anything here.
//! The names of components and fields match in any letter case; those of entities do not.

mod parse;
mod problem;
mod tokens;
mod write;

use std::ops::Range;

use super::{Vec2, Vec3};
use crate::seed::Seed;
pub(super) use parse::parse_fields;
pub use problem::Problem;
pub(crate) use problem::excerpt;
pub(super) use tokens::is_name;

/// A whole scene text. It parses with [`str::parse`], and displays as text that parses the same.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Document {
    /// Its entities, in order. No two have the same name.
    pub entities: Vec<Entity>,
}

/// A named thing.
#[derive(Clone, Debug, PartialEq)]
pub struct Entity {
    /// Its name.
    pub name: String,
    /// Its components, in order.
    pub components: Vec<Component>,
    pub(super) span: Span,
}

/// One aspect of an entity.
#[derive(Clone, Debug, PartialEq)]
pub struct Component {
    /// Its kind, such as `water_2d`.
    pub name: String,
    /// Its fields, in order.
    pub fields: Vec<Field>,
    pub(super) span: Span,
}

/// One setting of a component.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    /// Its name.
    pub name: String,
    /// Its value.
    pub value: Value,
    pub(super) name_span: Span,
    pub(super) value_span: Span,
}

/// What a field holds. Values do not nest.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// A finite number.
    Number(f64),
    /// `true` or `false`.
    Flag(bool),
    /// A quoted string.
    Text(String),
    /// Numbers in round brackets.
    Tuple(Vec<f64>),
    /// Strings in square brackets.
    List(Vec<String>),
}

/// The bytes that something was parsed from. All spans are equal: layout is not meaning.
#[derive(Clone, Debug, Default)]
pub(super) struct Span(pub Range<usize>);

impl PartialEq for Span {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Document {
    /// The entity with this name.
    pub fn entity(&self, name: &str) -> Option<&Entity> {
        self.entities.iter().find(|entity| entity.name == name)
    }

    /// A hash of the contents, which comments and layout do not change.
    pub(super) fn fingerprint(&self) -> u64 {
        Seed(0).derive(&self.to_string()).0
    }
}

impl Entity {
    /// An entity without components.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), components: Vec::new(), span: Span::default() }
    }

    /// An entity with only a position.
    pub(crate) fn at(name: impl Into<String>, position: Vec2) -> Self {
        Self::new(name).with(Component::new("transform").with("position", position))
    }

    /// Adds a component.
    pub fn with(mut self, component: Component) -> Self {
        self.components.push(component);
        self
    }

    /// Its first component of this kind.
    pub fn component(&self, name: &str) -> Option<&Component> {
        self.components.iter().find(|component| component.name.eq_ignore_ascii_case(name))
    }
}

impl Component {
    /// A component without fields.
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), fields: Vec::new(), span: Span::default() }
    }

    /// Adds a field.
    pub fn with(mut self, name: &str, value: impl Into<Value>) -> Self {
        let (name_span, value_span) = Default::default();
        self.fields.push(Field { name: name.into(), value: value.into(), name_span, value_span });
        self
    }

    /// Its first field of this name.
    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.name.eq_ignore_ascii_case(name))
    }
}

/// The number that is written the same, so that `0.1` does not become `0.10000000149`.
pub(crate) fn widen(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(number.into())
}

impl From<f32> for Value {
    fn from(number: f32) -> Self {
        Self::Number(widen(number))
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Flag(flag)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<Vec2> for Value {
    fn from(vector: Vec2) -> Self {
        vector.extend(0.0).into()
    }
}

impl From<Vec3> for Value {
    fn from(vector: Vec3) -> Self {
        Self::Tuple(vector.to_array().map(widen).to_vec())
    }
}

impl From<&[Vec2]> for Value {
    fn from(points: &[Vec2]) -> Self {
        Self::List(points.iter().map(|point| format!("{},{}", point.x, point.y)).collect())
    }
}
