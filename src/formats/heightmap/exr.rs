//! OpenEXR: floats that are metres, or shades from 0 to 1.

use exr::{
    block::{self, lines::LineRef, reader::ChunksReader},
    error::Error,
    meta::{attribute::SampleType, header::Header},
    prelude::f16,
};

use super::{Contents, Input, Unit, damaged};
use crate::grid::Raster;

/// No method of compression comes near this, even on a picture of one value.
const MOST_CELLS_A_BYTE: f64 = 8192.0;
/// The decoder holds a whole block of every channel, so their number is limited too.
const MOST_CHANNELS: usize = 16;
/// The channels that may hold the heights, with the likeliest first.
const HEIGHT_CHANNELS: [&str; 4] = ["height", "Y", "R", "Z"];

pub fn read(input: Input) -> Result<Contents, String> {
    let unreadable = |error| match error {
        Error::NotSupported(what) => {
            format!("cannot be read ({what}): save it with ZIP compression")
        }
        error => damaged(error),
    };
    let reader = block::read(input.open()?, false).map_err(unreadable)?;
    let [header] = reader.headers() else {
        return Err("has several parts: save the heights as a picture of their own".into());
    };
    let (channel, note) = choose_channel(header)?;
    let (width, height) = header.layer_size.into();
    let size = input.admit_size(width, height, MOST_CELLS_A_BYTE)?;

    let mut values = Raster::filled(size, f32::NAN);
    let mut cells_read = 0;
    let chunks = reader.filter_chunks(true, |_, tile, _| tile.is_largest_resolution_level());
    let read_blocks = chunks.map_err(unreadable)?.decompress_sequential(true, |meta, block| {
        let channels = &meta.headers[0].channels;
        for line in block.lines(channels).filter(|line| line.location.channel == channel) {
            let (start, count) = (line.location.position, line.location.sample_count);
            let row = values.values_mut().chunks_mut(width).nth(start.y());
            let cells = row.and_then(|row| row.get_mut(start.x()..start.x() + count));
            let cells = cells.ok_or(Error::Invalid("a block lies outside the picture".into()))?;
            read_line(line, channels.list[channel].sample_type, cells)?;
            cells_read += count;
        }
        Ok(())
    });
    read_blocks.map_err(unreadable)?;
    if cells_read != size.count() {
        return Err(damaged("blocks are missing"));
    }
    let unit = Unit::of_floats(&values);
    Ok(Contents { assumed: Vec::from_iter(note), ..Contents::unplaced(values, unit) })
}

/// The index of the channel to read, and a note unless the picture is a plain grey or RGB one.
fn choose_channel(header: &Header) -> Result<(usize, Option<String>), String> {
    let names: Vec<_> =
        header.channels.list.iter().map(|channel| channel.name.to_string()).collect();
    if header.deep || names.len() > MOST_CHANNELS {
        return Err(
            "has deep data or many channels: save the heights as a picture of their own".into()
        );
    }
    let position = |wanted: &&str| names.iter().position(|name| name.eq_ignore_ascii_case(wanted));
    let index = HEIGHT_CHANNELS.iter().find_map(position).unwrap_or(0);
    let is_plain =
        names.len() == 1 || names.iter().all(|name| ["R", "G", "B", "A", "Y"].contains(&&**name));
    let note = format!("Took the channel {:?} for the heights.", names[index]);
    Ok((index, (!is_plain).then_some(note)))
}

fn read_line(line: LineRef, sample_type: SampleType, cells: &mut [f32]) -> Result<(), Error> {
    match sample_type {
        SampleType::F32 => line.read_samples_into_slice(cells),
        SampleType::F16 => cells
            .iter_mut()
            .zip(line.read_samples::<f16>())
            .try_for_each(|(cell, sample)| sample.map(|sample| *cell = sample.to_f32())),
        SampleType::U32 => cells
            .iter_mut()
            .zip(line.read_samples::<u32>())
            .try_for_each(|(cell, sample)| sample.map(|sample| *cell = sample as f32)),
    }
}
