//! The formats for an area.

use std::path::Path;

use super::{ExportError, Exported, HexagonSettings};
use crate::{
    area::Area,
    formats::{
        FileError, area_tiled,
        mud::{
            diku::{self, Dialect},
            evennia, hexagon, mudlet,
        },
        output::{Listing, OutputFolder, Overwrite},
        tiled,
    },
};

/// The programs that an area can be written for.
#[derive(Clone, Debug)]
pub enum AreaFormat {
    /// LPC rooms, with an importer.
    Hexagon(HexagonSettings),
    /// A Python package, with swimming and currents.
    Evennia,
    /// A map for the Mudlet client.
    Mudlet,
    /// A map for the Tiled editor, with a tile for each location.
    Tiled,
    /// A tbaMUD zone.
    Tbamud {
        /// The first room number. Unset, one that the stock world leaves free.
        first_vnum: Option<usize>,
        /// Whether the MUD has `diagonal_dirs` on.
        diagonals: bool,
    },
    /// A ROM 2.4 area file.
    Rom {
        /// The first room number. Unset, one that the stock world leaves free.
        first_vnum: Option<usize>,
    },
}

impl AreaFormat {
    pub(crate) fn claim(&self, folder: &Path, force: bool) -> Result<OutputFolder, FileError> {
        let listing = match self {
            Self::Hexagon(_) => Listing::single("hexagon"),
            Self::Tiled => Listing::single("tiled"),
            _ => Listing { is_shared: true, ..Listing::single("mud") },
        };
        OutputFolder::listed(folder, Overwrite::forced(force), listing)
    }

    /// The area's laws must hold.
    pub(crate) fn write(&self, area: &Area, out: OutputFolder) -> Result<Exported, ExportError> {
        let instructions = match *self {
            Self::Hexagon(ref settings) => hexagon::write(area, settings, &out),
            Self::Tiled => {
                area_tiled::write(area, &out)?;
                return Exported::commit(out, tiled::MAP, Vec::new());
            }
            Self::Evennia => evennia::write(area, &out),
            Self::Mudlet => mudlet::write(area, &out),
            Self::Tbamud { first_vnum, diagonals } => {
                diku::write(area, Dialect::Tba { diagonals }, first_vnum, &out)
            }
            Self::Rom { first_vnum } => diku::write(area, Dialect::Rom, first_vnum, &out),
        }?;
        instructions.write(&out)?;
        Exported::commit(out, &instructions.file, instructions.notes)
    }
}
