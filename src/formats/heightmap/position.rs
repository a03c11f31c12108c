//! From a file's georeferencing, or its lack, to a frame.

use std::path::Path;

use super::{Contents, Keys, Transform, Unit};
use crate::{
    formats::{
        crs::GroundScale,
        gdal,
        geotiff::keys::{MERCATOR_RADIUS_M, WEB_MERCATOR, WGS_84},
    },
    grid::{Frame, Raster, Size},
    world::config::{FirstRow, HeightmapSettings},
};

/// That of the commonest surveys.
const DEFAULT_CELL_M: f64 = 30.0;

/// Turns the values north-up, and says where they lie.
pub fn settle(
    contents: &mut Contents,
    settings: &HeightmapSettings,
    path: &Path,
) -> Result<Frame, String> {
    let cell_size_m = settings.cell_size_m;
    if cell_size_m.is_some_and(|sides| !sides.iter().all(|side| (1e-4..=1e7).contains(side))) {
        return Err("heightmap.cell_size_m must be from 0.0001 to 10000000".into());
    }
    let Some(transform) = contents.transform else {
        if settings.first_row == Some(FirstRow::South) {
            turn_north_up(&mut contents.values, Transform { corner: [0.0; 2], step: [1.0; 2] });
        }
        if cell_size_m.is_none() {
            contents.assumed.push(format!(
                "Took the cells for {DEFAULT_CELL_M} m across: set heightmap.cell_size_m."
            ));
        }
        return Ok(Frame::fictional(
            contents.values.size(),
            cell_size_m.unwrap_or([DEFAULT_CELL_M; 2]),
        ));
    };
    if settings.first_row.is_some() {
        return Err(
            "has coordinates that say which way is north: delete heightmap.first_row".into()
        );
    }
    turn_north_up(&mut contents.values, transform);
    match cell_size_m {
        Some(wanted) => Ok(with_given_cells(contents, transform, wanted)),
        None => with_own_cells(contents, transform, path),
    }
}

/// The frame that the file's coordinates and their system give.
fn with_own_cells(
    contents: &mut Contents,
    transform: Transform,
    path: &Path,
) -> Result<Frame, String> {
    let size = contents.values.size();
    let is_unnamed = !contents.keys.names_a_system() && contents.unit != Unit::OurMetres;
    let in_degrees =
        is_unnamed && (contents.is_in_degrees || looks_like_degrees(&contents.values, transform));
    let keys = if in_degrees { Keys::geographic(WGS_84) } else { contents.keys.clone() };
    let GroundScale { metres_per_unit, latitude_deg, note } =
        transform.measure(size, &keys).map_err(|cause| {
            let fix = match keys.is_geographic() {
                true => format!(
                    "convert it with {}",
                    gdal::command(&format!("{} -t_srs EPSG:4326", gdal::WARP), path)
                ),
                false => "set heightmap.cell_size_m".to_owned(),
            };
            format!("{cause}: {fix}")
        })?;
    let frame = transform.frame(size, keys, metres_per_unit)?;
    let frame = without_repeated_meridian(frame, contents).with_projected_latitude(latitude_deg);
    contents.assumed.extend(note);
    if is_unnamed {
        let [width, height] = frame.cell_size_m().map(|side| (side * 100.0).round() / 100.0);
        contents.assumed.push(format!(
            "The file names no coordinate system. Took its coordinates for {}, which makes cells \
             of {width} × {height} m: set heightmap.cell_size_m if they are not.",
            if in_degrees { "degrees on WGS 84" } else { "metres" }
        ));
    }
    Ok(frame)
}

/// A grid of points around a planet has the same meridian at both ends. This drops the eastern one.
fn without_repeated_meridian(frame: Frame, contents: &mut Contents) -> Frame {
    let (columns, rows) = (frame.size().width() - 1, frame.size().height());
    let Some(size) = Size::new(columns, rows).ok().filter(|_| frame.circles_in(columns)) else {
        return frame;
    };
    contents.values = Raster::from_fn(size, |x, y| contents.values[(x, y)]);
    contents
        .assumed
        .push("Left out the last column, which is the first one's meridian again.".into());
    Frame::new(size, frame.placement().clone()).with_cell_size_m(frame.cell_size_m())
}

/// A frame with the user's size of cell. The position survives if that size agrees with the file,
/// or only gives a length to a unit that is unknown.
fn with_given_cells(contents: &mut Contents, transform: Transform, wanted: [f64; 2]) -> Frame {
    let size = contents.values.size();
    let unit_m = wanted[0] / transform.step[0].abs();
    let keys =
        if contents.keys.names_a_system() { contents.keys.clone() } else { Keys::plane(unit_m) };
    let (metres_per_unit, latitude_deg) = (transform.measure(size, &keys))
        .map_or(([unit_m; 2], None), |scale| (scale.metres_per_unit, scale.latitude_deg));
    let agrees =
        |own: &Frame| (0..2).all(|i| (own.cell_size_m()[i] / wanted[i] - 1.0).abs() < 1e-6);
    let own = transform.frame(size, keys, metres_per_unit).ok().filter(agrees);
    own.map(|own| own.with_projected_latitude(latitude_deg)).unwrap_or_else(|| {
        contents.assumed.push(
            "heightmap.cell_size_m differs from the file's own, so the world will not lie over the \
             file in a GIS."
                .into(),
        );
        Frame::fictional(size, wanted)
    })
}

/// Places a web tile whose name ends in its zoom, column and row, as `fuji-10-906-404.png` does.
pub fn place_web_tile(contents: &mut Contents, path: &Path) -> Option<()> {
    /// No service cuts finer tiles.
    const MAX_ZOOM: u32 = 24;
    let name = path.file_stem()?.to_str()?;
    let mut numbers =
        name.split('@').next()?.rsplit(['-', '_']).map(|word| word.parse::<u32>().ok());
    let (row, column, zoom) = (numbers.next()??, numbers.next()??, numbers.next()??);
    let size = contents.values.size();
    let is_tile = size.width() == size.height() && size.width().is_power_of_two();
    if !is_tile || zoom > MAX_ZOOM || row.max(column) >= 1 << zoom {
        return None;
    }
    let half_world = std::f64::consts::PI * MERCATOR_RADIUS_M;
    let tile = 2.0 * half_world / f64::from(1 << zoom);
    let corner = [f64::from(column) * tile - half_world, half_world - f64::from(row) * tile];
    let cell = tile / size.width() as f64;
    contents.transform = Some(Transform { corner, step: [cell, -cell] });
    contents.keys = Keys::projected(WEB_MERCATOR);
    contents.assumed.push(format!(
        "Placed the tile by its name, at zoom {zoom}, column {column} and row {row} from the north."
    ));
    Some(())
}

fn turn_north_up(values: &mut Raster<f32>, transform: Transform) {
    let (is_east_first, is_south_first) = (transform.step[0] < 0.0, transform.step[1] > 0.0);
    if is_south_first {
        values.values_mut().reverse();
    }
    if is_east_first != is_south_first {
        let width = values.size().width();
        values.values_mut().chunks_mut(width).for_each(<[f32]>::reverse);
    }
}

/// Whether the coordinates fit on the globe, and would be absurd as metres.
fn looks_like_degrees(values: &Raster<f32>, Transform { corner, step }: Transform) -> bool {
    let size = values.size();
    let extent = [step[0] * size.width() as f64, step[1] * size.height() as f64];
    let ends = |axis: usize| [corner[axis], corner[axis] + extent[axis]];
    let cell = step[0].abs().max(step[1].abs());
    let fits = |axis, limit: f64| ends(axis).iter().all(|end| end.abs() <= limit + cell);
    // Grids that lie nowhere in particular start at 0, 0.
    let at_origin = (0..2).all(|axis| ends(axis).iter().any(|end| end.abs() <= cell * 0.501));
    let relief = values.range().map_or(0.0, |(low, high)| f64::from(high - low));
    let is_spire = relief > 2.0 * extent[0].abs().max(extent[1].abs());
    let is_tiny = cell < 0.01;
    let absurd = if at_origin { is_tiny && is_spire } else { is_tiny || cell <= 1.0 && is_spire };
    fits(0, 360.0) && fits(1, 90.0) && absurd
}
