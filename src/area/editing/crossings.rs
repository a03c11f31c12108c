//! Building and removing bridges and fords, of any number of spans.

use super::{
    EditError, Feature, Placement, features::Text, is_bridge, lawful, link, location_at, nearest,
    remoteness, things::Thing, unsuitable, with_water,
};
use crate::{
    area::{
        Area, At, Coast, Depth, Exit, Heading, Kind, Location, LocationId, Water, Way, landmarks,
    },
    wording::capitalised,
};

/// A crossing that cannot be where it should is looked for within this many steps.
const SEARCH_STEPS: i32 = 4;
/// Each place that is tried costs a check of the laws, so only so many are.
const PLACES_TRIED: usize = 6;
/// The directions of a deck. Of two that are as short, the earlier is taken.
const AXES: [Heading; 4] = [Heading::East, Heading::North, Heading::Northeast, Heading::Southeast];

/// The locations of the crossing that one of them belongs to.
pub fn spans(area: &Area, first: LocationId) -> Vec<LocationId> {
    let (mut spans, mut next) = (vec![first], 0);
    while let Some(&span) = spans.get(next) {
        for Exit { way, to, .. } in area.exits(span) {
            if way != Way::Swim && is_bridge(&area[to]) && !spans.contains(&to) {
                spans.push(to);
            }
        }
        next += 1;
    }
    spans
}

/// Builds a crossing, or makes one that is there into this sort.
pub fn place(area: &Area, id: LocationId, placement: &Placement) -> Result<Area, EditError> {
    let at = placement.at;
    let Some(water) = area[id].kind.water() else {
        let water = nearest(area, at, &|location| location.kind.is_wet());
        let hint = water.map(|at| format!(": the nearest water is at {at}")).unwrap_or_default();
        return Err(unsuitable(at, format!("is dry{hint}")));
    };
    let ford = placement.feature == Feature::Ford;
    let river = landmarks::water_name(area, id).unwrap_or("the water");
    let (name, description) = match (ford, placement.is_high) {
        (true, _) => ("a ford across", format!("{river} runs shallow here, over firm gravel.")),
        (_, true) => ("a high bridge over", format!("a bridge crosses far above {river}.")),
        _ => ("a bridge over", format!("a low bridge crosses {river} here.")),
    };
    let mut model = area[id].clone();
    model.kind = Kind::Bridge { water, reachable: ford || !placement.is_high, ford };
    placement.text(format!("{name} {river}"), description).write(&mut model);
    if is_bridge(&area[id]) {
        let mut changed = area.clone();
        spans(area, id).into_iter().for_each(|span| make_span(&mut changed, span, &model));
        return lawful(area, changed);
    }
    build(area, id, &model, placement.across).unwrap_or_else(|| {
        let hint = build_near(area, &model).filter(|&(near, _)| near != at);
        let hint = hint.map(|(near, _)| format!(": the nearest place that has is {near}"));
        let cause = "has no line from bank to bank that keeps clear of the currents' own exits";
        Err(unsuitable(at, format!("{cause}{}", hint.unwrap_or_default())))
    })
}

/// Builds a crossing like `model` as near to its place as the water and the laws allow.
pub fn build_near(area: &Area, model: &Location) -> Option<(At, Area)> {
    let (At { x, y, z }, reach) = (model.at, || -SEARCH_STEPS..=SEARCH_STEPS);
    let around = reach().flat_map(|east| reach().map(move |north| At::new(x + east, y + north, z)));
    let mut places = Vec::from_iter(around.filter_map(|at| area.find(at)));
    places.retain(|&id| !area[id].kind.has_footing());
    places.sort_by_key(|&id| remoteness(area[id].at, model.at));
    let attempts = places.into_iter().filter_map(|id| Some((id, build(area, id, model, None)?)));
    attempts.take(PLACES_TRIED).find_map(|(id, built)| Some((area[id].at, built.ok()?)))
}

/// The area with the shortest lawful crossing through a location, or `None` if no line fits.
fn build(
    area: &Area,
    id: LocationId,
    model: &Location,
    across: Option<Heading>,
) -> Option<Result<Area, EditError>> {
    let axes = across.map_or(AXES.to_vec(), |heading| vec![heading]);
    let mut lines =
        Vec::from_iter(axes.into_iter().filter_map(|it| Some((it, line(area, id, it)?))));
    // A diagonal step is about half as long again.
    lines.sort_by_key(|(axis, line)| (line.len() - 1) * if axis.is_diagonal() { 3 } else { 2 });
    let mut refusal = None;
    for (axis, line) in lines {
        let has_road = |&bank: &LocationId| area.exits(bank).any(|exit| exit.way == Way::Road);
        let is_road = [line[0], line[line.len() - 1]].iter().any(has_road);
        let mut changed = area.clone();
        for &from in &line[..line.len() - 1] {
            link(&mut changed, from, axis, Some(if is_road { Way::Road } else { Way::Bridge }));
        }
        line[1..line.len() - 1].iter().for_each(|&span| make_span(&mut changed, span, model));
        match lawful(area, changed) {
            Ok(built) => return Some(Ok(built)),
            Err(error) => refusal = refusal.or(Some(Err(error))),
        }
    }
    refusal
}

/// A bank, the water through a location, and the other bank. A deck takes the place of the swim exits
/// along it, so no current may use one of those.
fn line(area: &Area, through: LocationId, axis: Heading) -> Option<Vec<LocationId>> {
    let is_open_water = |id: LocationId| {
        let is_along = |current| current == axis || current == axis.opposite();
        !area[id].kind.has_footing() && !area[id].current().is_some_and(is_along)
    };
    let to_bank = |heading| {
        let mut line = vec![through];
        while let Some(&last) = line.last().filter(|&&last| is_open_water(last)) {
            line.push(area.neighbour(last, heading)?);
        }
        line.last().is_some_and(|&bank| !area[bank].kind.is_wet()).then_some(line)
    };
    let (back, on) = (to_bank(axis.opposite())?, to_bank(axis)?);
    Some(back.into_iter().rev().chain(on.into_iter().skip(1)).collect())
}

fn make_span(area: &mut Area, id: LocationId, model: &Location) {
    let is_ford = matches!(model.kind, Kind::Bridge { ford: true, .. });
    area.edit(id, |location| {
        let water = location.kind.water().expect("a span is over water");
        let depth = if is_ford { Depth::Shallow } else { water.depth };
        location.kind = with_water(model.kind, Water { depth, ..water });
        Text::of(model).write(location);
    });
}

/// Makes every span water again, which can be swum into from the banks.
pub fn remove(before: &Area, as_cut: Option<&Area>, id: LocationId) -> Area {
    let (mut area, spans) = (before.clone(), spans(before, id));
    let name = landmarks::water_name(before, id).unwrap_or("the water");
    for &span in &spans {
        let (at, water) = (before[span].at, before[span].kind.water().expect("it is a bridge"));
        let earlier = as_cut.and_then(|cut| location_at(cut, at));
        let earlier = earlier.filter(|location| !location.kind.has_footing());
        let text = earlier.map(Text::of).unwrap_or_else(|| {
            let motion = water.current.map_or("lies still".into(), |way| format!("flows {way}"));
            let description = format!("{} {motion} here.", capitalised(name));
            Text { name: format!("In {name}"), description }
        });
        let depth = earlier.and_then(|it| it.kind.water()).unwrap_or(water).depth;
        area.edit(span, |location| {
            location.kind = Kind::Water(Water { depth, ..water });
            text.write(location);
        });
        for exit in before.exits(span).filter(|exit| exit.way != Way::Swim) {
            let swum = Exit { way: Way::Swim, ..exit };
            let back = Exit { heading: exit.heading.opposite(), to: span, ..swum };
            let is_swum = earlier.map_or(!exit.heading.is_diagonal(), |earlier| {
                earlier.exits.get(exit.heading).is_some()
            }) && !before.is_false_arm(span, swum)
                && !before.is_false_arm(exit.to, back);
            link(&mut area, span, exit.heading, is_swum.then_some(Way::Swim));
            if is_swum && area[exit.to].kind == Kind::Land {
                area.edit(exit.to, |bank| bank.kind = Kind::Coast(Coast::Bank));
            }
        }
    }
    clear_deck(&mut area, &Vec::from_iter(spans.iter().map(|&span| before[span].at)));
    area
}

/// Moves what stood on a deck to the nearest dry land.
fn clear_deck(area: &mut Area, deck: &[At]) {
    let bank = |at: At| {
        let bank = deck.contains(&at).then(|| nearest(area, at, &|it| !it.kind.is_wet()));
        bank.flatten().unwrap_or(at)
    };
    let water = Kind::Water(Water::still(Depth::Shallow));
    let (start, mut items, mut npcs) = (bank(area.start), area.items.clone(), area.npcs.clone());
    items.iter_mut().for_each(|item| item.at = bank(item.at));
    npcs.iter_mut().filter(|it| !it.what.suits(water, None)).for_each(|it| it.at = bank(it.at));
    (area.start, area.items, area.npcs) = (start, items, npcs);
}
