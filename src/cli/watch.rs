//! Notices when files are saved, by polling them.
//!
//! An editor may write a file in several steps, or write another and rename it. So a file counts as
//! saved once it has changed and then stood still.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    thread::sleep,
    time::{Duration, SystemTime},
};

const POLL: Duration = Duration::from_millis(10);
/// A file that is empty, missing or unreadable is given this many polls to become whole.
const GRACE_POLLS: usize = 30;

/// What tells one version of a file from the next. The time of creation shows a rename.
#[derive(PartialEq)]
struct Stamp {
    bytes: u64,
    times: [Option<SystemTime>; 2],
}

impl Stamp {
    /// None if the file is missing or empty.
    fn of(path: &Path) -> Option<Self> {
        let about = fs::metadata(path).ok().filter(|about| about.len() > 0)?;
        Some(Self { bytes: about.len(), times: [about.modified().ok(), about.created().ok()] })
    }
}

/// Files, each as it was when it was last read.
#[derive(Default)]
pub struct Watched(BTreeMap<PathBuf, Option<Stamp>>);

impl Watched {
    /// Watches a file too. Call it before reading the file, so that no save is missed.
    pub fn add(&mut self, path: &Path) {
        self.0.entry(path.to_owned()).or_insert_with(|| Stamp::of(path));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn have_changed(&self) -> bool {
        self.0.iter().any(|(path, stamp)| Stamp::of(path) != *stamp)
    }

    /// Waits a moment for a save that may be under way. Returns whether one was.
    pub fn change_soon(&self) -> bool {
        (0..GRACE_POLLS).any(|_| {
            sleep(POLL);
            self.have_changed()
        })
    }

    /// Waits until a file has been saved.
    pub fn wait(&mut self) {
        while !self.have_changed() {
            sleep(POLL);
        }
        loop {
            let had: Vec<_> = self.0.values().map(Option::is_some).collect();
            self.0.iter_mut().for_each(|(path, stamp)| *stamp = Stamp::of(path));
            let is_lost = self.0.values().zip(had).any(|(stamp, had)| had && stamp.is_none());
            sleep(POLL);
            if !(self.have_changed() || is_lost && self.change_soon()) {
                return;
            }
        }
    }
}
