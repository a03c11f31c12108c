//! Binary glTF 2.0: textured terrain, lakes, the sea and rivers in one file.

use std::io::{self, Write};

use gltf::{
    binary::{Glb, Header},
    json::{
        Accessor, Buffer, Image, Index, Material, Node, Root, Scene, Texture,
        accessor::{ComponentType, GenericComponentType, Type},
        buffer::{Target, View},
        image::MimeType,
        material::{AlphaMode, PbrBaseColorFactor, PbrMetallicRoughness, StrengthFactor},
        mesh::{self as gltf_mesh, Mode, Primitive, Semantic},
        texture::{Info, Sampler, WrappingMode},
        validation::Checked::Valid,
    },
};

use crate::{
    render::{
        Picture,
        colour::Rgb,
        mesh::{self, Mesh},
    },
    world::{
        World,
        heightfield::{Heightfield, Lattice, span_m},
    },
};

/// The most vertices on a side. More would near the format's limit of 4 GiB.
pub const MOST_VERTICES: usize = 4097;
/// Water is glossy, but not a mirror.
const WATER_ROUGHNESS: f32 = 0.3;
/// The colour of a river's vertices, which foam takes toward white.
const RIVER: Rgb = Rgb([0.05, 0.24, 0.45]);

/// Writes a world with `side` vertices on its longer side, centred on the origin, in metres times
/// `scale`. `colour` is a picture of the whole world.
pub fn write(
    out: impl Write,
    world: &World,
    colour: &Picture,
    side: usize,
    scale: f64,
) -> io::Result<()> {
    let field = Heightfield::new(world, Lattice::with_longer_side(&world.frame, side));
    let sea_level_m = world.config.world.sea_level_m as f32;
    let (sea, lakes) = (mesh::sea(&field, sea_level_m), mesh::lakes(&field, sea_level_m));
    let mut model = Model::default();
    let mut ground = material([1.0; 4], 1.0);
    ground.pbr_metallic_roughness.base_color_texture = Some(model.texture(colour)?);
    let children = [
        model.node("terrain", mesh::terrain(&field, world), ground),
        model.node("sea", sea, material([0.03, 0.16, 0.32, 0.55], WATER_ROUGHNESS)),
        model.node("lakes", lakes, material([0.04, 0.2, 0.36, 0.8], WATER_ROUGHNESS)),
        model.node("rivers", mesh::rivers(&field), material([1.0; 4], WATER_ROUGHNESS)),
        model.towns(world, &field),
    ];
    let [west, north] = span_m(&world.frame).map(|metres| (-metres / 2.0 * scale) as f32);
    let Model { mut root, bytes } = model;
    let node = root.push(Node {
        name: Some("world".into()),
        children: Some(children.into_iter().flatten().collect()),
        translation: Some([west, 0.0, north]),
        scale: Some([scale as f32; 3]),
        ..Node::default()
    });
    let (name, extras) = (None, Default::default());
    root.scene = Some(root.push(Scene { nodes: vec![node], name, extensions: None, extras }));
    let (byte_length, extras) = (bytes.len().into(), Default::default());
    root.push(Buffer { byte_length, uri: None, name: None, extensions: None, extras });
    root.asset.generator = Some("thalweg".into());

    let json = root.to_vec()?;
    let length =
        u32::try_from(json.len() + bytes.len()).map_err(|_| io::ErrorKind::FileTooLarge)?;
    let header = Header { magic: *b"glTF", version: 2, length };
    Glb { header, json: json.into(), bin: Some(bytes.into()) }
        .to_writer(out)
        .map_err(io::Error::other)
}

fn material(colour: [f32; 4], roughness: f32) -> Material {
    Material {
        alpha_mode: Valid(if colour[3] < 1.0 { AlphaMode::Blend } else { AlphaMode::Opaque }),
        pbr_metallic_roughness: PbrMetallicRoughness {
            base_color_factor: PbrBaseColorFactor(colour),
            metallic_factor: StrengthFactor(0.0),
            roughness_factor: StrengthFactor(roughness),
            ..Default::default()
        },
        ..Material::default()
    }
}

/// The document, and the one buffer that it refers to.
#[derive(Default)]
struct Model {
    root: Root,
    bytes: Vec<u8>,
}

impl Model {
    fn texture(&mut self, picture: &Picture) -> io::Result<Info> {
        let mut png = Vec::new();
        super::png::write(&mut png, picture)?;
        let (buffer_view, mime_type) =
            (Some(self.view(&png, None)), Some(MimeType("image/png".into())));
        let extras = Default::default;
        let source = self.root.push(Image {
            buffer_view,
            mime_type,
            uri: None,
            name: None,
            extensions: None,
            extras: extras(),
        });
        let clamp = Valid(WrappingMode::ClampToEdge);
        let sampler =
            Some(self.root.push(Sampler { wrap_s: clamp, wrap_t: clamp, ..Sampler::default() }));
        let index = self.root.push(Texture {
            source,
            sampler,
            name: None,
            extensions: None,
            extras: extras(),
        });
        Ok(Info { index, tex_coord: 0, extensions: None, extras: extras() })
    }

    /// Adds an empty node for each town, under one for them all, unless there are none.
    fn towns(&mut self, world: &World, field: &Heightfield) -> Option<Index<Node>> {
        world.people.towns.first()?;
        let towns = world.people.towns.iter().map(|town| {
            let at_m = field.lattice.metres(town.at);
            let translation = Some([at_m.x, field.top_m(at_m), at_m.y]);
            self.root.push(Node { name: Some(town.name.clone()), translation, ..Node::default() })
        });
        let children = Some(towns.collect());
        Some(self.root.push(Node { name: Some("towns".into()), children, ..Node::default() }))
    }

    /// Adds a mesh with its node, unless it is empty, which glTF forbids.
    fn node(&mut self, name: &str, mesh: Mesh, material: Material) -> Option<Index<Node>> {
        mesh.triangles.first()?;
        let name = || Some(name.to_owned());
        let position = self.vertices(&mesh.positions, Type::Vec3);
        let bound = |pick: fn(f32, f32) -> f32| {
            let ends =
                [0, 1, 2].map(|axis| mesh.positions.iter().map(|at| at[axis] + 0.0).reduce(pick));
            Some(ends.to_vec().into())
        };
        let accessor = &mut self.root.accessors[position.value()];
        (accessor.min, accessor.max) = (bound(f32::min), bound(f32::max));
        let normal = self.vertices(&mesh.normals, Type::Vec3);
        let mut attributes = vec![(Semantic::Positions, position), (Semantic::Normals, normal)];
        if !mesh.texture_coordinates.is_empty() {
            attributes.push((
                Semantic::TexCoords(0),
                self.vertices(&mesh.texture_coordinates, Type::Vec2),
            ));
        }
        if !mesh.foam.is_empty() {
            let whitened = |&foam: &f32| RIVER.towards(Rgb([1.0; 3]), foam).0.map(|it| it.min(1.0));
            let colours: Vec<_> = mesh.foam.iter().map(whitened).collect();
            attributes.push((Semantic::Colors(0), self.vertices(&colours, Type::Vec3)));
        }
        let indices = mesh.triangles.as_flattened().iter().map(|index| index.to_le_bytes());
        let primitive = Primitive {
            attributes: attributes
                .into_iter()
                .map(|(semantic, it)| (Valid(semantic), it))
                .collect(),
            indices: Some(self.accessor(indices, ComponentType::U32, Type::Scalar)),
            material: Some(self.root.push(Material { name: name(), ..material })),
            mode: Valid(Mode::Triangles),
            targets: None,
            extensions: None,
            extras: Default::default(),
        };
        let (primitives, extras) = (vec![primitive], Default::default());
        let mesh =
            gltf_mesh::Mesh { name: name(), primitives, weights: None, extensions: None, extras };
        let mesh = Some(self.root.push(mesh));
        Some(self.root.push(Node { name: name(), mesh, ..Node::default() }))
    }

    fn vertices<const N: usize>(&mut self, values: &[[f32; N]], kind: Type) -> Index<Accessor> {
        self.accessor(
            values.as_flattened().iter().map(|it| it.to_le_bytes()),
            ComponentType::F32,
            kind,
        )
    }

    fn accessor(
        &mut self,
        words: impl Iterator<Item = [u8; 4]>,
        component: ComponentType,
        kind: Type,
    ) -> Index<Accessor> {
        let words = Vec::from_iter(words);
        let target =
            if kind == Type::Scalar { Target::ElementArrayBuffer } else { Target::ArrayBuffer };
        let buffer_view = Some(self.view(words.as_flattened(), Some(target)));
        self.root.push(Accessor {
            buffer_view,
            count: (words.len() / kind.multiplicity()).into(),
            component_type: Valid(GenericComponentType(component)),
            type_: Valid(kind),
            byte_offset: None,
            min: None,
            max: None,
            normalized: false,
            sparse: None,
            name: None,
            extensions: None,
            extras: Default::default(),
        })
    }

    fn view(&mut self, bytes: &[u8], target: Option<Target>) -> Index<View> {
        let view = self.root.push(View {
            buffer: Index::new(0),
            byte_offset: Some(self.bytes.len().into()),
            byte_length: bytes.len().into(),
            target: target.map(Valid),
            byte_stride: None,
            name: None,
            extensions: None,
            extras: Default::default(),
        });
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        view
    }
}
