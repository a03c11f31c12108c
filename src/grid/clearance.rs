//! How far each cell is from the nearest obstacle.

use super::Raster;

/// The exact distance, in cells, from each cell's centre to that of the nearest cell that is not
/// `open`. Where all are open it is more than the grid's diagonal.
///
/// Columns are swept first; each row then takes the lower envelope of one parabola a cell
/// (Felzenszwalb and Huttenlocher 2012).
pub fn clearance(open: &Raster<bool>) -> Raster<f32> {
    let (width, height) = (open.size().width(), open.size().height());
    let far = (width + height) as f32;
    let mut distance = open.map(|open| if open { far } else { 0.0 });
    let values = distance.values_mut();
    for index in width..values.len() {
        values[index] = values[index].min(values[index - width] + 1.0);
    }
    for index in (0..values.len() - width).rev() {
        values[index] = values[index].min(values[index + width] + 1.0);
    }
    distance.update_rows(&|_, row| {
        if open.size().wraps() {
            let mut around = [&row[width / 2..], &*row, &row[..width / 2]].concat();
            sweep_row(&mut around);
            row.copy_from_slice(&around[width - width / 2..][..width]);
        } else {
            sweep_row(row);
        }
    });
    distance
}

/// Turns distances within each column into distances in the plane.
fn sweep_row(row: &mut [f32]) {
    struct Parabola {
        x: f64,
        floor: f64,
        lowest_from: f64,
    }
    let mut envelope: Vec<Parabola> = Vec::new();
    for (x, &distance) in row.iter().enumerate() {
        let (x, floor) = (x as f64, f64::from(distance) * f64::from(distance));
        let mut lowest_from = f64::NEG_INFINITY;
        while let Some(last) = envelope.last() {
            lowest_from = (floor + x * x - last.floor - last.x * last.x) / (2.0 * (x - last.x));
            if lowest_from > last.lowest_from {
                break;
            }
            envelope.pop();
        }
        envelope.push(Parabola { x, floor, lowest_from });
    }
    let mut current = 0;
    for (x, distance) in row.iter_mut().enumerate() {
        while envelope.get(current + 1).is_some_and(|next| next.lowest_from < x as f64) {
            current += 1;
        }
        let across = x as f64 - envelope[current].x;
        *distance = (across * across + envelope[current].floor).sqrt() as f32;
    }
}
