//! The outlines of a region of samples.

use super::lattice::{Plane, Spot};

/// Where an outline passes between two samples that share a side.
#[derive(Clone, Copy, Debug)]
pub struct Crossing {
    pub inside: Spot,
    /// It may lie beyond the plane.
    pub outside: Spot,
}

/// The closed rings around the samples that are `inside`, which join by sides or corners.
pub fn rings<T>(plane: &Plane<T>, inside: impl Fn(T) -> bool) -> Vec<Vec<Crossing>>
where
    T: Copy + Default + Send + Sync,
{
    const WEST: Spot = (-1, 0);
    let window = plane.window();
    let holds = |spot: Spot| window.contains(spot) && inside(plane[spot]);
    let plus = |a: Spot, b: Spot| (a.0 + b.0, a.1 + b.1);
    // Every ring passes west of some sample, so those sides alone need remembering.
    let mut west_is_done = vec![false; plane.values().len()];
    let mut rings = Vec::new();
    for y in window.rows() {
        let mut was_inside = false;
        for (x, &value) in window.columns().zip(plane.row(y)) {
            let enters = !std::mem::replace(&mut was_inside, inside(value)) && was_inside;
            if !enters || west_is_done[window.index((x, y))] {
                continue;
            }
            let (mut ring, mut spot, mut out) = (Vec::new(), (x, y), WEST);
            while out != WEST || !std::mem::replace(&mut west_is_done[window.index(spot)], true) {
                ring.push(Crossing { inside: spot, outside: plus(spot, out) });
                let onward = (-out.1, out.0);
                let ahead = plus(spot, onward);
                if holds(plus(ahead, out)) {
                    (spot, out) = (plus(ahead, out), (-onward.0, -onward.1));
                } else if holds(ahead) {
                    spot = ahead;
                } else {
                    out = onward;
                }
            }
            rings.push(ring);
        }
    }
    rings
}
