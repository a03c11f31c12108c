//! Changes to a scene text, with undo, redo and locks.
//!
//! An edit replaces only the bytes that it must, so comments, layout and unknown components stay.

mod rewrite;
mod tune;

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{
    Vec2,
    scene::Scene,
    text::{Component, Document, Entity, Problem, Value, excerpt, is_name, parse_fields},
};
use crate::{seed::Seed, wording::did_you_mean};
use rewrite::{line_end, set_field};

/// How many edits can be undone.
const HISTORY_LENGTH: usize = 200;
/// Older edits are forgotten once the text that they would put back passes this many bytes.
const HISTORY_BYTES: usize = 16 << 20;

/// One change to a scene.
#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    /// Creates a water region, or changes one.
    Water {
        /// Which region.
        target: Target,
        /// Where it goes. A new region lies at the origin otherwise.
        position: Option<Vec2>,
        /// Fields of `water_2d`, as scene text. Those not named keep their values.
        fields: String,
    },
    /// Changes many water regions at once. Waterfalls keep their flow, and get no fields that have
    /// no effect on them.
    Tune {
        /// A region, which stands for all the water that is joined to it. Unset, all the water.
        joined_to: Option<String>,
        /// Fields of `water_2d`, as scene text. Those not named keep their values.
        fields: String,
        /// Multiplies the speed of each region's current, and keeps its direction.
        flow_scale: Option<f32>,
    },
    /// Sets one field of any component, adding either if it is missing.
    Set {
        /// The entity's name.
        entity: String,
        /// The component's kind.
        component: String,
        /// The field's name.
        field: String,
        /// Its new value.
        value: Value,
    },
    /// Locks an entity against all other edits, or unlocks it.
    Lock {
        /// The entity's name.
        entity: String,
        /// Whether it is to be locked.
        locked: bool,
    },
}

/// The region that [`Edit::Water`] acts on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    /// A new entity of this name.
    New(String),
    /// The entity of this name, which is a region already.
    Existing(String),
}

/// Why an edit was refused. The text is then as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum EditError {
    #[error(transparent)]
    Unreadable(#[from] Problem),
    #[error("in the fields, at {0}")]
    BadFields(Problem),
    #[error("the edit would break the scene, at {0}")]
    Breaks(Problem),
    #[error("`{0}` cannot be the name of a component or a field")]
    BadName(String),
    #[error("no entity is called `{name}`{}", meant.as_ref().map_or(String::new(), |meant| format!(": did you mean `{meant}`?")))]
    NoEntity { name: String, meant: Option<String> },
    #[error("an entity is already called `{0}`")]
    NameTaken(String),
    #[error("`{0}` is not a water region")]
    NotWater(String),
    #[error("the scene has no water")]
    NoWater,
    #[error("`{0}` cannot be set on many regions at once: change them one by one")]
    NotShared(String),
    #[error("`{0}` is locked: unlock it first")]
    Locked(String),
    #[error("there is nothing to undo")]
    NothingToUndo,
    #[error("there is nothing to redo")]
    NothingToRedo,
    #[error("the scene was changed elsewhere after the last edit, so its history no longer fits")]
    Stale,
}

/// The edits that can be undone and redone, for keeping between runs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct History {
    /// The hash of the text that the splices fit.
    text_hash: u64,
    undo: Vec<Splice>,
    redo: Vec<Splice>,
}

impl History {
    fn forget_oldest(&mut self) {
        let mut bytes = 0;
        let fits = |splice: &&Splice| {
            bytes += splice.text.len();
            bytes <= HISTORY_BYTES
        };
        let kept = self.undo.iter().rev().take(HISTORY_LENGTH).take_while(fits).count().max(1);
        self.undo.drain(..self.undo.len() - kept);
    }
}

/// Puts `text` in place of some bytes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Splice {
    bytes: Range<usize>,
    text: String,
}

impl Splice {
    /// The one splice that turns `old` into `new`.
    fn between(old: &str, new: &str) -> Self {
        fn alike(pairs: impl Iterator<Item = (char, char)>) -> usize {
            pairs.take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum()
        }
        let head = alike(old.chars().zip(new.chars()));
        let tail = alike(old[head..].chars().rev().zip(new[head..].chars().rev()));
        Self { bytes: head..old.len() - tail, text: new[head..new.len() - tail].to_owned() }
    }

    /// Changes `text` and returns the splice that changes it back, unless this one does not fit.
    fn apply(&self, text: &mut String) -> Option<Self> {
        let old = text.get(self.bytes.clone())?.to_owned();
        text.replace_range(self.bytes.clone(), &self.text);
        Some(Self { bytes: self.bytes.start..self.bytes.start + self.text.len(), text: old })
    }
}

/// A scene text and its history.
#[derive(Clone, Debug)]
pub struct Editor {
    text: String,
    history: History,
}

impl Editor {
    /// Starts from a text, and the history that it was left with or an empty one.
    pub fn new(text: String, history: History) -> Self {
        Self { text, history }
    }

    /// The text as it now is.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// What can be undone and redone.
    pub fn history(&self) -> &History {
        &self.history
    }

    /// Makes an edit, and returns the warnings about the scene that results.
    pub fn apply(&mut self, edit: &Edit) -> Result<Vec<Problem>, EditError> {
        let edited = edited(self.text.clone(), edit)?;
        let (_, warnings) = Scene::read(&edited).map_err(EditError::Breaks)?;
        if edited != self.text {
            if self.is_stale() {
                self.history.undo.clear();
            }
            self.history.redo.clear();
            self.history.undo.push(Splice::between(&edited, &self.text));
            self.history.forget_oldest();
            self.history.text_hash = hash(&edited);
            self.text = edited;
        }
        Ok(warnings)
    }

    /// Takes back the last edit.
    pub fn undo(&mut self) -> Result<(), EditError> {
        let splice = self.history.undo.last().cloned().ok_or(EditError::NothingToUndo)?;
        let reverse = self.replay(&splice)?;
        self.history.undo.pop();
        self.history.redo.push(reverse);
        Ok(())
    }

    /// Makes the last undone edit again.
    pub fn redo(&mut self) -> Result<(), EditError> {
        let splice = self.history.redo.last().cloned().ok_or(EditError::NothingToRedo)?;
        let reverse = self.replay(&splice)?;
        self.history.redo.pop();
        self.history.undo.push(reverse);
        Ok(())
    }

    fn replay(&mut self, splice: &Splice) -> Result<Splice, EditError> {
        if self.is_stale() {
            return Err(EditError::Stale);
        }
        let reverse = splice.apply(&mut self.text).ok_or(EditError::Stale)?;
        self.history.text_hash = hash(&self.text);
        Ok(reverse)
    }

    fn is_stale(&self) -> bool {
        self.history.text_hash != hash(&self.text)
    }
}

fn hash(text: &str) -> u64 {
    Seed(0).derive(text).0
}

fn edited(mut text: String, edit: &Edit) -> Result<String, EditError> {
    let document: Document = text.parse()?;
    match edit {
        Edit::Water { target: Target::New(name), position, fields } => {
            if document.entity(name).is_some() {
                return Err(EditError::NameTaken(excerpt(name)));
            }
            let mut water = Component::new("water_2d");
            water.fields = parse_fields(fields).map_err(EditError::BadFields)?;
            let entity = Entity::at(name, position.unwrap_or_default()).with(water);
            let gap = if text.is_empty() || text.ends_with(['\n', '\r']) { "" } else { "\n" };
            text += &format!("{gap}{entity}\n").replace('\n', line_end(&text));
        }
        Edit::Water { target: Target::Existing(name), position, fields } => {
            if unlocked(&document, name)?.component("water_2d").is_none() {
                return Err(EditError::NotWater(excerpt(name)));
            }
            for field in parse_fields(fields).map_err(EditError::BadFields)? {
                set(&mut text, name, "water_2d", &field.name, &field.value)?;
            }
            if let Some(position) = *position {
                let value = moved(find(&document, name)?, position);
                set(&mut text, name, "transform", "position", &value)?;
            }
        }
        Edit::Tune { joined_to, fields, flow_scale } => {
            tune::tune(&mut text, joined_to.as_deref(), fields, *flow_scale)?;
        }
        Edit::Set { entity, component, field, value } => {
            unlocked(&document, entity)?;
            if let Some(bad) = [component, field].into_iter().find(|name| !is_name(name)) {
                return Err(EditError::BadName(excerpt(bad)));
            }
            set(&mut text, entity, component, field, value)?;
        }
        Edit::Lock { entity, locked } => {
            if is_locked(find(&document, entity)?) != *locked {
                set(&mut text, entity, "editor", "locked", &Value::Flag(*locked))?;
            }
        }
    }
    Ok(text)
}

/// The entity's position with a new x and y. Its z means nothing here, but may elsewhere.
fn moved(entity: &Entity, position: Vec2) -> Value {
    let mut value = Value::from(position);
    if let (Value::Tuple(new), Some(Value::Tuple(old))) =
        (&mut value, value_of(entity, "transform", "position"))
    {
        new[2] = old.get(2).copied().unwrap_or(0.0);
    }
    value
}

fn value_of<'a>(entity: &'a Entity, component: &str, field: &str) -> Option<&'a Value> {
    Some(&entity.component(component)?.field(field)?.value)
}

fn is_locked(entity: &Entity) -> bool {
    value_of(entity, "editor", "locked") == Some(&Value::Flag(true))
}

fn find<'a>(document: &'a Document, name: &str) -> Result<&'a Entity, EditError> {
    document.entity(name).ok_or_else(|| {
        let meant = did_you_mean(name, document.entities.iter().map(|entity| entity.name.as_str()));
        EditError::NoEntity { name: excerpt(name), meant: meant.map(excerpt) }
    })
}

fn unlocked<'a>(document: &'a Document, name: &str) -> Result<&'a Entity, EditError> {
    let entity = find(document, name)?;
    if is_locked(entity) { Err(EditError::Locked(excerpt(name))) } else { Ok(entity) }
}

fn set(
    text: &mut String,
    entity: &str,
    kind: &str,
    name: &str,
    value: &Value,
) -> Result<(), EditError> {
    let document: Document = text.parse()?;
    set_field(text, find(&document, entity)?, kind, name, value);
    Ok(())
}
