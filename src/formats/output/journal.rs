//! Moving files into place so that a folder holds the old result or the new one, never a mixture.
//!
//! No portable call renames several files at once. So the steps are first written to a journal in
//! the folder, and each step keeps the file that it replaces. Removing the journal is the one act
//! that makes the new result count. Until then a failure takes the steps back, and after a kill the
//! next command that opens the folder does.

use std::{
    fs::{self, File},
    io::{self, BufReader, BufWriter, Write},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::{
    create_parent, in_parent, is_taken, link_in,
    manifest::{self, Checksum},
    scratch::FolderLock,
    stays_inside, subfolders,
};
use crate::formats::{FileError, InFile};

/// The name that a scratch folder takes while its files move into place.
const JOURNAL: &str = ".thalweg-journal";
/// Within a scratch folder: the steps, the files that go into place, and those that they replace.
const STEPS: &str = "steps.json";
pub const NEW: &str = "new";
const OLD: &str = "old";

/// What happens to the file that a step finds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Old {
    Absent,
    /// It is thalweg's own, and goes once the commit is complete.
    Dropped,
    /// It stays, as `NAME.edited-N` with this number.
    Kept(u32),
}

/// The change to one name in the folder.
#[derive(Debug, Serialize, Deserialize)]
pub struct Step {
    pub name: PathBuf,
    pub old: Old,
    /// The checksum of the file that takes the name, if one does.
    pub new: Option<Checksum>,
}

/// `NAME.edited-N`.
pub fn edited_name(path: &Path, number: u32) -> PathBuf {
    path.with_added_extension(format!("edited-{number}"))
}

/// The least `N` for which there is no `NAME.edited-N`.
pub fn free_number(path: &Path) -> u32 {
    (1..).find(|&number| !is_taken(&edited_name(path, number))).expect("some number is free")
}

/// Called before each change to the disk. Tests use it to stop a commit there.
pub type Checkpoint<'a> = &'a mut dyn FnMut() -> io::Result<()>;

/// The steps that move the files of a scratch folder into a folder, whose lock the caller holds.
pub struct Commit<'a> {
    pub folder: &'a Path,
    pub scratch: &'a Path,
    pub steps: &'a [Step],
}

impl Commit<'_> {
    /// Takes the steps for files that each stand alone, so that a kill may stop between them.
    pub fn run(&self, checkpoint: Checkpoint) -> Result<(), FileError> {
        self.apply(checkpoint).inspect_err(|_| _ = self.undo(|_| true, checkpoint))
    }

    /// Takes the steps for files that belong together.
    pub fn run_with_journal(&self, checkpoint: Checkpoint) -> Result<(), FileError> {
        let journal = self.folder.join(JOURNAL);
        let mut begin = || {
            let mut file = BufWriter::new(File::create(self.scratch.join(STEPS))?);
            serde_json::to_writer(&mut file, self.steps)?;
            file.flush()?;
            drop(file);
            checkpoint()?;
            fs::rename(self.scratch, &journal)
        };
        begin().in_file(self.folder)?;
        let commit = Commit { scratch: &journal, ..*self };
        let done = commit.apply(checkpoint).and_then(|()| close(&journal, checkpoint));
        if done.is_err() {
            // If this fails too, the journal stays for the next command.
            let _ = commit.undo(|_| true, checkpoint).and_then(|()| close(&journal, checkpoint));
        }
        done
    }

    fn apply(&self, checkpoint: Checkpoint) -> Result<(), FileError> {
        fs::create_dir_all(self.scratch.join(OLD)).in_file(self.folder)?;
        self.steps.iter().enumerate().try_for_each(|(index, step)| {
            self.apply_step(index, step, checkpoint).in_file(&self.folder.join(&step.name))
        })?;
        let removed = self.steps.iter().filter(|step| step.new.is_none());
        removed.for_each(|step| self.remove_empty_folders(step));
        Ok(())
    }

    fn apply_step(&self, index: usize, step: &Step, checkpoint: Checkpoint) -> io::Result<()> {
        let (path, staged) = (self.folder.join(&step.name), self.staged(step));
        if let Some(backup) = self.backup(index, step) {
            checkpoint()?;
            let old = fs::symlink_metadata(&path)?;
            if step.new.is_some() && old.is_file() {
                fs::set_permissions(&staged, old.permissions())?;
                // With a second name for the old file, the first is never without one.
                fs::hard_link(&path, &backup).or_else(|_| copy_new(&path, &backup))?;
            } else {
                fs::rename(&path, &backup)?;
            }
        }
        if step.new.is_some() {
            checkpoint()?;
            in_parent(&path, || fs::rename(&staged, &path))?;
        }
        Ok(())
    }

    /// Takes back whatever was done of the chosen steps. It can itself be stopped and run again.
    fn undo(
        &self,
        is_chosen: impl Fn(&Step) -> bool,
        checkpoint: Checkpoint,
    ) -> Result<(), FileError> {
        let mut steps = self.steps.iter().enumerate().rev().filter(|(_, step)| is_chosen(step));
        steps.try_for_each(|(index, step)| {
            self.undo_step(index, step, checkpoint).in_file(&self.folder.join(&step.name))
        })
    }

    fn undo_step(&self, index: usize, step: &Step, checkpoint: Checkpoint) -> io::Result<()> {
        let (path, staged) = (self.folder.join(&step.name), self.staged(step));
        let checksum = |path: &Path| path.is_file().then(|| Checksum::of_file(path).ok()).flatten();
        let is_same = |copy: &Path| checksum(copy).is_some_and(|it| Some(it) == checksum(&path));
        let backup = self.backup(index, step);
        if step.new.is_some() && !is_taken(&staged) {
            if checksum(&path) == step.new {
                checkpoint()?;
                fs::rename(&path, &staged)?;
            } else if is_taken(&path) && backup.as_deref().is_some_and(is_taken) {
                // The user has changed the new file since the kill. It is kept beside the old one.
                checkpoint()?;
                fs::rename(&path, edited_name(&path, free_number(&path)))?;
            }
        }
        match backup {
            None if is_taken(&staged) => self.remove_empty_folders(step),
            Some(backup) if is_taken(&backup) && !is_taken(&path) => {
                checkpoint()?;
                create_parent(&path)?;
                fs::rename(backup, path)?;
            }
            Some(copy) if step.old != Old::Dropped && is_taken(&staged) && is_same(&copy) => {
                checkpoint()?;
                fs::remove_file(copy)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn staged(&self, step: &Step) -> PathBuf {
        self.scratch.join(NEW).join(&step.name)
    }

    fn backup(&self, index: usize, step: &Step) -> Option<PathBuf> {
        match step.old {
            Old::Absent => None,
            Old::Dropped => Some(self.scratch.join(OLD).join(index.to_string())),
            Old::Kept(number) => Some(edited_name(&self.folder.join(&step.name), number)),
        }
    }

    fn remove_empty_folders(&self, step: &Step) {
        // This fails, as it should, on a folder that holds something.
        let _ = subfolders(&step.name).try_for_each(|it| fs::remove_dir(self.folder.join(it)));
    }
}

/// For file systems that have no hard links.
fn copy_new(from: &Path, to: &Path) -> io::Result<()> {
    io::copy(&mut File::open(from)?, &mut File::create_new(to)?).map(drop)
}

fn close(journal: &Path, checkpoint: Checkpoint) -> Result<(), FileError> {
    checkpoint().and_then(|()| fs::remove_file(journal.join(STEPS))).in_file(journal)?;
    // What is left no longer counts, and the next command removes it if this does not.
    let _ = checkpoint().and_then(|()| fs::remove_dir_all(journal));
    Ok(())
}

/// Waits for a commit that is under way in a folder, or takes back one that was killed.
pub fn recover(folder: &Path) -> Result<(), FileError> {
    if !is_taken(&folder.join(JOURNAL)) {
        return Ok(());
    }
    recover_locked(folder, &FolderLock::wait_for(folder))
}

pub fn recover_locked(folder: &Path, _lock: &FolderLock) -> Result<(), FileError> {
    let journal = folder.join(JOURNAL);
    let path = journal.join(STEPS);
    if !path.is_file() {
        let _ = fs::remove_dir_all(journal);
        return Ok(());
    }
    let file = BufReader::new(File::open(&path).in_file(&path)?);
    let steps: Vec<Step> = serde_json::from_reader(file).in_file(&path)?;
    // The folder may come from anyone, so its journal may move nothing outside it.
    let is_inside = |step: &Step| {
        let within = |subfolder| Path::new(JOURNAL).join(subfolder).join(&step.name);
        let names = [step.name.clone(), within(NEW), within(OLD)];
        stays_inside(&step.name) && names.iter().all(|name| link_in(folder, name).is_none())
    };
    let commit = Commit { folder, scratch: &journal, steps: &steps };
    let undone =
        commit.undo(is_inside, &mut || Ok(())).and_then(|()| close(&journal, &mut || Ok(())));
    undone.map_err(|error| {
        let cause = "was left half written by a run that was stopped, and cannot be put back";
        FileError::new(folder, format!("{cause}: {error}"))
    })?;
    log::warn!(
        "A run was stopped while it wrote {}, which is now as it was before.",
        folder.display()
    );
    Ok(())
}

/// Reads a result that has several files, and reads it again if a commit replaced it meanwhile.
pub fn read_between_commits<T, E: From<FileError>>(
    folder: &Path,
    kind: &str,
    read: impl Fn() -> Result<T, E>,
) -> Result<T, E> {
    // The manifest is the last file to move, so it changes only once all the others have.
    let version = || recover(folder).map(|()| manifest::read(folder, kind));
    loop {
        let (before, result) = (version()?, read());
        if version()? == before {
            return result;
        }
    }
}
