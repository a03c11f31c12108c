//! Binary glTF 2.0: textured terrain, lakes, the sea and river ribbons in one file.

use std::io::{self, Write};

use serde_json::{Value, json};

use crate::{
    render::{
        Picture,
        mesh::{self, Mesh},
    },
    world::{
        World,
        heightfield::{Heightfield, Lattice, span_m},
    },
};

/// The most vertices on a side. More would near the format's limit of 4 GiB.
pub const MOST_VERTICES: usize = 4097;

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const VERTICES: u32 = 34962;
const INDICES: u32 = 34963;
const CLAMP_TO_EDGE: u32 = 33071;

/// Writes a world with `side` vertices on its longer side, centred on the origin, in metres times
/// `scale`. `colour` is a picture of the whole world.
pub fn write(
    out: &mut impl Write,
    world: &World,
    colour: &Picture,
    side: usize,
    scale: f64,
) -> io::Result<()> {
    let span_m = span_m(&world.frame);
    let landscape = Heightfield::new(world, Lattice::with_longer_side(&world.frame, side));
    let [sea, lakes] = mesh::still_water(&landscape, world.config.world.sea_level_m as f32);

    let mut file = File::default();
    let mut texture = Vec::new();
    super::png::write(&mut texture, colour)?;
    let texture = file.view(&texture, None);
    let matt = json!({"baseColorTexture": {"index": 0}, "metallicFactor": 0, "roughnessFactor": 1});
    file.add("terrain", mesh::terrain(&landscape, world), json!({"pbrMetallicRoughness": matt}));
    file.add("sea", sea, water([0.03, 0.16, 0.32, 0.55]));
    file.add("lakes", lakes, water([0.04, 0.2, 0.36, 0.8]));
    file.add("rivers", mesh::rivers(&landscape), water([0.05, 0.24, 0.45, 1.0]));

    let children: Vec<_> = (0..file.nodes.len()).collect();
    let centre = [-span_m[0] / 2.0 * scale, 0.0, -span_m[1] / 2.0 * scale];
    let root = json!({"name": "world", "children": children, "translation": centre, "scale": ([scale; 3])});
    file.nodes.push(root);
    let document = json!({
        "asset": {"version": "2.0", "generator": "thalweg"},
        "scene": 0,
        "scenes": [{"nodes": [children.len()]}],
        "nodes": file.nodes,
        "meshes": file.meshes,
        "materials": file.materials,
        "textures": [{"source": 0, "sampler": 0}],
        "samplers": [{"wrapS": CLAMP_TO_EDGE, "wrapT": CLAMP_TO_EDGE}],
        "images": [{"bufferView": texture, "mimeType": "image/png"}],
        "accessors": file.accessors,
        "bufferViews": file.views,
        "buffers": [{"byteLength": file.bytes.len()}],
    });
    write_chunks(out, document.to_string(), &file.bytes)
}

fn water(colour: [f64; 4]) -> Value {
    json!({
        "pbrMetallicRoughness": {"baseColorFactor": colour, "metallicFactor": 0, "roughnessFactor": 0.3},
        "alphaMode": if colour[3] < 1.0 { "BLEND" } else { "OPAQUE" },
    })
}

#[derive(Default)]
struct File {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
    materials: Vec<Value>,
    meshes: Vec<Value>,
    nodes: Vec<Value>,
}

impl File {
    /// Adds a mesh with its node, unless it is empty, which glTF forbids.
    fn add(&mut self, name: &str, mesh: Mesh, mut material: Value) {
        if mesh.triangles.is_empty() {
            return;
        }
        let position = self.vertices(&mesh.positions);
        let ends = |pick: fn(f32, f32) -> f32| {
            [0, 1, 2].map(|axis| mesh.positions.iter().map(|at| at[axis] + 0.0).reduce(pick))
        };
        self.accessors[position]["min"] = json!(ends(f32::min));
        self.accessors[position]["max"] = json!(ends(f32::max));
        let mut attributes = json!({"POSITION": position, "NORMAL": self.vertices(&mesh.normals)});
        if !mesh.texture_coordinates.is_empty() {
            attributes["TEXCOORD_0"] = self.vertices(&mesh.texture_coordinates).into();
        }
        let indices = mesh.triangles.as_flattened();
        let bytes: Vec<_> = indices.iter().map(|index| index.to_le_bytes()).collect();
        let view = self.view(bytes.as_flattened(), Some(INDICES));
        let indices = self.accessor(view, UNSIGNED_INT, "SCALAR", indices.len());

        let number = self.meshes.len();
        material["name"] = name.into();
        self.materials.push(material);
        let primitive = json!({"attributes": attributes, "indices": indices, "material": number});
        self.meshes.push(json!({"name": name, "primitives": [primitive]}));
        self.nodes.push(json!({"name": name, "mesh": number}));
    }

    fn vertices<const N: usize>(&mut self, values: &[[f32; N]]) -> usize {
        let bytes: Vec<_> = values.as_flattened().iter().map(|value| value.to_le_bytes()).collect();
        let view = self.view(bytes.as_flattened(), Some(VERTICES));
        self.accessor(view, FLOAT, &format!("VEC{N}"), values.len())
    }

    fn accessor(&mut self, view: usize, component: u32, kind: &str, count: usize) -> usize {
        self.accessors.push(
            json!({"bufferView": view, "componentType": component, "type": kind, "count": count}),
        );
        self.accessors.len() - 1
    }

    fn view(&mut self, bytes: &[u8], target: Option<u32>) -> usize {
        let mut view =
            json!({"buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len()});
        if let Some(target) = target {
            view["target"] = target.into();
        }
        self.views.push(view);
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.views.len() - 1
    }
}

fn write_chunks(out: &mut impl Write, mut document: String, bytes: &[u8]) -> io::Result<()> {
    document += &" ".repeat(document.len().next_multiple_of(4) - document.len());
    let length = u32::try_from(28 + document.len() + bytes.len())
        .map_err(|_| io::Error::other("would be over glTF's limit of 4 GiB: lower --size"))?;
    out.write_all([*b"glTF", 2_u32.to_le_bytes(), length.to_le_bytes()].as_flattened())?;
    for (kind, chunk) in [(*b"JSON", document.as_bytes()), (*b"BIN\0", bytes)] {
        out.write_all([(chunk.len() as u32).to_le_bytes(), kind].as_flattened())?;
        out.write_all(chunk)?;
    }
    Ok(())
}
