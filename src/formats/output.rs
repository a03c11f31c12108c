//! Safe output: a file or a folder appears whole, or not at all.
//!
//! Everything is first written to a hidden scratch folder beside its destination, then renamed.
//! This module owns the list of those folders, so that an interrupt can remove them.

use std::{
    collections::BTreeSet,
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::{Component, Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

use tempfile::TempDir;

pub use super::content::Content;
use super::{FileError, InFile};

/// Also held while files move into place, so that an interrupt waits for the move to end.
static SCRATCH_FOLDERS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes all unfinished output, then ends the process. For an interrupt handler.
pub fn abandon_and_exit(status: i32) -> ! {
    let folders = lock(&SCRATCH_FOLDERS);
    for folder in folders.iter() {
        let _ = fs::remove_dir_all(folder);
    }
    std::process::exit(status)
}

/// Writes one file that the user named, replacing one that `content` may replace.
pub fn write_file(
    path: &Path,
    content: Content,
    write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
) -> Result<(), FileError> {
    content.may_go_to(path)?;
    // Renaming would replace a device such as /dev/stdout instead of writing to it.
    if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
        let mut device = BufWriter::new(File::create(path).in_file(path)?);
        return match write(&mut device).and_then(|()| device.flush()) {
            // Its reader has had enough, as `head` does.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            written => written.in_file(path),
        };
    }
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path)).in_file(path)?;
    let (Some(parent), Some(name)) = (target.parent(), target.file_name()) else {
        return Err(FileError::new(path, "is not a file name"));
    };
    let folder = OutputFolder::create(parent, Overwrite::Anything)?;
    folder.write(name, write)?;
    folder.commit(name)
}

/// Which existing files an [`OutputFolder`] may replace.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Overwrite {
    /// None.
    Nothing,
    /// Those with these names, relative to the folder.
    Only(Vec<PathBuf>),
    /// Any.
    Anything,
}

impl Overwrite {
    /// Anything if `force` is set, and otherwise nothing.
    pub fn forced(force: bool) -> Self {
        if force { Self::Anything } else { Self::Nothing }
    }

    fn allows(&self, name: &Path) -> bool {
        match self {
            Self::Nothing => false,
            Self::Only(names) => names.iter().any(|allowed| allowed == name),
            Self::Anything => true,
        }
    }
}

/// A set of files on their way into a folder. Dropped without a commit, it leaves no trace.
#[derive(Debug)]
pub struct OutputFolder {
    destination: PathBuf,
    overwrite: Overwrite,
    scratch: TempDir,
    written: Mutex<BTreeSet<PathBuf>>,
    outdated: Vec<PathBuf>,
}

impl OutputFolder {
    /// Starts writing to `destination`, which need not exist yet.
    pub fn create(destination: &Path, overwrite: Overwrite) -> Result<Self, FileError> {
        let absolute = std::path::absolute(destination).in_file(destination)?;
        let existing = absolute.ancestors().find(|path| path.exists()).unwrap_or(&absolute);
        if !existing.is_dir() {
            return Err(FileError::new(existing, "is a file, where a folder is needed"));
        }
        let mut folders = lock(&SCRATCH_FOLDERS);
        let scratch = TempDir::with_prefix_in(".thalweg-", existing).in_file(destination)?;
        folders.push(scratch.path().to_owned());
        Ok(Self {
            destination: destination.to_owned(),
            overwrite,
            scratch,
            written: Mutex::default(),
            outdated: Vec::new(),
        })
    }

    /// Fails if a file of this name may not be written. Call it before long work, to fail early.
    pub fn check(&self, name: impl AsRef<Path>) -> Result<(), FileError> {
        let name = name.as_ref();
        let path = self.destination.join(name);
        if !stays_inside(name) {
            return Err(FileError::new(&path, "would lie outside the output folder"));
        }
        match fs::symlink_metadata(&path) {
            Ok(found) if found.is_dir() => {
                Err(FileError::new(&path, "is a folder, where a file goes"))
            }
            Ok(_) if !self.overwrite.allows(name) => Err(FileError::new(
                &path,
                "would be overwritten: move it, choose another folder, or give --force",
            )),
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                Err(FileError::new(&path, error))
            }
            _ => Ok(()),
        }
    }

    /// Writes one file, whose name may have folders in it. Threads may write at the same time.
    pub fn write(
        &self,
        name: impl AsRef<Path>,
        write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
    ) -> Result<(), FileError> {
        let name = name.as_ref();
        self.check(name)?;
        let staged = || {
            let path = self.scratch.path().join(name);
            let mut file = {
                let _no_interrupt = lock(&SCRATCH_FOLDERS);
                create_parent(&path)?;
                BufWriter::new(File::create(&path)?)
            };
            write(&mut file)?;
            file.flush()
        };
        staged().in_file(&self.destination.join(name))?;
        lock(&self.written).insert(name.to_owned());
        Ok(())
    }

    /// The folder that the files go into.
    pub fn destination(&self) -> &Path {
        &self.destination
    }

    /// The files written so far, each with the place where it waits.
    pub fn staged(&self) -> Vec<(PathBuf, PathBuf)> {
        lock(&self.written)
            .iter()
            .map(|name| (name.clone(), self.scratch.path().join(name)))
            .collect()
    }

    /// Where the file of this name is that the folder already holds. The name may come from a file,
    /// so one that leads out of the folder, by a link too, has none.
    pub fn existing(&self, name: impl AsRef<Path>) -> Option<PathBuf> {
        let name = name.as_ref();
        let path = fs::canonicalize(&self.destination).ok()?.join(name);
        let is_there = stays_inside(name) && path.is_file();
        (is_there && fs::canonicalize(&path).ok()? == path).then_some(path)
    }

    /// Whether a file of this name waits for the commit.
    pub fn is_written(&self, name: impl AsRef<Path>) -> bool {
        lock(&self.written).contains(name.as_ref())
    }

    /// Marks an [existing](Self::existing) file for the commit to remove, unless it is written again.
    pub fn remove(&mut self, name: impl AsRef<Path>) {
        self.outdated.extend(self.existing(&name).filter(|_| !self.is_written(&name)));
    }

    /// Moves the files into place. `marker` is the one that makes the folder count as finished:
    /// an older one goes first and the new one comes last.
    pub fn commit(self, marker: impl AsRef<Path>) -> Result<(), FileError> {
        let marker = marker.as_ref();
        let mut names = std::mem::take(&mut *lock(&self.written));
        let last = names.take(marker);
        let _no_interrupt = lock(&SCRATCH_FOLDERS);
        for name in names.iter().chain(&last) {
            self.check(name)?;
            create_parent(&self.destination.join(name)).in_file(&self.destination)?;
        }
        let old_marker = self.destination.join(marker);
        if last.is_some() && !names.is_empty() && old_marker.exists() {
            fs::remove_file(&old_marker).in_file(&old_marker)?;
        }
        for path in self.outdated.iter().filter(|path| path.is_file()) {
            fs::remove_file(path).in_file(path)?;
        }
        for name in names.iter().chain(&last) {
            let (staged, path) = (self.scratch.path().join(name), self.destination.join(name));
            if let Ok(old) = fs::metadata(&path) {
                fs::set_permissions(&staged, old.permissions()).in_file(&path)?;
            }
            fs::rename(staged, &path).in_file(&path)?;
        }
        for folder in BTreeSet::from_iter(self.outdated.iter().filter_map(|path| path.parent())) {
            // This fails, as it should, on a folder that still holds something.
            let _ = fs::remove_dir(folder);
        }
        Ok(())
    }
}

impl Drop for OutputFolder {
    fn drop(&mut self) {
        lock(&SCRATCH_FOLDERS).retain(|folder| folder != self.scratch.path());
    }
}

fn stays_inside(name: &Path) -> bool {
    name.components().all(|part| matches!(part, Component::Normal(_)))
}

fn create_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}
