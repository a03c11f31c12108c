//! Items and creatures, as the files that rooms clone.

use std::{collections::BTreeMap, fmt::Write};

use super::lpc;
use crate::{
    area::{Area, At, Habitat, Item, Npc, Placed},
    formats::mud::{keywords, level, wanders},
    wording::capitalised,
};

/// In Hexagon a person weighs 1,500.
const WEIGHT_UNITS_A_KG: u32 = 20;
/// A wanderer moves after this many heart beats of two seconds, and up to as many again.
const WANDER_BEATS: u32 = 15;
/// The most letters of a name that its file takes.
const LONGEST_STEM: usize = 32;

/// Things that are alike share a file.
pub struct Population<'a> {
    /// The area's folder in the MUD.
    path: &'a str,
    /// Each source with the name of its file in that folder.
    pub files: BTreeMap<String, String>,
    /// How many files have each stem.
    stems: BTreeMap<String, usize>,
    /// For each room, the files that it clones, and how often.
    pub clones: BTreeMap<At, BTreeMap<String, usize>>,
}

impl<'a> Population<'a> {
    pub fn new(area: &Area, path: &'a str) -> Self {
        let (files, stems, clones) = Default::default();
        let mut population = Self { path, files, stems, clones };
        for Placed { at, what } in &area.items {
            let file = population.item(what);
            population.place(*at, &file);
        }
        for Placed { at, what } in &area.npcs {
            let file = population.file("npcs", &what.name, creature(what));
            population.place(*at, &file);
        }
        population
    }

    fn place(&mut self, at: At, file: &str) {
        let path = format!("{}/{file}", self.path);
        *self.clones.entry(at).or_default().entry(path).or_default() += 1;
    }

    fn file(&mut self, folder: &str, name: &str, source: String) -> String {
        let new_name = || {
            let words = keywords(&deunicode::deunicode(name));
            let mut stem = if words.is_empty() { "thing".into() } else { words.join("_") };
            stem.truncate(LONGEST_STEM);
            let count = self.stems.entry(format!("{folder}/{stem}")).or_default();
            *count += 1;
            match *count {
                1 => format!("{folder}/{stem}.c"),
                count => format!("{folder}/{stem}-{count}.c"),
            }
        };
        self.files.entry(source).or_insert_with(new_name).clone()
    }

    fn item(&mut self, item: &Item) -> String {
        let base = match item {
            Item { contents: Some(_), .. } => "core/basic/container",
            Item { armour: Some(_), .. } => "armour",
            _ => "item",
        };
        let mut source = start(base, &item.name, &item.description);
        _ = writeln!(source, "  set_weight({});", u32::from(item.weight_kg) * WEIGHT_UNITS_A_KG);
        if item.coins > 0 {
            _ = writeln!(source, "  set_value({});", item.coins.min(i32::MAX as u32));
        }
        if base == "armour" {
            source += "  set_wearable(1);\n";
        }
        for inner in item.contents.iter().flatten() {
            let file = self.item(inner);
            _ = writeln!(source, "  clone_object(\"{}/{file}\")->move(this_object());", self.path);
        }
        source += "}\n";
        if let Some(penalty @ 1..) = item.armour {
            _ = writeln!(source, "\nint query_skill_malus() {{ return -{penalty}; }}");
        }
        if item.unique {
            source += "\nint query_unique_object() { return 1; }\n";
        }
        self.file("items", &item.name, source)
    }
}

/// A file up to the end of the names and the description.
fn start(base: &str, name: &str, description: &str) -> String {
    let name = name.replace('\n', " ");
    let mut source = format!("inherit \"/lib/{base}.c\";\n\nvoid setup()\n{{\n");
    _ = writeln!(source, "  set_name({});", lpc::string(&name.to_lowercase()));
    _ = writeln!(source, "  set_short({});", lpc::string(&capitalised(&name)));
    for word in keywords(&name).iter().filter(|word| **word != name.to_lowercase()) {
        _ = writeln!(source, "  add_alias({});", lpc::string(word));
    }
    _ = writeln!(source, "  set_long({});", lpc::paragraph(description));
    source
}

fn creature(npc: &Npc) -> String {
    let mut source = start("monster", &npc.name, &npc.description);
    // A level sets the life, so the life comes after it.
    _ = writeln!(source, "  set_random_stats(8, 12);\n  set_level({});", level(npc));
    _ = writeln!(source, "  set_max_hp({0});\n  set_hp({0}, this_object());", npc.life.max(1));
    if npc.aggressive {
        source += "  set_aggressive(1);\n";
    }
    if wanders(npc) {
        _ = writeln!(source, "  set_move_after({WANDER_BEATS}, {WANDER_BEATS});");
    }
    if npc.habitat != Habitat::Land {
        // Through `this_object()`, a setter that the base lacks does nothing.
        source += "  this_object()->set_swims(1);\n";
    }
    source + "}\n"
}
