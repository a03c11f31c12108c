//! Follows the channel cells into reaches, and joins the reaches into rivers.

use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Hydraulics, Mouth, Reach, ReachId, River, RiverId, RiverNetwork, course, drops};
use crate::{
    grid::{Cell, Frame, parallel},
    hydro::{Cover, Lake, LakeId, LakeKind, Water},
    seed::Seed,
};

impl RiverNetwork {
    /// The network in layers that keep the water laws. With a `meander_seed`, lowland rivers
    /// get meanders and delta arms that the cells are too coarse to show.
    pub fn trace(frame: &Frame, water: &Water, lakes: &[Lake], meander_seed: Option<Seed>) -> Self {
        let tracer = Tracer::new(frame, water, lakes);
        let mut graph = DiGraph::with_capacity(tracer.chains.len(), tracer.chains.len());
        for reach in parallel::map(tracer.chains.iter(), |chain| tracer.reach(chain)) {
            graph.add_node(reach);
        }
        for (id, chain) in tracer.chains.iter().enumerate() {
            if let Some(next) = tracer.next(chain) {
                graph.add_edge(NodeIndex::new(id), NodeIndex::new(next.0), ());
            }
        }
        let mut network = Self { graph, rivers: Vec::new() };
        network.assign_orders();
        network.gather_rivers(frame);
        course::draw_courses(&mut network, frame, water, meander_seed);
        network
    }

    pub(super) fn reach_mut(&mut self, reach: ReachId) -> &mut Reach {
        &mut self.graph[NodeIndex::new(reach.0)]
    }

    fn assign_orders(&mut self) {
        for reach in (0..self.graph.node_count()).map(ReachId) {
            let orders = || self.tributaries(reach).map(|tributary| self[tributary].order);
            let highest = orders().max().unwrap_or(1);
            let two_meet = orders().filter(|&order| order == highest).count() > 1;
            self.reach_mut(reach).order = highest + u8::from(two_meet);
        }
    }

    fn gather_rivers(&mut self, frame: &Frame) {
        let main_tributary = |&reach: &ReachId| {
            self.tributaries(reach)
                .max_by_key(|&tributary| (self[tributary].discharge_m3s.to_bits(), tributary))
        };
        let ends_a_river = |&reach: &ReachId| {
            self.next(reach).is_none_or(|next| main_tributary(&next) != Some(reach))
        };
        let river_to = |last| {
            let mut reaches: Vec<_> = std::iter::successors(Some(last), main_tributary).collect();
            reaches.reverse();
            let across_lake =
                |pair: &[ReachId]| match (self[pair[0]].mouth, self[pair[0]].cells.last()) {
                    (Mouth::Lake(_), Some(&shore)) => frame.distance_m(
                        frame.size().centre(shore),
                        frame.size().centre(self[pair[1]].cells[0]),
                    ),
                    _ => 0.0,
                };
            let along_m: f64 = reaches.iter().map(|&reach| f64::from(self[reach].length_m)).sum();
            let length_km = (along_m + reaches.windows(2).map(across_lake).sum::<f64>()) / 1000.0;
            River { reaches, length_km }
        };
        let mut rivers: Vec<_> =
            self.reaches().map(|(id, _)| id).filter(ends_a_river).map(river_to).collect();
        rivers.sort_by(|a, b| b.length_km.total_cmp(&a.length_km));
        for (id, river) in rivers.iter().enumerate() {
            river.reaches.iter().for_each(|&reach| self.reach_mut(reach).river = RiverId(id));
        }
        self.rivers = rivers;
    }
}

/// The channel cells, cut into chains that are numbered from upstream to downstream.
struct Tracer<'a> {
    frame: &'a Frame,
    water: &'a Water,
    lakes: &'a [Lake],
    lake_at: FxHashMap<Cell, LakeId>,
    lake_above: FxHashMap<Cell, LakeId>,
    chains: Vec<Vec<Cell>>,
    reach_from: FxHashMap<Cell, ReachId>,
}

impl<'a> Tracer<'a> {
    fn new(frame: &'a Frame, water: &'a Water, lakes: &'a [Lake]) -> Self {
        let size = frame.size();
        let is_marked = |cell: &Cell| water.cover[*cell].is_channel();
        let in_row = |y| (0..size.width()).map(move |x| size.cell(x, y)).filter(is_marked);
        let mut channels: Vec<_> = parallel::flat_map(0..size.height(), in_row);
        let crossings = across_wide_rivers(water, &channels);
        if !crossings.is_empty() {
            channels.extend(&crossings);
            channels.sort_unstable();
        }
        let is_channel = |cell: &Cell| match water.cover[*cell] {
            Cover::RiverSide => crossings.contains(cell),
            cover => cover.is_channel(),
        };
        let numbered = || lakes.iter().enumerate().map(|(id, lake)| (LakeId(id), lake));
        // Smallest first, so that the largest of the lakes that share an outlet is kept.
        let lake_above: FxHashMap<_, _> =
            numbered().rev().filter_map(|(id, lake)| Some((outlet(lake)?, id))).collect();
        let mut lake_at: FxHashMap<Cell, _> =
            (channels.iter().filter_map(|&cell| water.downstream(cell)))
                .filter(|&cell| matches!(water.cover[cell], Cover::Lake | Cover::SaltPan))
                .map(|cell| (cell, LakeId(0)))
                .collect();
        for (id, lake) in numbered() {
            lake.cells.iter().for_each(|cell| _ = lake_at.get_mut(cell).map(|found| *found = id));
        }

        let starts_a_reach = |cell: &Cell| {
            let feeds = |&(way, other): &(crate::grid::Direction, Cell)| {
                is_channel(&other) && water.receiver[other] == Some(way.opposite())
            };
            size.neighbours(*cell).filter(feeds).count() != 1 || lake_above.contains_key(cell)
        };
        let starts: Vec<_> =
            parallel::flat_map(&channels, |&cell| Some(cell).filter(starts_a_reach));
        let reach_from: FxHashMap<_, _> =
            starts.iter().enumerate().map(|(id, &cell)| (cell, ReachId(id))).collect();
        let onward = |&cell: &Cell| {
            water.downstream(cell).filter(|next| is_channel(next) && !reach_from.contains_key(next))
        };
        let chains = parallel::map(starts.iter(), |&start| {
            std::iter::successors(Some(start), onward).collect()
        });
        let mut tracer = Self { frame, water, lakes, lake_at, lake_above, chains, reach_from };
        tracer.renumber_downstream();
        tracer
    }

    fn renumber_downstream(&mut self) {
        let next: Vec<_> = self.chains.iter().map(|chain| self.next(chain)).collect();
        let mut waiting = vec![0_u32; next.len()];
        next.iter().flatten().for_each(|next| waiting[next.0] += 1);
        let mut order: Vec<_> = (0..next.len()).filter(|&id| waiting[id] == 0).collect();
        let mut done = 0;
        while let Some(&id) = order.get(done) {
            done += 1;
            if let Some(ReachId(next)) = next[id] {
                waiting[next] -= 1;
                order.extend((waiting[next] == 0).then_some(next));
            }
        }
        self.chains = order.into_iter().map(|id| std::mem::take(&mut self.chains[id])).collect();
        self.reach_from =
            self.chains.iter().enumerate().map(|(id, chain)| (chain[0], ReachId(id))).collect();
    }

    fn mouth(&self, chain: &[Cell]) -> Mouth {
        let Some(below) = chain.last().and_then(|&last| self.water.downstream(last)) else {
            return Mouth::Rim;
        };
        match (self.reach_from.get(&below), self.lake_at.get(&below)) {
            (Some(&reach), _) => Mouth::Junction(reach),
            (_, Some(&lake)) => Mouth::Lake(lake),
            _ if self.water.cover[below] == Cover::Sea => Mouth::Sea,
            _ => Mouth::Fades,
        }
    }

    fn next(&self, chain: &[Cell]) -> Option<ReachId> {
        match self.mouth(chain) {
            Mouth::Junction(reach) => Some(reach),
            Mouth::Lake(lake) => self.reach_from.get(&outlet(&self.lakes[lake.0])?).copied(),
            _ => None,
        }
    }

    fn reach(&self, cells: &[Cell]) -> Reach {
        let steps: Vec<_> =
            cells.iter().map(|&cell| drops::Step::from(self.frame, self.water, cell)).collect();
        let length_m: f32 = steps.iter().map(|step| step.length_m).sum();
        let slope = steps.iter().map(|step| step.fall_m).sum::<f32>() / length_m;
        let discharge_m3s = self.water.discharge_m3s[cells[cells.len() - 1]];
        Reach {
            cells: cells.to_vec(),
            course: Vec::new(),
            delta_arms: Vec::new(),
            from_lake: self.lake_above.get(&cells[0]).copied(),
            mouth: self.mouth(cells),
            river: RiverId(0),
            order: 1,
            discharge_m3s,
            length_m,
            slope,
            hydraulics: Hydraulics::new(discharge_m3s, slope),
            drops: drops::find(&steps, discharge_m3s),
        }
    }
}

/// The cells over which tributaries go on from the bank of a wide river to its middle line.
fn across_wide_rivers(water: &Water, channels: &[Cell]) -> FxHashSet<Cell> {
    let mut crossings = FxHashSet::default();
    for &start in channels {
        let mut cell = start;
        while let Some(next) = water.downstream(cell)
            && water.cover[next] == Cover::RiverSide
            && crossings.insert(next)
        {
            cell = next;
        }
    }
    crossings
}

fn outlet(lake: &Lake) -> Option<Cell> {
    match lake.kind {
        LakeKind::Fresh { outlet } => Some(outlet),
        LakeKind::Salt | LakeKind::SaltPan => None,
    }
}
