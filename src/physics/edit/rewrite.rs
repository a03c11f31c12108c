//! Changes one value in a text, and leaves the rest of its bytes alone.

use crate::physics::text::{Component, Entity, Value};

/// Sets a field, adding it or its component if need be. The text must be as `entity` was parsed from
/// it, up to the entity's end.
pub fn set_field(text: &mut String, entity: &Entity, kind: &str, name: &str, value: &Value) {
    match entity.component(kind).map(|component| (component, component.field(name))) {
        Some((_, Some(field))) if field.value == *value => {}
        Some((_, Some(field))) => {
            text.replace_range(field.value_span.0.clone(), &value.to_string())
        }
        Some((component, None)) => append(text, component.span.0.end, &format!("{name} {value}")),
        None => {
            let component = Component::new(kind).with(name, value.clone());
            append(text, entity.span.0.end, &component.to_string());
        }
    }
}

/// Adds an item to the block that ends at `end`: on a line of its own if the brace has one.
fn append(text: &mut String, end: usize, item: &str) {
    let brace = end - 1;
    let before = text[..brace].trim_end_matches([' ', '\t']);
    let addition = if before.ends_with(['\n', '\r']) {
        format!("  {item}{}{}", line_end(text), &text[before.len()..brace])
    } else {
        format!("{}{item} ", if before.len() == brace { " " } else { "" })
    };
    text.insert_str(brace, &addition);
}

pub fn line_end(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}
