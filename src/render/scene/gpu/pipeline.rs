//! The one render pipeline, and the textures and buffers that it draws with.

use wgpu::{BindingType, BufferUsages, ShaderStages, TextureUsages};

use super::buffer;
use crate::render::scene::{
    Drawing,
    drawing::{Material, Uniforms, Vertex},
};

/// Not sRGB: colours are blended as they are stored, as on the CPU.
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

pub struct Pipeline {
    pipeline: wgpu::RenderPipeline,
    bindings: wgpu::BindGroupLayout,
    sampler: wgpu::Sampler,
}

impl Pipeline {
    pub fn new(device: &wgpu::Device) -> Self {
        let bindings = binding_layout(device);
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&bindings)],
            ..Default::default()
        });
        let module = &device.create_shader_module(wgpu::include_wgsl!("../shading.wgsl"));
        let vertices = wgpu::VertexBufferLayout {
            array_stride: size_of::<Vertex>() as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x4, 2 => Float32x4, 3 => Uint32],
        };
        let target = wgpu::ColorTargetState {
            blend: Some(wgpu::BlendState::ALPHA_BLENDING),
            ..FORMAT.into()
        };
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("scene"),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[Some(vertices)],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(target)],
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        });
        Self { pipeline, bindings, sampler }
    }
}

fn binding_layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let uniform = |has_dynamic_offset| BindingType::Buffer {
        ty: wgpu::BufferBindingType::Uniform,
        has_dynamic_offset,
        min_binding_size: None,
    };
    let texture = BindingType::Texture {
        sample_type: wgpu::TextureSampleType::Float { filterable: true },
        view_dimension: wgpu::TextureViewDimension::D2,
        multisampled: false,
    };
    let sampler = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
    let entries = [(0, uniform(false)), (1, uniform(true)), (2, texture), (3, sampler)].map(
        |(binding, ty)| {
            let visibility = ShaderStages::VERTEX_FRAGMENT;
            wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None }
        },
    );
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &entries,
    })
}

/// Room on the GPU for drawings of one size.
pub struct Canvas {
    pub picture: wgpu::Texture,
    pub view: wgpu::TextureView,
    behind: wgpu::Texture,
    vertices: wgpu::Buffer,
    triangles: wgpu::Buffer,
    frame: wgpu::Buffer,
    materials: wgpu::Buffer,
    bindings: wgpu::BindGroup,
}

impl Canvas {
    /// A canvas that holds `drawing`, with room for it to grow.
    pub fn new(device: &wgpu::Device, pipeline: &Pipeline, drawing: &Drawing) -> Self {
        let size = drawing.size_px();
        let drawn = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
        let (picture, behind) =
            (texture(device, size, drawn), texture(device, size, TextureUsages::COPY_DST));
        let room = |bytes: usize, usage| {
            buffer(device, 2 * bytes as u64 + 4096, usage | BufferUsages::COPY_DST)
        };
        let vertices = room(size_of_val(&*drawing.vertices), BufferUsages::VERTEX);
        let triangles = room(size_of_val(&*drawing.triangles), BufferUsages::INDEX);
        let materials = room(size_of_val(&*drawing.materials), BufferUsages::UNIFORM);
        let frame = room(size_of::<Uniforms>(), BufferUsages::UNIFORM);
        let one_material = wgpu::BufferSize::new(size_of::<Material>() as u64);
        let behind_view = behind.create_view(&Default::default());
        let resources = [
            (0, frame.as_entire_binding()),
            (
                1,
                wgpu::BindingResource::Buffer(wgpu::BufferBinding {
                    buffer: &materials,
                    offset: 0,
                    size: one_material,
                }),
            ),
            (2, wgpu::BindingResource::TextureView(&behind_view)),
            (3, wgpu::BindingResource::Sampler(&pipeline.sampler)),
        ];
        let bindings = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.bindings,
            entries: &resources
                .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }),
        });
        let view = picture.create_view(&Default::default());
        Self { picture, view, behind, vertices, triangles, frame, materials, bindings }
    }

    pub fn holds(&self, drawing: &Drawing) -> bool {
        [self.picture.width(), self.picture.height()] == drawing.size_px()
            && self.vertices.size() >= size_of_val(&*drawing.vertices) as u64
            && self.triangles.size() >= size_of_val(&*drawing.triangles) as u64
            && self.materials.size() >= size_of_val(&*drawing.materials) as u64
    }

    pub fn upload(&self, queue: &wgpu::Queue, drawing: &Drawing) {
        queue.write_buffer(&self.vertices, 0, bytemuck::cast_slice(&drawing.vertices));
        queue.write_buffer(&self.triangles, 0, bytemuck::cast_slice(&drawing.triangles));
        queue.write_buffer(&self.materials, 0, bytemuck::cast_slice(&drawing.materials));
        queue.write_buffer(&self.frame, 0, bytemuck::bytes_of(&drawing.frame));
    }

    pub fn encode(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        pipeline: &Pipeline,
        drawing: &Drawing,
        timestamps: Option<&wgpu::QuerySet>,
    ) {
        for (index, pass) in drawing.passes.iter().enumerate() {
            if let Some([columns, rows]) = drawing.copied_px(pass) {
                let origin = wgpu::Origin3d { x: columns.start, y: rows.start, z: 0 };
                let [from, to] = [&self.picture, &self.behind].map(|texture| {
                    wgpu::TexelCopyTextureInfo { origin, ..texture.as_image_copy() }
                });
                encoder.copy_texture_to_texture(
                    from,
                    to,
                    extent([columns.len() as u32, rows.len() as u32]),
                );
            }
            let (is_first, is_last) = (index == 0, index + 1 == drawing.passes.len());
            let load =
                if is_first { wgpu::LoadOp::Clear(wgpu::Color::BLACK) } else { wgpu::LoadOp::Load };
            let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
            let target = wgpu::RenderPassColorAttachment {
                view: &self.view,
                depth_slice: None,
                resolve_target: None,
                ops,
            };
            let timestamp_writes = timestamps.filter(|_| is_first || is_last).map(|query_set| {
                wgpu::RenderPassTimestampWrites {
                    query_set,
                    beginning_of_pass_write_index: is_first.then_some(0),
                    end_of_pass_write_index: is_last.then_some(1),
                }
            });
            let mut commands = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(target)],
                timestamp_writes,
                ..Default::default()
            });
            commands.set_pipeline(&pipeline.pipeline);
            commands.set_vertex_buffer(0, self.vertices.slice(..));
            commands.set_index_buffer(self.triangles.slice(..), wgpu::IndexFormat::Uint32);
            for (material, triangles) in drawing.batches(pass).filter(|(_, t)| !t.is_empty()) {
                let offset = (material * size_of::<Material>()) as u32;
                commands.set_bind_group(0, &self.bindings, &[offset]);
                commands.draw_indexed(
                    3 * triangles.start as u32..3 * triangles.end as u32,
                    0,
                    0..1,
                );
            }
        }
    }
}

fn extent([width, height]: [u32; 2]) -> wgpu::Extent3d {
    wgpu::Extent3d { width: width.max(1), height: height.max(1), depth_or_array_layers: 1 }
}

fn texture(device: &wgpu::Device, size_px: [u32; 2], usage: TextureUsages) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: extent(size_px),
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        usage: usage | TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
        texture_binding_view_dimension: None,
    })
}
