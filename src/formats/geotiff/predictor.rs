//! The floating-point predictor of TIFF Technical Note 3, for rows of one band of 32 bits: each
//! byte of the floats in a plane of its own, highest first, and then each byte less the one before.

pub(super) fn apply(values: &[f32], bytes: &mut [u8]) {
    // The bits of a computed NaN differ between processors.
    let bits = |value: f32| if value.is_nan() { 0x7fc0_0000 } else { value.to_bits() };
    let mut before = 0;
    for (plane, shift) in bytes.chunks_mut(values.len()).zip([24, 16, 8, 0]) {
        let byte = |value: f32| (bits(value) >> shift) as u8;
        plane[0] = byte(values[0]).wrapping_sub(before);
        for (step, (&last, &value)) in plane[1..].iter_mut().zip(values.iter().zip(&values[1..])) {
            *step = byte(value).wrapping_sub(byte(last));
        }
        before = byte(values[values.len() - 1]);
    }
}

/// Turns rows whose bytes were read as little-endian floats into the floats that they stand for. It
/// is several times as fast as the decoder's own.
pub(super) fn undo(values: &mut [f32], width: usize) {
    let mut bytes = vec![[0; 4]; width];
    for row in values.chunks_exact_mut(width) {
        bytes.iter_mut().zip(&*row).for_each(|(bytes, value)| *bytes = value.to_le_bytes());
        let [a, b, c, d] =
            [0, 1, 2, 3].map(|plane| &bytes.as_flattened()[plane * width..][..width]);
        let after =
            |start: u8, plane: &[u8]| plane.iter().fold(start, |sum, &it| sum.wrapping_add(it));
        // Each plane goes on from the end of the last, so all four can be added up side by side.
        let mut sums = [0, after(0, a), 0, 0];
        sums[2] = after(sums[1], b);
        sums[3] = after(sums[2], c);
        let [mut first, mut second, mut third, mut fourth] = sums.map(u32::from);
        for (x, value) in row.iter_mut().enumerate() {
            (first, second) = (first + u32::from(a[x]), second + u32::from(b[x]));
            (third, fourth) = (third + u32::from(c[x]), fourth + u32::from(d[x]));
            *value = f32::from_be_bytes([first as u8, second as u8, third as u8, fourth as u8]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_has_the_bytes_that_the_note_describes_and_comes_back() {
        let values = [0x4049_0fdb, 0xc2f6_e979].map(f32::from_bits);
        let mut bytes = [0; 8];
        apply(&values, &mut bytes);
        // The differences of 40 c2, 49 f6, 0f e9, db 79.
        assert_eq!(bytes, [0x40, 0x82, 0x87, 0xad, 0x19, 0xda, 0xf2, 0x9e]);
        let mut stored =
            Vec::from_iter(bytes.as_chunks().0.iter().map(|&it| f32::from_le_bytes(it)));
        undo(&mut stored, 2);
        assert_eq!(stored, values);
    }
}
