//! Says what is wrong with a config in a user's words, by comparing it with the config's schema.

use serde_json::Value as Schema;
use serde_path_to_error::{Path, Segment};
use toml::{Table, Value};

use crate::{
    wording::nearest_name,
    world::{Config, ConfigError},
};

/// The config that a table holds.
pub(super) fn deserialize(table: Table) -> Result<Config, ConfigError> {
    // Serde would fill a section from a list, by position.
    let is_section =
        |name: &str| schema()["properties"].get(name).is_some_and(|it| it["type"] != "array");
    let mut lists = table.iter().filter(|(_, value)| value.is_array());
    if let Some((name, _)) = lists.find(|(name, _)| is_section(name)) {
        let cause = format!("is one section: head it [{name}], with single brackets");
        return Err(ConfigError::new(name, cause));
    }
    let root = Value::Table(table);
    serde_path_to_error::deserialize(root.clone()).map_err(|error| {
        let cause = explain(&root, error.path()).unwrap_or(error.inner().message().into());
        ConfigError::new(error.path().to_string(), cause)
    })
}

fn schema() -> Schema {
    schemars::schema_for!(Config).to_value()
}

/// What the schema has against the value at `path`, if anything.
fn explain(mut value: &Value, path: &Path) -> Option<String> {
    let root = schema();
    let mut schema = &root;
    for segment in path {
        (value, schema) = match segment {
            Segment::Seq { index } => (value.get(index)?, &schema["items"]),
            Segment::Map { key } => match schema["properties"].get(key) {
                Some(known) => (value.get(key)?, known),
                None if schema["additionalProperties"] == false => {
                    return Some(unknown_key(key, schema, &root));
                }
                None => (value.get(key)?, &schema["additionalProperties"]),
            },
            _ => break,
        };
        schema = definition(schema, &root);
    }
    wrong_value(value, schema)
}

/// What a schema refers to. That of an optional value lists the value's own first.
fn definition<'a>(schema: &'a Schema, root: &'a Schema) -> &'a Schema {
    let reference = schema["$ref"].as_str().or(schema["anyOf"][0]["$ref"].as_str());
    reference.and_then(|path| root.pointer(&path[1..])).unwrap_or(schema)
}

fn keys(schema: &Schema) -> Vec<&str> {
    schema["properties"].as_object().into_iter().flatten().map(|(key, _)| key.as_str()).collect()
}

fn unknown_key(key: &str, section: &Schema, root: &Schema) -> String {
    let has_it = |name: &&str| {
        *name != "derived" && keys(definition(&root["properties"][name], root)).contains(&key)
    };
    if let Some(other) = keys(root).into_iter().find(has_it) {
        return format!("unknown key here: did you mean `{other}.{key}`?");
    }
    let known = keys(section);
    let nearest = nearest_name(key, &known).unwrap_or(&"");
    format!("unknown key: did you mean `{nearest}`? The keys here are {}", known.join(", "))
}

fn wrong_value(value: &Value, schema: &Schema) -> Option<String> {
    let choices = schema["oneOf"].as_array().into_iter().flatten();
    let choices: Vec<_> = choices.filter_map(|choice| choice["const"].as_str()).collect();
    if let Some(nearest) = value.as_str().and_then(|word| nearest_name(word, &choices)) {
        let (word, choices) = (value.as_str()?, choices.join(", "));
        return Some(format!(
            "unknown value `{word}`: did you mean `{nearest}`? The choices are {choices}"
        ));
    }
    let expected = match (schema["type"].as_str().or(schema["type"][0].as_str()), value) {
        _ if !choices.is_empty() => format!("one of \"{}\"", choices.join("\", \"")),
        (Some("array"), Value::Table(_)) => {
            return Some("is a list: head each entry with double brackets".into());
        }
        (None, _)
        | (Some("array"), Value::Array(_))
        | (Some("object"), Value::Table(_))
        | (Some("string"), Value::String(_)) => return None,
        (Some("array"), _) => "a list in square brackets".into(),
        // Bounds say what they expect, with an example.
        (Some("object"), _) if schema["properties"].get("min").is_some() => return None,
        (Some("object"), _) => "a section of keys".into(),
        (Some("string"), _) => "text in quotes".into(),
        (Some("boolean"), _) => "true or false".into(),
        (Some("integer"), _) => "a whole number of 0 or more".into(),
        (Some(_), _) => "a number".into(),
    };
    Some(format!("found {} {value}, expected {expected}", value.type_str()))
}
