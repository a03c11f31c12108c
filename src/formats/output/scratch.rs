//! The hidden folders in which output is written, and the lock on the folder that it goes into.
//!
//! This module owns the list of scratch folders, so that an interrupt can remove them.

use std::{
    env,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError, RwLock, RwLockWriteGuard},
};

use tempfile::TempDir;

use super::manifest::Checksum;

static SCRATCH_FOLDERS: RwLock<Vec<PathBuf>> = RwLock::new(Vec::new());

fn scratch_folders() -> RwLockWriteGuard<'static, Vec<PathBuf>> {
    SCRATCH_FOLDERS.write().unwrap_or_else(PoisonError::into_inner)
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// An interrupt waits until the result is dropped. Threads do not wait for each other here.
pub fn defer_interrupts() -> impl Sized {
    SCRATCH_FOLDERS.read().unwrap_or_else(PoisonError::into_inner)
}

/// Removes all unfinished output, then ends the process. For an interrupt handler.
pub fn abandon_and_exit(status: i32) -> ! {
    let folders = scratch_folders();
    for folder in folders.iter() {
        let _ = fs::remove_dir_all(folder);
    }
    std::process::exit(status)
}

/// A hidden folder that is removed when it is dropped, and on an interrupt.
#[derive(Debug)]
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new_in(parent: &Path) -> io::Result<Self> {
        let mut folders = scratch_folders();
        let folder = TempDir::with_prefix_in(".thalweg-", parent)?;
        folders.push(folder.path().to_owned());
        Ok(Self(folder))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        scratch_folders().retain(|folder| folder != self.path());
    }
}

/// The sole right to change a folder, among all threads and processes of thalweg. The system
/// releases it if its holder is killed.
///
/// The holder must not wait for `rayon`, which could hand it a job that needs the same lock.
#[derive(Debug)]
pub struct FolderLock {
    _handle: Option<File>,
}

impl FolderLock {
    /// Waits for the lock. On a file system that has no locks, the work goes ahead without one.
    pub fn wait_for(folder: &Path) -> Self {
        Self { _handle: handle(folder).ok().filter(|handle| handle.lock().is_ok()) }
    }
}

/// Unix can lock the folder itself. Elsewhere a temporary file stands for it.
fn handle(folder: &Path) -> io::Result<File> {
    if cfg!(unix) {
        return File::open(folder);
    }
    let name = Checksum::of(fs::canonicalize(folder)?.as_os_str().as_encoded_bytes())?;
    let path = env::temp_dir().join(format!("thalweg-{name}.lock"));
    File::options().create(true).write(true).truncate(false).open(path)
}
