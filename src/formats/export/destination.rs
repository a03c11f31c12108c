//! The folder that an export goes into.

use std::path::Path;

use super::Exported;
use crate::formats::{
    FileError,
    output::{Listing, OutputFolder, Overwrite},
};

pub struct Destination {
    pub out: OutputFolder,
    /// Appears last.
    main_file: &'static str,
}

impl Destination {
    /// Fails now, before the work, if the main file is in the way.
    pub fn claim(
        path: &Path,
        force: bool,
        main_file: &'static str,
        listing: Listing,
    ) -> Result<Self, FileError> {
        let out = OutputFolder::listed(path, Overwrite::forced(force), listing)?;
        out.check(main_file)?;
        Ok(Self { out, main_file })
    }

    pub fn finish(self, mut notes: Vec<String>) -> Result<Exported, FileError> {
        let open = self.out.destination().join(self.main_file);
        notes.extend(self.out.commit_with_notes(self.main_file)?);
        Ok(Exported { open, notes })
    }
}
