//! The world map and the local map, as text with north at the top.

use std::collections::{BTreeMap, BTreeSet};

use super::{Area, At, Heading, Kind, LocationId, Sector, SectorAt, Tint, Tinted, Way};

/// The locations shown on each side of the viewer.
const LOCAL_REACH: i32 = 3;
/// The cells along the local map's side: locations, the links between, and links that lead out.
const LOCAL_SIDE: usize = 4 * LOCAL_REACH as usize + 3;
/// The sectors shown on each side of the centre of a whole map. Only a long thin area has more.
const WHOLE_REACH: i32 = 2000;
/// The sectors shown on each side of a viewer, across and up: 73 columns and 25 rows in all.
const TERMINAL_REACH: (i32, i32) = (36, 12);
/// The entries on one line of the legend, which then fits a terminal.
const LEGEND_COLUMNS: usize = 6;

/// The whole world map and its legend.
pub fn world(area: &Area) -> Tinted {
    let (sectors, centre) = (area.sectors(), area.start.sector());
    let mut map = draw_world(&sectors, centre, (WHOLE_REACH, WHOLE_REACH), None);
    let distance =
        |sector: &Sector| (sector.at.x - centre.x).abs().max((sector.at.y - centre.y).abs());
    if let hidden @ 1.. = sectors.iter().filter(|sector| distance(sector) > WHOLE_REACH).count() {
        let note = format!("\nNot shown: {hidden} sectors, more than {WHOLE_REACH} from the start");
        map.push(Tint::Plain, note);
    }
    map
}

/// The part of the world map around a viewer that fits a terminal, with `@` on their sector.
pub(crate) fn world_around(sectors: &[Sector], viewer: At) -> Tinted {
    draw_world(sectors, viewer.sector(), TERMINAL_REACH, Some(viewer.sector()))
}

fn draw_world(
    sectors: &[Sector],
    centre: SectorAt,
    reach: (i32, i32),
    viewer: Option<SectorAt>,
) -> Tinted {
    let in_view = |sector: &&Sector| {
        (sector.at.x - centre.x).abs() <= reach.0 && (sector.at.y - centre.y).abs() <= reach.1
    };
    let shown: Vec<&Sector> = sectors.iter().filter(in_view).collect();
    // Keyed in reading order.
    let mut glyphs: BTreeMap<_, _> = shown
        .iter()
        .map(|sector| ((-sector.at.y, sector.at.x), (sector.glyph, sector.tint())))
        .collect();
    glyphs.extend(viewer.map(|at| ((-at.y, at.x), ('@', Tint::Bold))));

    let left = glyphs.keys().map(|&(_, x)| x).min().unwrap_or(0);
    let mut cursor = (glyphs.keys().next().map_or(0, |&(row, _)| row), left);
    let mut map = Tinted::default();
    for (&(row, x), &(glyph, tint)) in &glyphs {
        if row > cursor.0 {
            map.push(Tint::Plain, "\n".repeat((row - cursor.0) as usize));
            cursor.1 = left;
        }
        if x > cursor.1 {
            map.push(Tint::Plain, " ".repeat((x - cursor.1) as usize));
        }
        map.push(tint, glyph.to_string());
        cursor = (row, x + 1);
    }
    let mut legend: BTreeMap<_, _> = shown.into_iter().map(legend_entry).collect();
    legend.extend(viewer.map(|_| ("you", ('@', Tint::Bold))));
    for (index, (meaning, (glyph, tint))) in legend.into_iter().enumerate() {
        let gap = if index == 0 {
            "\n\n"
        } else if index % LEGEND_COLUMNS == 0 {
            "\n"
        } else {
            "   "
        };
        map.push(Tint::Plain, gap).push(tint, glyph.to_string());
        map.push(Tint::Plain, format!(" {meaning}"));
    }
    map
}

fn legend_entry(sector: &Sector) -> (&str, (char, Tint)) {
    let (meaning, glyph) = match sector.glyph {
        '╫' | '╪' => ("crossing", '╫'),
        '═'..='╬' | '°' => ("river", '═'),
        '─'..='╿' => ("road", '─'),
        '▓' => ("city", '▓'),
        'π' => ("ruins", 'π'),
        '?' => ("other", '?'),
        glyph => (sector.terrain.word(), glyph),
    };
    (meaning, (glyph, sector.tint()))
}

type LocalGrid = [[(&'static str, Tint); LOCAL_SIDE]; LOCAL_SIDE];

/// The locations around a viewer, the links between them, and a legend.
pub fn local(area: &Area, viewer: LocationId) -> Tinted {
    let centre = area[viewer].at;
    let mut grid: LocalGrid = [[("   ", Tint::Plain); LOCAL_SIDE]; LOCAL_SIDE];
    let mut legend = BTreeSet::new();
    let span = || -LOCAL_REACH..=LOCAL_REACH;
    for (dx, dy) in span().flat_map(|dx| span().map(move |dy| (dx, dy))) {
        let Some(id) = area.find(At::new(centre.x + dx, centre.y + dy, centre.z)) else { continue };
        let (column, row) = (2 * (LOCAL_REACH + dx) + 1, 2 * (LOCAL_REACH - dy) + 1);
        let (symbol, tint, meaning) = local_symbol(area[id].kind);
        let is_shore_or_water = if tint == Tint::Blue { tint } else { Tint::Bold };
        grid[row as usize][column as usize] =
            if id == viewer { ("[*]", is_shore_or_water) } else { (symbol, tint) };
        legend.extend(meaning);
        for (heading, way) in area[id].exits.iter().filter(|(heading, _)| heading.offset().2 == 0) {
            let (x, y, _) = heading.offset();
            draw_link(&mut grid[(row - y) as usize][(column + x) as usize], heading, way);
        }
    }
    let mut map = trimmed(&grid);
    map.push(Tint::Plain, "\n")
        .push(Tint::Bold, "[*]")
        .push(Tint::Plain, format!(" you, at {centre}"));
    for (symbol, tint, meaning) in LOCAL_LEGEND {
        if legend.contains(meaning) {
            map.push(Tint::Plain, "\n").push(tint, symbol).push(Tint::Plain, format!(" {meaning}"));
        }
    }
    map
}

/// A shore differs from land in shape too, so that it shows without colour.
const LOCAL_LEGEND: [(&str, Tint, &str); 3] =
    [("[.]", Tint::Blue, "shore"), ("[~]", Tint::Blue, "water"), ("[=]", Tint::Yellow, "bridge")];

fn local_symbol(kind: Kind) -> (&'static str, Tint, Option<&'static str>) {
    let (symbol, tint, meaning) = match kind {
        Kind::Land => return ("[ ]", Tint::Plain, None),
        Kind::Coast(_) => LOCAL_LEGEND[0],
        Kind::Water(_) => LOCAL_LEGEND[1],
        Kind::Bridge { .. } => LOCAL_LEGEND[2],
    };
    (symbol, tint, Some(meaning))
}

fn draw_link(cell: &mut (&'static str, Tint), heading: Heading, way: Way) {
    let line = [" | ", " / ", "---", " \\ "][heading as usize % 4];
    let tint = match way {
        Way::Walk => Tint::Dim,
        Way::Road | Way::Bridge => Tint::Yellow,
        Way::Swim => Tint::Blue,
    };
    let is_first = cell.0 == "   " || cell.0 == line;
    cell.0 = if is_first { line } else { " X " };
    if is_first || tint != Tint::Dim {
        cell.1 = tint;
    }
}

/// The grid's lines, without the blank ones and without spaces at their ends.
fn trimmed(grid: &LocalGrid) -> Tinted {
    let last_used = |row: &[(&str, Tint)]| row.iter().rposition(|cell| cell.0 != "   ");
    let top = grid.iter().position(|row| last_used(row).is_some()).unwrap_or(0);
    let bottom = grid.iter().rposition(|row| last_used(row).is_some()).unwrap_or(0);
    let mut map = Tinted::default();
    for row in &grid[top..=bottom] {
        if let Some(last) = last_used(row) {
            row[..last].iter().for_each(|(text, tint)| _ = map.push(*tint, text));
            map.push(row[last].1, row[last].0.trim_end());
        }
        map.push(Tint::Plain, "\n");
    }
    map
}
