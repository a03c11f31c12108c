//! Well-known text (WKT) as a tree, with the few questions that we ask of it.
//!
//! WKT 1, ESRI's dialect of it and both editions of WKT 2 differ in their keywords, so each
//! question takes all the keywords of one meaning.

use std::fmt;

use proj4wkt::parser::{Attribute, Processor, parse};

pub const PROJECTED: &[&str] = &["PROJCS", "PROJCRS", "PROJECTEDCRS"];
pub const GEOGRAPHIC: &[&str] = &["GEOGCS", "GEOGCRS", "GEOGRAPHICCRS", "GEODCRS", "GEODETICCRS"];
pub const LOCAL: &[&str] = &["LOCAL_CS", "ENGCRS", "ENGINEERINGCRS"];
pub const VERTICAL: &[&str] = &["VERTCS", "VERT_CS", "VERTCRS", "VERTICALCRS"];
pub const DATUM: &[&str] = &["DATUM", "GEODETICDATUM", "TRF", "ENSEMBLE"];
pub const ELLIPSOID: &[&str] = &["SPHEROID", "ELLIPSOID"];
pub const MERIDIAN: &[&str] = &["PRIMEM", "PRIMEMERIDIAN"];
pub const UNIT: &[&str] = &["UNIT", "LENGTHUNIT", "ANGLEUNIT"];

/// Real definitions nest 8 deep. The parser recurses, so a limit protects the stack.
const MAX_DEPTH: i32 = 24;

/// A keyword and what stands in its brackets.
#[derive(Clone, Debug)]
pub struct Node {
    keyword: String,
    items: Vec<Item>,
}

#[derive(Clone, Debug)]
enum Item {
    Quoted(String),
    /// A number, or a word such as `north`.
    Bare(String),
    Node(Node),
}

struct TreeBuilder;

impl<'a> Processor<'a> for TreeBuilder {
    type Err = std::io::Error;
    type Output = Node;

    fn process<I>(&self, keyword: &'a str, _depth: usize, items: I) -> Result<Node, Self::Err>
    where
        I: Iterator<Item = Attribute<'a, Node>>,
    {
        let items = items.map(|item| match item {
            Attribute::Quoted(text) => Item::Quoted(text.to_owned()),
            Attribute::Number(text) | Attribute::Label(text) => Item::Bare(text.to_owned()),
            Attribute::Keyword(_, node) => Item::Node(node),
        });
        Ok(Node { keyword: keyword.to_ascii_uppercase(), items: items.collect() })
    }
}

impl Node {
    /// Parses one definition, or several with commas between them as ESRI writes a compound one.
    pub fn parse(text: &str) -> Option<Self> {
        let mut depths = text.split('"').step_by(2).flat_map(str::bytes).scan(0, |depth, byte| {
            *depth += i32::from(byte == b'[') - i32::from(byte == b']');
            Some(*depth)
        });
        if !text.contains('[') || depths.any(|depth| depth > MAX_DEPTH) {
            return None;
        }
        parse(&format!("LIST[{text}]"), &TreeBuilder).ok()
    }

    pub fn is(&self, keywords: &[&str]) -> bool {
        keywords.contains(&self.keyword.as_str())
    }

    /// The nodes directly inside this one that have one of these keywords.
    pub fn children<'a>(&'a self, keywords: &[&str]) -> impl Iterator<Item = &'a Self> {
        self.nodes().filter(|node| node.is(keywords))
    }

    /// The first node, from this one inward, that has one of these keywords.
    pub fn find(&self, keywords: &[&str]) -> Option<&Self> {
        self.find_where(&|node| node.is(keywords))
    }

    /// The first node, from this one inward, that passes the test.
    pub fn find_where(&self, test: &dyn Fn(&Self) -> bool) -> Option<&Self> {
        if test(self) { Some(self) } else { self.nodes().find_map(|node| node.find_where(test)) }
    }

    /// The horizontal part of a definition that may be compound.
    pub fn horizontal(&self) -> Option<&Self> {
        self.find(&[PROJECTED, GEOGRAPHIC, LOCAL].concat())
    }

    fn nodes(&self) -> impl Iterator<Item = &Self> {
        self.items.iter().filter_map(|item| match item {
            Item::Node(node) => Some(node),
            _ => None,
        })
    }

    /// The text, number or word at this place in the brackets. The name is at 0.
    pub fn text(&self, index: usize) -> &str {
        match self.items.get(index) {
            Some(Item::Quoted(text) | Item::Bare(text)) => text,
            _ => "",
        }
    }

    pub fn number(&self, index: usize) -> Option<f64> {
        self.text(index).parse().ok()
    }

    /// The node's code in the EPSG registry.
    pub fn epsg(&self) -> Option<u16> {
        let mut ids = self.children(&["AUTHORITY", "ID"]);
        ids.find(|id| id.text(0).eq_ignore_ascii_case("EPSG"))?.text(1).parse().ok()
    }

    /// The node's unit, or that of its first axis, in metres or radians.
    pub fn unit(&self) -> Option<f64> {
        let own = self.children(UNIT).next().map(|unit| unit.number(1));
        own.unwrap_or_else(|| self.children(&["AXIS"]).next()?.unit())
    }

    /// The semi-major axis in metres and the inverse flattening, which is 0 for a sphere.
    pub fn ellipsoid(&self) -> Option<[f64; 2]> {
        let node = self.find(ELLIPSOID)?;
        Some([node.number(1)? * node.unit().unwrap_or(1.0), node.number(2)?])
    }

    /// The PROJ string of a projected or geographic system whose method PROJ knows.
    pub fn to_proj_string(&self) -> Option<String> {
        proj4wkt::wkt_to_projstring(&self.to_string()).ok()
    }
}

impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}[", self.keyword)?;
        for (index, item) in self.items.iter().enumerate() {
            let comma = if index == 0 { "" } else { "," };
            match item {
                Item::Quoted(text) => write!(f, "{comma}\"{text}\"")?,
                Item::Bare(text) => write!(f, "{comma}{text}")?,
                Item::Node(node) => write!(f, "{comma}{node}")?,
            }
        }
        write!(f, "]")
    }
}
