//! Draws a [`Drawing`] with wgpu, on Vulkan, Metal, DirectX 12 or OpenGL.

mod pipeline;
mod screen;

use std::{
    fmt::Display,
    sync::{Arc, OnceLock},
};

use wgpu::{BufferUsages, Features, InstanceDescriptor};

use super::Drawing;
use crate::render::Picture;
use pipeline::{Canvas, Pipeline};
pub use screen::Screen;

/// Why the GPU could not draw.
#[derive(Clone, Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum GpuError {
    #[error(
        "no graphics adapter was found: install a Vulkan, Metal, DirectX 12 or OpenGL driver \
         (Debian's mesa-vulkan-drivers works without a card), or check WGPU_BACKEND if it is set"
    )]
    NoAdapter,
    #[error("this graphics adapter draws at most {0} pixels a side")]
    TooLarge(u32),
    #[error("the graphics driver failed: {0}")]
    Driver(String),
}

fn driver_error(cause: impl Display) -> GpuError {
    GpuError::Driver(cause.to_string())
}

/// A graphics adapter, ready to draw scenes.
pub struct Gpu {
    adapter: wgpu::Adapter,
    device: wgpu::Device,
    queue: wgpu::Queue,
    pipeline: Pipeline,
    canvas: Canvas,
    /// For the start and the end of a frame, if the adapter can tell the time.
    timestamps: Option<wgpu::QuerySet>,
    /// The first error that wgpu reported. Unless it is caught, wgpu panics.
    fault: Arc<OnceLock<GpuError>>,
}

impl Gpu {
    /// The best adapter, of the backend that the variable `WGPU_BACKEND` names if it is set. It
    /// fails if that cannot draw pictures of this size.
    pub fn off_screen(size_px: [u32; 2]) -> Result<Self, GpuError> {
        let instance = instance(InstanceDescriptor::new_without_display_handle_from_env());
        Self::new(&instance, None).and_then(|gpu| gpu.check_size(size_px).map(|()| gpu))
    }

    fn new(instance: &wgpu::Instance, surface: Option<&wgpu::Surface>) -> Result<Self, GpuError> {
        let wanted = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            compatible_surface: surface,
            ..Default::default()
        };
        let adapter =
            pollster::block_on(instance.request_adapter(&wanted)).or(Err(GpuError::NoAdapter))?;
        let settings = wgpu::DeviceDescriptor {
            required_features: adapter.features() & Features::TIMESTAMP_QUERY,
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let (device, queue) =
            pollster::block_on(adapter.request_device(&settings)).map_err(driver_error)?;
        let fault = Arc::new(OnceLock::new());
        let reported = fault.clone();
        device.on_uncaptured_error(Arc::new(move |error| drop(reported.set(driver_error(error)))));
        let timestamps = device.features().contains(Features::TIMESTAMP_QUERY).then(|| {
            let ty = wgpu::QueryType::Timestamp;
            device.create_query_set(&wgpu::QuerySetDescriptor { label: None, ty, count: 2 })
        });
        let pipeline = Pipeline::new(&device);
        let canvas = Canvas::new(&device, &pipeline, &Drawing::default());
        let gpu = Self { adapter, device, queue, pipeline, canvas, timestamps, fault };
        gpu.check().map(|()| gpu)
    }

    /// The adapter and its backend.
    pub fn name(&self) -> String {
        let info = self.adapter.get_info();
        format!("{}, {:?}", info.name, info.backend)
    }

    /// Whether the adapter is really the CPU.
    pub fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    /// The picture of a drawing.
    pub fn picture(&mut self, drawing: &Drawing) -> Result<Picture, GpuError> {
        self.submit(drawing)?;
        let [width, height] = drawing.size_px();
        let row_bytes = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let bytes =
            self.read_back(u64::from(row_bytes) * u64::from(height), |encoder, buffer| {
                let (texture, bytes_per_row) = (&self.canvas.picture, Some(row_bytes));
                let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
                let target = wgpu::TexelCopyBufferInfo { buffer, layout };
                encoder.copy_texture_to_buffer(texture.as_image_copy(), target, texture.size());
            })?;
        Ok(Picture::from_fn(width, height, |x, y| {
            let first = y as usize * row_bytes as usize + 4 * x as usize;
            [0, 1, 2].map(|channel| bytes[first + channel]).into()
        }))
    }

    /// Hands a drawing to the GPU, and does not wait for it.
    pub fn submit(&mut self, drawing: &Drawing) -> Result<(), GpuError> {
        self.check_size(drawing.size_px())?;
        if !self.canvas.holds(drawing) {
            self.canvas = Canvas::new(&self.device, &self.pipeline, drawing);
            self.check()?;
        }
        self.canvas.upload(&self.queue, drawing);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.canvas.encode(&mut encoder, &self.pipeline, drawing, self.timestamps.as_ref());
        self.queue.submit([encoder.finish()]);
        self.check()
    }

    /// Waits for the last drawing, and returns the time that the GPU spent on it, if it can tell.
    pub fn finish_ms(&self) -> Result<Option<f64>, GpuError> {
        self.wait()?;
        let Some(timestamps) = &self.timestamps else { return Ok(None) };
        let resolved =
            buffer(&self.device, 16, BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC);
        let bytes = self.read_back(16, |encoder, buffer| {
            encoder.resolve_query_set(timestamps, 0..2, &resolved, 0);
            encoder.copy_buffer_to_buffer(&resolved, 0, buffer, 0, 16);
        })?;
        let [start, end]: [u64; 2] = bytemuck::pod_read_unaligned(&bytes);
        let tick_ns = f64::from(self.queue.get_timestamp_period());
        Ok(Some(end.saturating_sub(start) as f64 * tick_ns / 1e6))
    }

    /// The bytes that `fill` puts in a buffer.
    fn read_back(
        &self,
        size: u64,
        fill: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Result<Vec<u8>, GpuError> {
        let buffer = buffer(&self.device, size, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        fill(&mut encoder, &buffer);
        self.queue.submit([encoder.finish()]);
        // A failure to map shows when the range is asked for.
        buffer.map_async(wgpu::MapMode::Read, .., drop);
        self.wait()?;
        Ok(buffer.get_mapped_range(..).map_err(driver_error)?.to_vec())
    }

    fn wait(&self) -> Result<(), GpuError> {
        self.device.poll(wgpu::PollType::wait_indefinitely()).map_err(driver_error)?;
        self.check()
    }

    fn check_size(&self, size_px: [u32; 2]) -> Result<(), GpuError> {
        let largest = self.device.limits().max_texture_dimension_2d;
        if size_px.iter().any(|&side| side > largest) {
            Err(GpuError::TooLarge(largest))
        } else {
            Ok(())
        }
    }

    fn check(&self) -> Result<(), GpuError> {
        self.fault.get().cloned().map_or(Ok(()), Err)
    }
}

fn instance(settings: InstanceDescriptor) -> wgpu::Instance {
    let flags = wgpu::InstanceFlags::empty().with_env();
    wgpu::Instance::new(InstanceDescriptor { flags, ..settings })
}

fn buffer(device: &wgpu::Device, size: u64, usage: BufferUsages) -> wgpu::Buffer {
    let mapped_at_creation = false;
    device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation })
}
