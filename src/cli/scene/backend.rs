//! What turns triangles into pixels: the CPU or, in a build with the feature `gpu`, a GPU.

use std::{hint::black_box, time::Instant};

#[cfg(feature = "gpu")]
use crate::render::scene::Gpu;
use crate::render::{
    Picture,
    scene::{Drawing, Rasterizer},
};
use anyhow::Result;

#[cfg(not(feature = "gpu"))]
pub const NO_GPU_FEATURE: &str = "this thalweg was built without --gpu and --window: \
    install it again with `cargo install --path . --features gpu`";

pub enum Backend {
    Cpu(Rasterizer),
    #[cfg(feature = "gpu")]
    Gpu(Box<Gpu>),
}

impl Backend {
    /// A back end that can draw pictures of this size.
    #[cfg_attr(not(feature = "gpu"), expect(unused_variables))]
    pub fn new(on_gpu: bool, size_px: [u32; 2]) -> Result<Self> {
        if on_gpu {
            #[cfg(feature = "gpu")]
            return Ok(Self::Gpu(Box::new(Gpu::off_screen(size_px)?)));
            #[cfg(not(feature = "gpu"))]
            anyhow::bail!(NO_GPU_FEATURE);
        }
        Ok(Self::Cpu(Rasterizer::default()))
    }

    /// A GPU's name, and whether it is only software.
    pub fn adapter(&self) -> Option<(String, bool)> {
        match self {
            Self::Cpu(_) => None,
            #[cfg(feature = "gpu")]
            Self::Gpu(gpu) => Some((gpu.name(), gpu.is_software())),
        }
    }

    pub fn picture(&mut self, drawing: &Drawing) -> Result<Picture> {
        match self {
            Self::Cpu(rasterizer) => Ok(rasterizer.picture(drawing)),
            #[cfg(feature = "gpu")]
            Self::Gpu(gpu) => Ok(gpu.picture(drawing)?),
        }
    }

    /// The milliseconds that a drawing takes on the CPU and, by its timestamps, on a GPU.
    pub fn time(&mut self, drawing: &Drawing) -> Result<(f64, Option<f64>)> {
        let start = Instant::now();
        match self {
            Self::Cpu(rasterizer) => {
                black_box(rasterizer.picture(drawing));
                Ok((milliseconds_since(start), None))
            }
            #[cfg(feature = "gpu")]
            Self::Gpu(gpu) => {
                gpu.submit(drawing)?;
                Ok((milliseconds_since(start), gpu.finish_ms()?))
            }
        }
    }
}

pub fn milliseconds_since(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1e3
}
