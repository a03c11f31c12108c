//! A scene as a map for the Tiled editor: a layer of objects for each kind of thing, over pictures.
//!
//! A pixel of the map is a unit of the scene. The map's y points down, and so does that of every
//! vector in it. Each picture is one tile object, which is stretched over the map.

use serde_json::{Value, json};

use super::records::{self, Field, Fields, Group, Record, Shape};
use crate::{
    formats::{
        FileError,
        output::OutputFolder,
        png,
        tiled::{MAP, layer_header, property},
    },
    physics::{
        Bounds, Simulation, Vec2,
        scene::Scene,
        text::{self, Document, widen},
    },
    render::{
        Picture,
        scene::{Artist, Camera, Drawing, Effects, rasterize},
    },
};

/// The side of the map's grid, in scene units.
const TILE: f32 = 32.0;
/// A longer side of a picture is drawn smaller, as every GPU takes a texture of this size.
const MAX_PICTURE_PX: f32 = 4096.0;
/// The layers of pictures, from the lowest. Each has a file of its name.
const PICTURES: [&str; 2] = ["scenery", "preview"];

pub fn write(scene: &Scene, document: &Document, folder: &OutputFolder) -> Result<(), FileError> {
    let shown = Camera::shown(scene);
    let tiles = (shown.size() / TILE).ceil().max(Vec2::ONE);
    // Whole numbers stay whole, and the ground still reaches the bottom.
    let min = shown.min.with_x(shown.centre().x - tiles.x * TILE / 2.0).round();
    let map = Map { extent: Bounds { min, max: min + tiles * TILE } };
    let (size, pictures) = (map.extent.size(), map.pictures(scene));
    let (mut layers, mut images, mut last_id) = (Vec::new(), Vec::new(), 0);
    let mut add_layer = |name: &str, mut objects: Vec<Value>| {
        for object in &mut objects {
            last_id += 1;
            object["id"] = last_id.into();
        }
        let mut layer = layer_header("objectgroup", name, layers.len() + 1);
        (layer["draworder"], layer["objects"]) = ("index".into(), objects.into());
        (layer["color"], layer["locked"]) =
            (layer_color(name).into(), PICTURES.contains(&name).into());
        // The pictures show the props, whose outlines would hide all the rest. A camera would tint it.
        layer["visible"] = (!matches!(name, "props" | "cameras")).into();
        layers.push(layer);
    };
    for (id, (name, picture)) in PICTURES.iter().zip(&pictures).enumerate() {
        let file = format!("{name}.png");
        folder.write(&file, |out| png::write(out, picture))?;
        let (width, height) = picture.dimensions();
        images.push(json!({"id": id, "image": file, "imagewidth": width, "imageheight": height}));
        let object = json!({
            "name": "", "type": "", "gid": id + 1, "x": 0, "y": size.y, "width": size.x,
            "height": size.y, "rotation": 0, "visible": true,
        });
        add_layer(name, vec![object]);
    }
    for Group { name, component, records } in records::groups(scene, document) {
        add_layer(name, records.iter().map(|record| map.object(record, component)).collect());
    }

    let mut properties = map.properties(&records::stage(&scene.stage));
    properties.extend(map.properties(&vec![("origin", Field::Place(Vec2::ZERO))]));
    let tileset = json!({
        "firstgid": 1, "name": "pictures", "columns": 0, "margin": 0, "spacing": 0,
        "tilewidth": pictures[0].width(), "tileheight": pictures[0].height(),
        "tilecount": images.len(), "tiles": images,
    });
    let file = json!({
        "type": "map", "version": "1.8", "orientation": "orthogonal", "renderorder": "right-down",
        "width": tiles.x as u32, "height": tiles.y as u32, "tilewidth": TILE as u32,
        "tileheight": TILE as u32, "infinite": false, "nextlayerid": layers.len() + 1,
        "nextobjectid": last_id + 1, "properties": properties, "tilesets": [tileset], "layers": layers,
    });
    folder.write(MAP, |out| Ok(serde_json::to_writer(out, &file)?))
}

/// The colour of a layer's outlines in the editor.
fn layer_color(name: &str) -> &'static str {
    match name {
        "waters" => "#00a0ff",
        "bodies" => "#ff7a30",
        "goals" | "route" | "lights" => "#ffd200",
        _ => "#a0a0a4",
    }
}

struct Map {
    /// The part of the scene that it covers.
    extent: Bounds,
}

impl Map {
    fn place(&self, at: Vec2) -> Vec2 {
        Vec2::new(at.x - self.extent.min.x, self.extent.max.y - at.y)
    }

    /// What never changes, for a game to draw its own water and bodies over; and the first frame.
    fn pictures(&self, scene: &Scene) -> [Picture; 2] {
        let pixel = (self.extent.size().max_element() / MAX_PICTURE_PX).max(1.0);
        let size_px = (self.extent.size() / pixel).round().to_array().map(|it| (it as u32).max(1));
        let camera = Camera { centre: self.extent.centre(), pixel, size_px };
        let simulation = Simulation::new(scene.clone());
        [Artist::new(&simulation).only_scenery(scene), Artist::new(&simulation)].map(|artist| {
            let mut drawing = Drawing::default();
            artist.draw(&simulation, camera, Effects::default(), &mut drawing);
            rasterize(&drawing)
        })
    }

    /// An upright box is a rectangle, and any other outline a polygon.
    fn object(&self, Record { name, shape, fields, extras }: &Record, component: &str) -> Value {
        let mut properties = self.properties(fields);
        for extra in extras {
            let named = |field: &text::Field| {
                written(&format!("{}.{}", extra.name, field.name), &field.value)
            };
            properties.extend(extra.fields.iter().map(named));
        }
        let mut object = json!({
            "name": name, "type": component, "width": 0, "height": 0, "rotation": 0, "visible": true,
            "properties": properties,
        });
        let corner = match shape {
            Shape::Point(at) => {
                object["point"] = true.into();
                self.place(*at)
            }
            Shape::Outline(outline) => {
                let corners = outline.corners().iter().map(|&corner| self.place(corner));
                let Bounds { min, max } = Bounds::around(corners.clone());
                let is_on_box = |at: Vec2| (at.cmpeq(min) | at.cmpeq(max)).all();
                if corners.len() == 4 && corners.clone().all(is_on_box) {
                    object["width"] = widen(max.x - min.x).into();
                    object["height"] = widen(max.y - min.y).into();
                } else {
                    let point =
                        |at: Vec2| json!({"x": widen(at.x - min.x), "y": widen(at.y - min.y)});
                    object["polygon"] = corners.map(point).collect();
                }
                min
            }
        };
        (object["x"], object["y"]) = (widen(corner.x).into(), widen(corner.y).into());
        object
    }

    /// Tiled has no vectors, so each is two numbers.
    fn properties(&self, fields: &Fields) -> Vec<Value> {
        let mut properties = Vec::new();
        for (name, field) in fields {
            let pair = |at: Vec2| {
                let part =
                    |(axis, number)| property(&format!("{name}_{axis}"), "float", widen(number));
                [("x", at.x), ("y", at.y)].map(part).to_vec()
            };
            properties.extend(match *field {
                Field::Number(number) => vec![property(name, "float", widen(number))],
                Field::Whole(number) => vec![property(name, "int", number)],
                Field::Flag(flag) => vec![property(name, "bool", flag)],
                Field::Word(word) => vec![property(name, "string", word)],
                Field::Words(words) => vec![property(name, "string", words.join(","))],
                Field::Vector(vector) => pair(vector.with_y(0.0 - vector.y)),
                Field::Place(at) => pair(self.place(at)),
                Field::Color(color) => {
                    let [red, green, blue] = color.to_array().map(|it| (it * 255.0).round() as u8);
                    vec![property(name, "color", format!("#ff{red:02x}{green:02x}{blue:02x}"))]
                }
            });
        }
        properties
    }
}

/// A value of the scene text. A tuple or a list stays text.
fn written(name: &str, value: &text::Value) -> Value {
    match value {
        text::Value::Number(number) => property(name, "float", number),
        text::Value::Flag(flag) => property(name, "bool", flag),
        text::Value::Text(text) => property(name, "string", text),
        other => property(name, "string", other.to_string()),
    }
}
