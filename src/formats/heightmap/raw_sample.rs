//! The encoding of one sample of a raw file.

use crate::world::config::{ByteOrder, SampleType};

/// How the bytes of one sample are read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample(pub SampleType, pub ByteOrder);

impl Sample {
    pub fn bytes(self) -> usize {
        match self.0 {
            SampleType::U8 => 1,
            SampleType::U16 | SampleType::I16 => 2,
            SampleType::F32 => 4,
        }
    }

    pub fn decode(self, bytes: &[u8]) -> Vec<f32> {
        let value = |bytes: &[u8]| {
            let append = |bits: u32, &byte: &u8| bits << 8 | u32::from(byte);
            let bits = match self.1 {
                ByteOrder::Big => bytes.iter().fold(0, append),
                ByteOrder::Little => bytes.iter().rfold(0, append),
            };
            match self.0 {
                SampleType::U8 | SampleType::U16 => bits as f32,
                SampleType::I16 => f32::from(bits as i16),
                SampleType::F32 => f32::from_bits(bits),
            }
        };
        bytes.chunks_exact(self.bytes()).map(value).collect()
    }

    pub fn describe(self) -> String {
        let order = if self.1 == ByteOrder::Big { "big-endian" } else { "little-endian" };
        match self.0 {
            SampleType::U8 => "8-bit values".into(),
            SampleType::U16 => format!("{order} 16-bit values"),
            SampleType::I16 => format!("{order} signed 16-bit values"),
            SampleType::F32 => format!("{order} 32-bit floats"),
        }
    }
}
