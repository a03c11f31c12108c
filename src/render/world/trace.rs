//! The outlines of a region of samples.

use super::lattice::{Plane, Sample};

/// Where an outline passes between two samples that share a side.
#[derive(Clone, Copy, Debug)]
pub struct Crossing {
    pub inside: Sample,
    /// It may lie beyond the plane.
    pub outside: Sample,
}

/// The closed rings around the samples that are `inside`, which join by sides or corners.
pub fn rings<T>(plane: &Plane<T>, inside: impl Fn(T) -> bool) -> Vec<Vec<Crossing>>
where
    T: Copy + Default + Send + Sync,
{
    const WEST: Sample = (-1, 0);
    let window = plane.window();
    let holds = |sample: Sample| window.contains(sample) && inside(plane[sample]);
    let plus = |a: Sample, b: Sample| (a.0 + b.0, a.1 + b.1);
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
            let (mut ring, mut sample, mut out) = (Vec::new(), (x, y), WEST);
            while out != WEST || !std::mem::replace(&mut west_is_done[window.index(sample)], true) {
                ring.push(Crossing { inside: sample, outside: plus(sample, out) });
                let onward = (-out.1, out.0);
                let ahead = plus(sample, onward);
                if holds(plus(ahead, out)) {
                    (sample, out) = (plus(ahead, out), (-onward.0, -onward.1));
                } else if holds(ahead) {
                    sample = ahead;
                } else {
                    out = onward;
                }
            }
            rings.push(ring);
        }
    }
    rings
}
