//! A set of files on their way into a folder.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
    sync::Mutex,
};

use super::{
    Listing, Overwrite, create_parent, in_parent, is_taken,
    journal::{self, Checkpoint, Commit, Old, Step},
    manifest::{self, Checksum, Manifest},
    rule::{Changes, Rule},
    scratch::{FolderLock, Scratch, defer_interrupts, lock},
    stays_inside,
};
use crate::formats::{FileError, InFile};

/// A set of files on their way into a folder. Dropped without a commit, it leaves no trace.
#[derive(Debug)]
pub struct OutputFolder {
    rule: Rule,
    scratch: Scratch,
    written: Mutex<Manifest>,
    /// The written files that are not staged, because the folder is expected to have them already.
    held: Mutex<BTreeMap<PathBuf, Vec<u8>>>,
}

impl OutputFolder {
    /// Starts writing files that each stand alone. The folder need not exist yet.
    pub fn create(destination: &Path, overwrite: Overwrite) -> Result<Self, FileError> {
        let absolute = std::path::absolute(destination).in_file(destination)?;
        let existing = absolute.ancestors().find(|path| path.exists()).unwrap_or(&absolute);
        if !existing.is_dir() {
            return Err(FileError::new(existing, "is a file, where a folder is needed"));
        }
        let rule = Rule {
            folder: destination.to_owned(),
            overwrite,
            listing: None,
            earlier: Manifest::new(),
            protected: Vec::new(),
            outdated: Default::default(),
            untouched: Vec::new(),
            superseded: Manifest::new(),
            disowned: Vec::new(),
        };
        let scratch = Scratch::new_in(existing).in_file(destination)?;
        Ok(Self { rule, scratch, written: Mutex::default(), held: Mutex::default() })
    }

    /// Starts writing files that belong together: they get a manifest, and appear all or none.
    pub fn listed(
        destination: &Path,
        overwrite: Overwrite,
        listing: Listing,
    ) -> Result<Self, FileError> {
        journal::recover(destination)?;
        let mut folder = Self::create(destination, overwrite)?;
        folder.rule.listing = Some(listing);
        folder.rule.read_manifest();
        Ok(folder)
    }

    /// The folder that the files go into.
    pub fn destination(&self) -> &Path {
        &self.rule.folder
    }

    /// The names in the manifest of the earlier result here.
    pub fn earlier_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.rule.earlier.keys()
    }

    /// Fails if the file of this name would stop the commit. Call it before long work.
    pub fn check(&self, name: impl AsRef<Path>) -> Result<(), FileError> {
        self.rule.check(name.as_ref())
    }

    /// Writes one file, whose name may have folders in it. Threads may write at the same time.
    pub fn write(
        &self,
        name: impl AsRef<Path>,
        write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
    ) -> Result<(), FileError> {
        let name = name.as_ref();
        let checksum = self.stage(name, write)?;
        lock(&self.written).insert(name.to_owned(), checksum);
        Ok(())
    }

    /// Writes one of many small files, with as few system calls as it can. If the folder already
    /// has these bytes under this name, that file is only read, and keeps its date.
    pub fn write_bytes(&self, name: impl Into<PathBuf>, bytes: Vec<u8>) -> Result<(), FileError> {
        let (name, checksum) = (name.into(), Checksum::of_bytes(&bytes));
        if self.rule.earlier.get(&name) == Some(&checksum) {
            lock(&self.held).insert(name.clone(), bytes);
        } else {
            self.stage_bytes(&name, &bytes)?;
        }
        lock(&self.written).insert(name, checksum);
        Ok(())
    }

    fn stage_bytes(&self, name: &Path, bytes: &[u8]) -> Result<(), FileError> {
        let staged = self.create_staged(name).and_then(|(mut file, _)| file.write_all(bytes));
        staged.in_file(&self.destination().join(name))
    }

    fn create_staged(&self, name: &Path) -> io::Result<(File, PathBuf)> {
        if !stays_inside(name) {
            return Err(io::Error::other("would lie outside the output folder"));
        }
        let path = self.scratch.path().join(journal::NEW).join(name);
        let _no_interrupt = defer_interrupts();
        Ok((in_parent(&path, || File::create(&path))?, path))
    }

    fn stage(
        &self,
        name: &Path,
        write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
    ) -> Result<Checksum, FileError> {
        let staged = || {
            let (file, path) = self.create_staged(name)?;
            let mut file = BufWriter::new(file);
            write(&mut file)?;
            file.flush()?;
            Checksum::of_file(&path)
        };
        staged().in_file(&self.destination().join(name))
    }

    /// Never drops the bytes of this file or subfolder, even if thalweg wrote them.
    pub fn protect(&mut self, name: impl Into<PathBuf>) {
        self.rule.protected.push(name.into());
    }

    /// Leaves the file of this name as it is. The manifest still lists the one that was written.
    pub fn leave_untouched(&mut self, name: impl Into<PathBuf>) {
        self.rule.untouched.push(name.into());
    }

    /// Lets the new file of this name replace the one that is there now, whoever wrote that. Call it
    /// before reading the old file, and only if the new one carries all of its content on.
    pub fn supersede(&mut self, name: &str) {
        let checksum = Checksum::of_file(&self.destination().join(name));
        self.rule.superseded.extend(checksum.ok().map(|checksum| (name.into(), checksum)));
    }

    /// Takes back [`Self::supersede`], once it turns out that some of the content would be lost.
    pub fn keep_superseded(&mut self, name: &str) {
        self.rule.superseded.remove(Path::new(name));
    }

    /// Leaves a written file out of the manifest, so that later runs treat it as the user's.
    pub fn disown(&mut self, name: &str) {
        self.rule.disowned.push(name.into());
    }

    /// Frees this name unless it is written again. A file that may be the user's is kept beside it.
    pub fn remove(&mut self, name: impl Into<PathBuf>) {
        self.rule.outdated.insert(name.into());
    }

    /// Moves the files into place, the one named `last` after the others, and logs the notes.
    pub fn commit(self, last: impl AsRef<Path>) -> Result<(), FileError> {
        self.commit_with_notes(last)?.iter().for_each(|note| log::warn!("{note}"));
        Ok(())
    }

    /// The same, but it returns the notes about the files that were kept.
    pub fn commit_with_notes(self, last: impl AsRef<Path>) -> Result<Vec<String>, FileError> {
        self.commit_in_steps(last.as_ref(), &mut || Ok(()))
    }

    pub(super) fn commit_in_steps(
        mut self,
        last: &Path,
        checkpoint: Checkpoint,
    ) -> Result<Vec<String>, FileError> {
        let (folder, written) =
            (self.rule.folder.clone(), std::mem::take(&mut *lock(&self.written)));
        let held = std::mem::take(&mut *lock(&self.held));
        if held.is_empty() && !is_taken(&folder) && self.move_whole(&written, checkpoint)? {
            return Ok(Vec::new());
        }
        fs::create_dir_all(&folder).in_file(&folder)?;
        let folder_lock = FolderLock::wait_for(&folder);
        journal::recover_locked(&folder, &folder_lock)?;
        self.rule.read_manifest();
        let mut written = Vec::from_iter(written);
        written.sort_by_key(|(name, _)| name == last);
        let Changes { mut steps, manifest, notes } =
            self.rule.decide(&written, &|name| held.contains_key(name))?;
        for (name, bytes) in steps.iter().filter_map(|step| held.get_key_value(&step.name)) {
            self.stage_bytes(name, bytes)?;
        }
        steps.extend(self.stage_manifest(&manifest)?);

        let _no_interrupt = defer_interrupts();
        let commit = Commit { folder: &folder, scratch: self.scratch.path(), steps: &steps };
        match self.rule.listing {
            Some(_) => commit.run_with_journal(checkpoint)?,
            None => commit.run(checkpoint)?,
        }
        Ok(notes)
    }

    /// Makes a new folder with one rename. It returns false if another run has made it first.
    fn move_whole(&self, written: &Manifest, checkpoint: Checkpoint) -> Result<bool, FileError> {
        self.stage_manifest(written)?;
        let (folder, _no_interrupt) = (self.destination(), defer_interrupts());
        checkpoint().and_then(|()| create_parent(folder)).in_file(folder)?;
        Ok(fs::rename(self.scratch.path().join(journal::NEW), folder).is_ok())
    }

    /// Writes the manifest, if there is to be one, and returns the steps that put it in place.
    fn stage_manifest(&self, listed: &Manifest) -> Result<Vec<Step>, FileError> {
        let Some(Listing { kind, .. }) = self.rule.listing else { return Ok(Vec::new()) };
        let mut listed = listed.iter().filter(|(name, _)| !self.rule.disowned.contains(name));
        let checksum =
            self.stage(&manifest::file_name(kind), |out| manifest::write(out, &mut listed))?;
        let step = |(name, new): (PathBuf, _)| {
            let path = self.destination().join(&name);
            let old = if path.is_file() { Old::Dropped } else { Old::Absent };
            Step { name, old, new }
        };
        let files =
            [(manifest::released_name(kind), None), (manifest::file_name(kind), Some(checksum))];
        Ok(files.map(step).into())
    }
}
