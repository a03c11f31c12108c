//! Typed access to one component's fields, with errors and warnings that point at the text.

use std::{cell::RefCell, fmt::Display, ops::RangeInclusive};

use crate::physics::{
    Bounds, Polygon, Vec2, Vec3,
    text::{Component, Entity, Field, Problem, Value, excerpt},
};
use crate::wording::did_you_mean;

/// The furthest that anything may lie from the origin. There, `f32` resolves a 16th of a unit.
const MAX_COORDINATE: f32 = 1e6;
const MAX_POINTS: usize = 256;
/// Finding a warning's line takes a pass over the text, so their number is bounded.
const MAX_WARNINGS: usize = 20;

/// The text that is being read, and the warnings so far.
pub struct Source<'a> {
    text: &'a str,
    warnings: RefCell<Vec<Problem>>,
}

impl<'a> Source<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, warnings: RefCell::default() }
    }

    pub fn error(&self, offset: usize, cause: impl Display) -> Problem {
        Problem::at(self.text, offset, cause)
    }

    pub fn warn(&self, offset: usize, cause: impl Display) {
        let mut warnings = self.warnings.borrow_mut();
        match warnings.len() {
            ..MAX_WARNINGS => warnings.push(self.error(offset, cause)),
            MAX_WARNINGS => warnings.push(self.error(offset, "further warnings are left out")),
            _ => {}
        }
    }

    pub fn into_warnings(self) -> Vec<Problem> {
        let mut warnings = self.warnings.into_inner();
        warnings.sort_by_key(|warning| (warning.line, warning.column));
        warnings
    }

    /// Reads the entity's component of this kind, if it has one, and warns of fields not asked for.
    pub fn component<T>(
        &self,
        entity: &Entity,
        kind: &str,
        read: impl FnOnce(&mut Fields) -> Result<T, Problem>,
    ) -> Result<Option<T>, Problem> {
        let mut found = entity.components.iter().filter(|c| c.name.eq_ignore_ascii_case(kind));
        let Some(component) = found.next() else { return Ok(None) };
        if let Some(second) = found.next() {
            let cause = format!("an entity takes one `{kind}`: move this one to another entity");
            return Err(self.error(second.span.0.start, cause));
        }
        let mut fields = Fields { source: self, component, asked: Vec::new() };
        let result = read(&mut fields)?;
        fields.warn_of_the_rest();
        Ok(Some(result))
    }
}

pub struct Fields<'a> {
    source: &'a Source<'a>,
    component: &'a Component,
    asked: Vec<&'static str>,
}

impl<'a> Fields<'a> {
    /// An error at the named field, or at the component if it has no such field.
    pub fn error(&self, name: &str, cause: impl Display) -> Problem {
        self.source.error(self.offset_of(name), cause)
    }

    fn offset_of(&self, name: &str) -> usize {
        self.component.field(name).map_or(&self.component.span, |f| &f.value_span).0.start
    }

    /// Warns of each of these fields that is given, since it has no effect `here`.
    pub fn ignore(&mut self, names: &[&'static str], here: &str) {
        self.asked.extend(names);
        for field in names.iter().filter_map(|name| self.component.field(name)) {
            let cause = format!("`{}` has no effect {here}", field.name);
            self.source.warn(field.name_span.0.start, cause);
        }
    }

    pub fn flag(&mut self, name: &'static str, usual: bool) -> Result<bool, Problem> {
        match self.value(name)? {
            None => Ok(usual),
            Some(&Value::Flag(flag)) => Ok(flag),
            Some(_) => Err(self.needs(name, "`true` or `false`")),
        }
    }

    pub fn number(
        &mut self,
        name: &'static str,
        range: RangeInclusive<f32>,
        usual: f32,
    ) -> Result<f32, Problem> {
        match self.value(name)? {
            None => Ok(usual),
            Some(&Value::Number(number)) => Ok(self.clamp(name, number, &range)),
            Some(_) => Err(self.needs(name, "a number")),
        }
    }

    /// One of the named options.
    pub fn choice<T: Copy>(
        &mut self,
        name: &'static str,
        options: &[(&str, T)],
        usual: T,
    ) -> Result<T, Problem> {
        let Some(value) = self.value(name)? else { return Ok(usual) };
        let is_chosen = |option| matches!(value, Value::Text(t) if t.eq_ignore_ascii_case(option));
        options.iter().find(|(option, _)| is_chosen(option)).map(|found| found.1).ok_or_else(|| {
            let names: Vec<_> = options.iter().map(|(option, _)| format!("\"{option}\"")).collect();
            self.needs(name, &format!("one of {}", names.join(", ")))
        })
    }

    /// The x and y of a tuple, each clamped to ±`limit`.
    pub fn vector(&mut self, name: &'static str, limit: f32, usual: Vec2) -> Result<Vec2, Problem> {
        let clamped = self.pair(name)?.map(|xy| xy.map(|n| self.clamp(name, n, &(-limit..=limit))));
        Ok(clamped.map_or(usual, Vec2::from))
    }

    pub fn position(&mut self, name: &'static str) -> Result<Vec2, Problem> {
        self.pair(name)?.map_or(Ok(Vec2::ZERO), |xy| self.point(name, xy))
    }

    pub fn size(&mut self, name: &'static str, usual: Vec2) -> Result<Vec2, Problem> {
        let size = self.pair(name)?.map_or(Ok(usual), |xy| self.point(name, xy))?;
        if size.min_element() > 0.0 { Ok(size) } else { Err(self.needs(name, "sides above 0")) }
    }

    /// An angle in degrees, alone or as the z of a tuple, as a unit vector.
    pub fn heading(&mut self, name: &'static str) -> Result<Vec2, Problem> {
        let degrees = match self.value(name)? {
            None => 0.0,
            Some(&Value::Number(degrees)) => degrees,
            Some(Value::Tuple(angles)) if angles.len() == 3 => angles[2],
            Some(_) => return Err(self.needs(name, "degrees, as in (0, 0, 45)")),
        };
        let (sine, cosine) = libm::sincos((degrees % 360.0).to_radians());
        Ok(Vec2::new(cosine as f32, sine as f32))
    }

    pub fn color(&mut self, name: &'static str, usual: Vec3) -> Result<Vec3, Problem> {
        match self.value(name)? {
            None => Ok(usual),
            Some(Value::Tuple(parts)) if matches!(parts.len(), 3 | 4) => {
                if parts.get(3).is_some_and(|&alpha| alpha != 1.0) {
                    let cause = format!("the fourth number of `{name}` has no effect");
                    self.source.warn(self.offset_of(name), cause);
                }
                Ok([0, 1, 2].map(|part| self.clamp(name, parts[part], &(0.0..=1.0))).into())
            }
            Some(_) => Err(self.needs(name, "red, green and blue, as in (0.1, 0.6, 0.7)")),
        }
    }

    pub fn strings(&mut self, name: &'static str) -> Result<Option<&'a [String]>, Problem> {
        match self.value(name)? {
            None => Ok(None),
            Some(Value::List(texts)) if texts.len() <= MAX_POINTS => Ok(Some(texts)),
            Some(_) => Err(self.needs(name, &format!("a list of up to {MAX_POINTS} strings"))),
        }
    }

    /// A list of `"x,y"`, each with a third number if `third` allows, or else 0.
    pub fn points(&mut self, name: &'static str, third: bool) -> Result<Vec<Vec3>, Problem> {
        let texts = self.strings(name)?.unwrap_or_default();
        let point = |text: &String| {
            let parts = text.split(',').take(4).map(|part| part.trim().parse::<f64>().ok());
            match parts.collect::<Option<Vec<_>>>().as_deref() {
                Some(&[x, y]) => Ok(self.point(name, [x, y])?.extend(0.0)),
                Some(&[x, y, z]) if third && z >= 0.0 => {
                    Ok(self.point(name, [x, y])?.extend(z as f32))
                }
                _ => {
                    Err(self.needs(name, &format!("points as \"x,y\", not \"{}\"", excerpt(text))))
                }
            }
        };
        texts.iter().map(point).collect()
    }

    /// The hull of `shape`, or else the box of `size`, with `place` applied to each corner.
    pub fn outline(
        &mut self,
        usual_size: Vec2,
        place: impl Fn(Vec2) -> Vec2,
    ) -> Result<Polygon, Problem> {
        let points = self.points("shape", false)?;
        let (name, corners) = if points.is_empty() {
            let size = self.size("size", usual_size)?;
            ("size", Polygon::from(Bounds::centred(Vec2::ZERO, size)).corners().to_vec())
        } else {
            self.ignore(&["size"], "beside a `shape`");
            ("shape", points.iter().map(|point| point.truncate()).collect())
        };
        let outline = Polygon::hull(corners.into_iter().map(place));
        let size = outline.bounds().size();
        if outline.is_empty() || outline.measure().0 < 0.1 * size.max_element().max(1.0) {
            return Err(self.error(name, format!("`{name}` is too thin: it must enclose an area")));
        }
        if size.max_element() > 2.0 * MAX_COORDINATE {
            return Err(self.error(name, format!("`{name}` is too large at this scale")));
        }
        Ok(outline)
    }

    fn value(&mut self, name: &'static str) -> Result<Option<&'a Value>, Problem> {
        self.asked.push(name);
        let mut found = self.component.fields.iter().filter(|f| f.name.eq_ignore_ascii_case(name));
        match (found.next(), found.next()) {
            (_, Some(second)) => {
                let cause = format!("`{name}` is given twice: remove one");
                Err(self.source.error(second.name_span.0.start, cause))
            }
            (first, None) => Ok(first.map(|field| &field.value)),
        }
    }

    fn pair(&mut self, name: &'static str) -> Result<Option<[f64; 2]>, Problem> {
        match self.value(name)? {
            None => Ok(None),
            Some(Value::Tuple(xyz)) if matches!(xyz.len(), 2 | 3) => Ok(Some([xyz[0], xyz[1]])),
            Some(_) => Err(self.needs(name, "(x, y) or (x, y, z)")),
        }
    }

    fn point(&self, name: &str, xy: [f64; 2]) -> Result<Vec2, Problem> {
        if !xy.iter().all(|part| part.abs() <= MAX_COORDINATE.into()) {
            return Err(self.needs(name, &format!("numbers within ±{MAX_COORDINATE}")));
        }
        Ok(xy.map(|part| part as f32).into())
    }

    fn clamp(&self, name: &str, number: f64, range: &RangeInclusive<f32>) -> f32 {
        let (low, high) = (*range.start(), *range.end());
        let clamped = (number as f32).clamp(low, high);
        if let Some(field) = self.component.field(name).filter(|_| clamped != number as f32) {
            let given = Value::Number(number);
            let cause =
                format!("`{name}` takes {low} to {high}, so {given} is clamped to {clamped}");
            self.source.warn(field.value_span.0.start, cause);
        }
        clamped
    }

    fn needs(&self, name: &str, what: &str) -> Problem {
        self.error(name, format!("`{name}` needs {what}"))
    }

    fn warn_of_the_rest(&self) {
        let is_asked = |f: &Field| self.asked.iter().any(|name| f.name.eq_ignore_ascii_case(name));
        for field in self.component.fields.iter().filter(|f| !is_asked(f)).take(MAX_WARNINGS + 1) {
            let (name, kind) = (excerpt(&field.name), &self.component.name);
            let hint = did_you_mean(&name, self.asked.iter().copied())
                .map_or(String::new(), |meant| format!(": did you mean `{meant}`?"));
            let cause = format!("`{name}` has no effect in this `{kind}`{hint}");
            self.source.warn(field.name_span.0.start, cause);
        }
    }
}
