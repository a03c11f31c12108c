//! Animated PNG, written a frame at a time.
//!
//! Water changes nearly every pixel a little in every frame, and a lossless file must hold all of
//! that. So after the first frame, a tile stays transparent until it is visibly out of date. The
//! pixels of a tile that is drawn again take the value that PNG's filter predicts for them, wherever
//! that is close enough. Both leave long runs of zeros, and compressing by runs alone
//! is as tight as a search and far faster. The `png` crate cannot be asked for that, so the frames'
//! chunks are put together here.

use std::io::{self, Write};

use png::{BlendOp, ColorType, Encoder, Writer, chunk};
use zlib_rs::{DeflateConfig, Strategy};

use crate::render::Picture;

/// The side of a tile, in pixels.
const TILE: usize = 8;
/// The number of the filter, with which each row starts.
const PAETH: u8 = 4;

/// How close the frames stay to their pictures.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fidelity {
    Exact,
    /// As close as the eye can tell.
    Visual,
}

/// How far a channel of a tile may be out, in 255ths. Detail hides errors that would show in a smooth
/// gradient, so this is 1, and 1 more for each so much of the tile's contrast, up to a limit.
struct Tolerance {
    contrast_per_step: u8,
    most: u8,
}

/// For what an earlier frame drew, and for what is drawn again. The second is less, so that the tile
/// then lasts for some frames.
const STALE: Tolerance = Tolerance { contrast_per_step: 3, most: 8 };
const FRESH: Tolerance = Tolerance { contrast_per_step: 6, most: 4 };

impl Tolerance {
    fn at(&self, contrast: u8) -> u8 {
        (1 + contrast / self.contrast_per_step).min(self.most)
    }
}

type Rgba = [u8; 4];

/// An animation that loops for ever.
pub struct Animation<W: Write> {
    writer: Writer<W>,
    fps: u16,
    fidelity: Fidelity,
    frames_left: u32,
    /// The number of the next chunk of a frame.
    sequence: u32,
    /// What a viewer shows after the frames so far.
    shown: Picture,
    /// A frame's rows, kept for their memory.
    filtered: Vec<u8>,
    compressed: Vec<u8>,
}

impl<W: Write> Animation<W> {
    /// Starts an animation of `frames` pictures, at `fps` a second.
    pub fn start(
        out: W,
        [width, height]: [u32; 2],
        frames: u32,
        fps: u16,
        fidelity: Fidelity,
    ) -> io::Result<Self> {
        let mut encoder = Encoder::new(out, width, height);
        encoder.set_color(ColorType::Rgba);
        encoder.set_animated(frames, 0)?;
        let filtered = vec![0; (1 + size_of::<Rgba>() * width as usize) * height as usize];
        Ok(Self {
            writer: encoder.write_header()?,
            fps,
            fidelity,
            frames_left: frames,
            sequence: 0,
            shown: Picture::new(width, height),
            compressed: vec![0; zlib_rs::compress_bound(filtered.len())],
            filtered,
        })
    }

    /// Adds the next picture, which must have the animation's size.
    pub fn add(&mut self, picture: &Picture) -> io::Result<()> {
        let is_first = self.sequence == 0;
        filter_changes(
            picture,
            &mut self.shown,
            (!is_first).then_some(self.fidelity),
            &mut self.filtered,
        );
        // Its number, its size and its corner; its delay; and that it stays, over the last.
        let place = [self.sequence, picture.width(), picture.height(), 0, 0].map(u32::to_be_bytes);
        let delay = [1, self.fps].map(u16::to_be_bytes);
        let control = [place.as_flattened(), delay.as_flattened(), &[0, BlendOp::Over as u8]];
        self.writer.write_chunk(chunk::fcTL, &control.concat())?;

        let config = DeflateConfig { strategy: Strategy::Rle, ..DeflateConfig::new(1) };
        let data = &*zlib_rs::compress_slice(&mut self.compressed, &self.filtered, config).0;
        if is_first {
            self.writer.write_chunk(chunk::IDAT, data)?;
        } else {
            self.sequence += 1;
            self.writer.write_chunk(chunk::fdAT, &[&self.sequence.to_be_bytes(), data].concat())?;
        }
        (self.sequence, self.frames_left) = (self.sequence + 1, self.frames_left.saturating_sub(1));
        Ok(())
    }

    /// Ends the file. It fails if pictures are missing.
    pub fn finish(self) -> io::Result<()> {
        if self.frames_left > 0 {
            return Err(io::Error::other("the animation lacks frames"));
        }
        Ok(self.writer.finish()?)
    }
}

/// Brings `shown` up to date, and fills `filtered` with the rows that do so. Without a fidelity,
/// they hold the whole picture exactly.
fn filter_changes(
    picture: &Picture,
    shown: &mut Picture,
    fidelity: Option<Fidelity>,
    filtered: &mut [u8],
) {
    let width = picture.width() as usize;
    let mut above = vec![Rgba::default(); width];
    let mut lines = filtered.chunks_mut(1 + size_of::<Rgba>() * width);
    for (wanted, shown) in picture.chunks(3 * TILE * width).zip(shown.chunks_mut(3 * TILE * width))
    {
        let tiles = match fidelity {
            Some(fidelity) => stale_tiles(wanted, shown, width, fidelity),
            None => vec![Some(0); width.div_ceil(TILE)],
        };
        let rows = wanted.chunks(3 * width).zip(shown.chunks_mut(3 * width));
        for ((wanted, shown), line) in rows.zip(&mut lines) {
            let (wanted, shown) = (wanted.as_chunks::<3>().0, shown.as_chunks_mut::<3>().0);
            line[0] = PAETH;
            let (mut left, mut corner) = (Rgba::default(), Rgba::default());
            for (x, (residual, above)) in
                line[1..].as_chunks_mut().0.iter_mut().zip(&mut above).enumerate()
            {
                let [red, green, blue, opacity] = predicted(left, *above, corner);
                (left, *residual) = if let Some(tolerance) = tiles[x / TILE] {
                    let is_close = largest_difference(&[red, green, blue], &wanted[x]) <= tolerance;
                    shown[x] = if is_close { [red, green, blue] } else { wanted[x] };
                    let [r, g, b] = shown[x];
                    let residual = [
                        r.wrapping_sub(red),
                        g.wrapping_sub(green),
                        b.wrapping_sub(blue),
                        !opacity,
                    ];
                    ([r, g, b, u8::MAX], residual)
                } else {
                    // A transparent pixel may have any colour, so it takes the predicted one too.
                    ([red, green, blue, 0], [0, 0, 0, opacity.wrapping_neg()])
                };
                corner = std::mem::replace(above, left);
            }
        }
    }
}

/// For each tile in some rows, the error with which it is to be drawn again, unless it can stay.
fn stale_tiles(wanted: &[u8], shown: &[u8], width: usize, fidelity: Fidelity) -> Vec<Option<u8>> {
    // Down each column of bytes first, which the compiler does many at a time.
    let [mut errors, mut lows, mut highs] = [0, u8::MAX, 0].map(|start| vec![start; 3 * width]);
    for (wanted, shown) in wanted.chunks(3 * width).zip(shown.chunks(3 * width)) {
        let pairs = errors.iter_mut().zip(wanted.iter().zip(shown));
        pairs.for_each(|(error, (a, b))| *error = a.abs_diff(*b).max(*error));
        lows.iter_mut().zip(wanted).for_each(|(low, &it)| *low = it.min(*low));
        highs.iter_mut().zip(wanted).for_each(|(high, &it)| *high = it.max(*high));
    }
    let tile = |first: usize| {
        let bytes = first..errors.len().min(first + 3 * TILE);
        let error = errors[bytes.clone()].iter().fold(0, |most, &it| it.max(most));
        // Green stands for brightness.
        let greens = bytes.skip(1).step_by(3);
        let (low, high) =
            greens.fold((u8::MAX, 0), |(low, high), it| (lows[it].min(low), highs[it].max(high)));
        match fidelity {
            Fidelity::Exact => (error > 0).then_some(0),
            Fidelity::Visual => (error > STALE.at(high - low)).then(|| FRESH.at(high - low)),
        }
    };
    (0..errors.len()).step_by(3 * TILE).map(tile).collect()
}

#[inline]
fn largest_difference(a: &[u8; 3], b: &[u8; 3]) -> u8 {
    a[0].abs_diff(b[0]).max(a[1].abs_diff(b[1])).max(a[2].abs_diff(b[2]))
}

/// PNG's Paeth predictor: in each channel, the neighbour that is nearest to left + above - corner.
#[inline]
fn predicted(left: Rgba, above: Rgba, corner: Rgba) -> Rgba {
    if left == corner {
        return above;
    }
    if above == corner {
        return left;
    }
    std::array::from_fn(|channel| {
        let (a, b, c) = (left[channel], above[channel], corner[channel]);
        let from_corner = (u16::from(a) + u16::from(b)).abs_diff(2 * u16::from(c));
        let (from_left, from_above) = (u16::from(b.abs_diff(c)), u16::from(a.abs_diff(c)));
        if from_left <= from_above.min(from_corner) {
            a
        } else if from_above <= from_corner {
            b
        } else {
            c
        }
    })
}
