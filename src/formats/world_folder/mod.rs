//! The world folder: config, report, pictures, vectors and layers.
//!
//! The layers are the source of truth. Reading derives lakes and rivers from them again, and puts
//! the stored names back on those.

mod names;
mod read;
mod source;
mod write;

pub(crate) use read::read_size;
pub use read::{Layers, read, read_layers};
pub use source::{Provenance, load_source};
pub use write::{Extent, WorldWriter, write};

/// The file whose presence makes a folder a finished world.
pub(crate) const REPORT: &str = "report.json";
const CONFIG: &str = "world.toml";
const NAMES: &str = "names.json";

fn layer(name: &str) -> String {
    format!("layers/{name}.tif")
}
