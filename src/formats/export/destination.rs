//! The folder that an export goes into, and what an earlier one left there.

use std::{
    io::Write,
    path::{Path, PathBuf},
};

use super::Exported;
use crate::formats::{
    FileError,
    output::{OutputFolder, Overwrite},
    text::read_text,
};

/// Room for the names of a million rooms.
const LIST_LIMIT_MIB: u64 = 256;

pub struct Destination {
    pub out: OutputFolder,
    path: PathBuf,
    /// Appears last.
    main_file: &'static str,
    list: Option<&'static str>,
    force: bool,
}

impl Destination {
    /// Fails now, before the work, if the main file is in the way.
    ///
    /// A format whose files vary with what is exported names a `list` in which to record them.
    /// Otherwise the rooms or tiles of a larger export would pass for part of a later one.
    pub fn claim(
        path: &Path,
        force: bool,
        main_file: &'static str,
        list: Option<&'static str>,
    ) -> Result<Self, FileError> {
        let only_the_list = Overwrite::Only(Vec::from_iter(list.map(PathBuf::from)));
        let out =
            OutputFolder::create(path, if force { Overwrite::Anything } else { only_the_list })?;
        out.check(main_file)?;
        Ok(Self { out, path: path.to_owned(), main_file, list, force })
    }

    pub fn finish(mut self, notes: Vec<String>) -> Result<Exported, FileError> {
        if let Some(list) = self.list {
            let (names, earlier) = (self.out.names(), self.path.join(list));
            if self.force && earlier.is_file() {
                for name in read_text(&earlier, LIST_LIMIT_MIB)?.lines() {
                    self.out.remove(name);
                }
            }
            self.out.write(list, |file| {
                names.iter().try_for_each(|name| writeln!(file, "{}", name.display()))
            })?;
        }
        self.out.commit(self.main_file)?;
        Ok(Exported { open: self.path.join(self.main_file), notes })
    }
}
