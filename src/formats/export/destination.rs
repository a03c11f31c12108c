//! The folder that an export goes into, and what an earlier one left there.

use std::{
    fs::File,
    io::{self, Write},
    path::{Path, PathBuf},
};

use flate2::CrcWriter;

use super::Exported;
use crate::formats::{
    FileError, InFile,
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
    /// A format whose files are edited, or vary with what is exported, names a `list` in which to
    /// record them and their checksums. Otherwise edits would be lost, and the rooms or tiles of a
    /// larger export would pass for part of a later one.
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

    pub fn finish(mut self, mut notes: Vec<String>) -> Result<Exported, FileError> {
        if let Some(list) = self.list {
            // Taken first, so that copies of edited files are not listed, and never removed.
            let (earlier, staged) = (self.path.join(list), self.out.staged());
            if self.force && earlier.is_file() {
                notes.extend(self.clear(&read_text(&earlier, LIST_LIMIT_MIB)?)?);
            }
            self.out.write(list, |file| {
                staged.iter().try_for_each(|(name, path)| {
                    writeln!(file, "{} {}", checksum(path)?, name.display())
                })
            })?;
        }
        self.out.commit(self.main_file)?;
        Ok(Exported { open: self.path.join(self.main_file), notes })
    }

    /// Removes what is left of the export with this list, and says so. A file that has changed
    /// since is the user's work: it stays, or is copied aside if this export replaces it.
    fn clear(&mut self, list: &str) -> Result<Vec<String>, FileError> {
        let (mut removed, mut notes) = (0, Vec::new());
        for (listed, name) in list.lines().filter_map(|line| line.split_once(' ')) {
            let Some(path) = self.out.existing(name) else { continue };
            let is_edited = checksum(&path).in_file(&path)? != listed;
            let is_left_over = !self.out.is_written(name);
            match (is_edited, is_left_over) {
                (false, false) => {}
                (false, true) => {
                    self.out.remove(name);
                    removed += 1;
                }
                (true, true) => notes
                    .push(format!("{name} is no part of this export, but stays: it was changed.")),
                (true, false) => {
                    let copy = self.free_name(name);
                    self.out
                        .write(&copy, |file| io::copy(&mut File::open(&path)?, file).map(drop))?;
                    notes.push(format!("{name} is replaced. Your changed one is now {copy}."));
                }
            }
        }
        notes.extend(
            (removed > 0).then(|| format!("Removed {removed} of the earlier export's files.")),
        );
        Ok(notes)
    }

    fn free_name(&self, name: &str) -> String {
        let mut names = (1_u64..).map(|number| format!("{name}.edited-{number}"));
        names.find(|name| !self.path.join(name).exists()).expect("some number is free")
    }
}

fn checksum(path: &Path) -> io::Result<String> {
    let mut summed = CrcWriter::new(io::sink());
    io::copy(&mut File::open(path)?, &mut summed)?;
    Ok(format!("{:08x}", summed.crc().sum()))
}
