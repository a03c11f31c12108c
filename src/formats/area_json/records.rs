//! The lines of an area file, and how they turn into the area's types and back.

use std::{borrow::Cow, fmt};

use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{Error, MapAccess, Visitor},
};

use crate::area::{
    Arms, At, Coast, Depth, Exits, Habitat, Heading, Item, Keyword, Kind, Location, Npc, Placed,
    SECTOR_SIDE, Sector, SectorAt, Terrain, Upstream, Water, Way,
};

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "Vec<Whole<i32>>")]
pub struct Coordinates(pub At);

impl TryFrom<Vec<Whole<i32>>> for Coordinates {
    type Error = String;

    fn try_from(numbers: Vec<Whole<i32>>) -> Result<Self, String> {
        let [x, y, z] = numbers[..] else { return Err("coordinates are [x, y, z]".into()) };
        At::new(x.0, y.0, z.0).checked().map(Self).map_err(|error| error.to_string())
    }
}

/// An integer, whose errors do not speak of Rust's types.
#[derive(Clone, Copy, Default, PartialEq, Serialize)]
pub struct Whole<T>(pub T);

impl<'de, T: TryFrom<i64>> Deserialize<'de> for Whole<T> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let value = serde_json::Value::deserialize(input)?;
        let whole = value.as_i64().ok_or("not a whole number");
        let fitted = whole
            .and_then(|it| T::try_from(it).or(Err(if it < 0 { "too low" } else { "too high" })));
        fitted.map(Self).map_err(|cause| Error::custom(format!("{value} is {cause}")))
    }
}

/// Text that is borrowed from the file where it has no escapes.
#[derive(Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

/// A keyword, in any letter case.
#[derive(Clone, Copy)]
struct Word<K>(K);

impl<K: Keyword> Serialize for Word<K> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(self.0.word())
    }
}

impl<'de, K: Keyword> Deserialize<'de> for Word<K> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let Text(word) = Text::deserialize(input)?;
        K::from_word(&word).map(Self).ok_or_else(|| {
            let known: Vec<_> = K::ALL.iter().map(|known| known.word()).collect();
            Error::custom(format!("{word:?} is not one of {}", known.join(", ")))
        })
    }
}

#[derive(Default)]
struct ExitsRecord(Exits);

impl Serialize for ExitsRecord {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(self.0.iter().map(|(heading, way)| (Word(heading), Word(way))))
    }
}

impl<'de> Deserialize<'de> for ExitsRecord {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for ExitsRecord {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("exits such as {\"north\": \"walk\"}")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<Self, A::Error> {
        while let Some((Word(heading), Word(way))) = entries.next_entry::<_, Word<Way>>()? {
            if self.0.get(heading).is_some() {
                return Err(Error::custom(format!("there are two exits {heading}: remove one")));
            }
            self.0.set(heading, Some(way));
        }
        Ok(self)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "water, in braces")]
struct WaterRecord {
    current: Option<Word<Heading>>,
    strength: Whole<u8>,
    upstream: Word<Upstream>,
    depth: Whole<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    swept_to: Option<Word<Heading>>,
}

impl WaterRecord {
    fn new(water: Water) -> Self {
        Self {
            current: water.current.map(Word),
            strength: Whole(water.strength),
            upstream: Word(water.upstream),
            depth: Whole(water.depth as u8),
            swept_to: water.swept_to.map(Word),
        }
    }

    fn into_water(self) -> Result<Water, String> {
        if self.strength.0 > Water::MAX_STRENGTH {
            return Err(format!("\"strength\" is {}, but runs from 0 to 3", self.strength.0));
        }
        let depth = match self.depth.0 {
            1 => Depth::Shallow,
            2 => Depth::Deep,
            other => return Err(format!("\"depth\" is {other}, but is either 1 or 2")),
        };
        Ok(Water {
            current: self.current.map(|word| word.0),
            strength: self.strength.0,
            upstream: self.upstream.0,
            depth,
            swept_to: self.swept_to.map(|word| word.0),
        })
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a location, in braces")]
pub struct LocationRecord<'a> {
    at: Coordinates,
    #[serde(borrow)]
    kind: Cow<'a, str>,
    name: Cow<'a, str>,
    description: Cow<'a, str>,
    #[serde(borrow)]
    terrain: Cow<'a, str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    coast: Option<Word<Coast>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    water: Option<WaterRecord>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reachable: Option<bool>,
    #[serde(default, skip_serializing_if = "is_default")]
    ford: bool,
    exits: ExitsRecord,
}

impl<'a> From<&'a Location> for LocationRecord<'a> {
    fn from(location: &'a Location) -> Self {
        let (coast, reachable) = match location.kind {
            Kind::Coast(coast) => (Some(Word(coast)), None),
            Kind::Bridge { reachable, .. } => (None, Some(reachable)),
            Kind::Land | Kind::Water(_) => (None, None),
        };
        Self {
            at: Coordinates(location.at),
            kind: location.kind.word().into(),
            name: Cow::Borrowed(&location.name),
            description: Cow::Borrowed(&location.description),
            terrain: location.terrain.word().into(),
            coast,
            water: location.kind.water().map(WaterRecord::new),
            reachable,
            ford: matches!(location.kind, Kind::Bridge { ford: true, .. }),
            exits: ExitsRecord(location.exits),
        }
    }
}

impl LocationRecord<'_> {
    pub fn into_location(self) -> Result<Location, String> {
        let at = self.at.0;
        let water = self.water.map(WaterRecord::into_water).transpose()?;
        let word = self.kind.trim().to_ascii_lowercase();
        let needs = |fields| Err(format!("{at} is of the kind {word:?}, so it takes {fields}"));
        let ford = self.ford;
        let kind = match (&*word, self.coast, water, self.reachable) {
            ("land" | "coast" | "water", ..) if ford => needs(r#"no "ford": a ford is a bridge"#),
            ("bridge", _, _, Some(false)) if ford => {
                Err(format!("{at} is a ford, so it is \"reachable\""))
            }
            ("land", None, None, None) => Ok(Kind::Land),
            ("land", ..) => needs(r#"no "coast", "water" or "reachable""#),
            ("coast", Some(Word(coast)), None, None) => Ok(Kind::Coast(coast)),
            ("coast", ..) => needs(r#"a "coast", such as "bank", and no "water" or "reachable""#),
            ("water", None, Some(water), None) => Ok(Kind::Water(water)),
            ("water", ..) => needs(r#""water", and no "coast" or "reachable""#),
            ("bridge", None, Some(water), Some(reachable)) => {
                Ok(Kind::Bridge { water, reachable, ford })
            }
            ("bridge", ..) => needs(r#""water" and "reachable", and no "coast""#),
            _ => Err(format!("the kind {word:?} is not one of land, coast, water, bridge")),
        }?;
        Ok(Location {
            at,
            kind,
            terrain: Terrain::from_word(&self.terrain),
            name: self.name.into(),
            description: self.description.into(),
            exits: self.exits.0,
        })
    }
}

/// The exits of a location that lead out of the area.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a seam, in braces")]
pub struct SeamRecord {
    from: Coordinates,
    exits: ExitsRecord,
}

impl SeamRecord {
    pub fn new(&(at, exits): &(At, Exits)) -> Self {
        Self { from: Coordinates(at), exits: ExitsRecord(exits) }
    }

    pub fn into_exits(self) -> Result<(At, Exits), String> {
        Ok((self.from.0, self.exits.0))
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an item, in braces")]
pub struct ItemRecord {
    #[serde(skip_serializing_if = "Option::is_none")]
    at: Option<Coordinates>,
    name: String,
    #[serde(default)]
    description: String,
    #[serde(default)]
    weight_kg: Whole<u16>,
    #[serde(default, skip_serializing_if = "is_default")]
    unique: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    armour: Option<Whole<u8>>,
    #[serde(default, skip_serializing_if = "is_default")]
    coins: Whole<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    contents: Option<Vec<ItemRecord>>,
}

impl ItemRecord {
    pub fn new(at: Option<At>, item: &Item) -> Self {
        let records = |items: &Vec<Item>| items.iter().map(|item| Self::new(None, item)).collect();
        Self {
            at: at.map(Coordinates),
            name: item.name.clone(),
            description: item.description.clone(),
            weight_kg: Whole(item.weight_kg),
            unique: item.unique,
            armour: item.armour.map(Whole),
            coins: Whole(item.coins),
            contents: item.contents.as_ref().map(records),
        }
    }

    pub fn into_placed(mut self) -> Result<Placed<Item>, String> {
        let at = self.at.take().ok_or_else(|| format!("{:?} needs an \"at\"", self.name))?;
        Ok(Placed { at: at.0, what: self.into_item()? })
    }

    fn into_item(self) -> Result<Item, String> {
        let Self { at, name, description, weight_kg, unique, armour, coins, contents } = self;
        if at.is_some() {
            return Err(format!("{name:?} is in a container, so it takes no \"at\""));
        }
        let contents = contents.map(|inner| inner.into_iter().map(Self::into_item).collect());
        let contents = contents.transpose()?;
        let (weight_kg, armour, coins) = (weight_kg.0, armour.map(|it| it.0), coins.0);
        Ok(Item { name, description, weight_kg, unique, armour, coins, contents })
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a creature, in braces")]
pub struct NpcRecord {
    at: Coordinates,
    name: String,
    #[serde(default)]
    description: String,
    habitat: Option<Word<Habitat>>,
    life: Option<Whole<u16>>,
    #[serde(default, skip_serializing_if = "is_default")]
    aggressive: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    wanders: bool,
}

impl From<&Placed<Npc>> for NpcRecord {
    fn from(Placed { at, what }: &Placed<Npc>) -> Self {
        Self {
            at: Coordinates(*at),
            name: what.name.clone(),
            description: what.description.clone(),
            habitat: Some(Word(what.habitat)),
            life: Some(Whole(what.life)),
            aggressive: what.aggressive,
            wanders: what.wanders,
        }
    }
}

impl NpcRecord {
    pub fn into_placed(self) -> Result<Placed<Npc>, String> {
        let Self { at, name, description, habitat, life, aggressive, wanders } = self;
        let habitat = habitat.map_or(Habitat::Land, |word| word.0);
        let life = life.map_or(Npc::USUAL_LIFE, |it| it.0);
        Ok(Placed { at: at.0, what: Npc { name, description, habitat, life, aggressive, wanders } })
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a sector, in braces")]
pub struct SectorRecord {
    at: [Whole<i32>; 2],
    terrain: String,
    river: String,
    road: String,
    glyph: char,
}

impl From<&Sector> for SectorRecord {
    fn from(sector: &Sector) -> Self {
        Self {
            at: [sector.at.x, sector.at.y].map(Whole),
            terrain: sector.terrain.to_string(),
            river: sector.river.to_string(),
            road: sector.road.to_string(),
            glyph: sector.glyph,
        }
    }
}

impl SectorRecord {
    pub fn into_sector(self) -> Result<Sector, String> {
        let [Whole(x), Whole(y)] = self.at;
        let arms = |letters: String| letters.parse::<Arms>().map_err(|error| error.to_string());
        if ![x, y].iter().all(|index| (0..=At::LIMIT / SECTOR_SIDE).contains(index)) {
            return Err(format!("sector [{x}, {y}] is out of range"));
        }
        Ok(Sector {
            at: SectorAt { x, y },
            terrain: Terrain::from_word(&self.terrain),
            river: arms(self.river)?,
            road: arms(self.road)?,
            glyph: self.glyph,
        })
    }
}
