//! The rule for overwriting: what happens to each file that is in the way of new output.

use std::{
    collections::BTreeSet,
    fs, io,
    path::{Path, PathBuf},
    thread,
};

use super::{
    Mark, is_taken,
    journal::{Old, Step, edited_name, free_number},
    link_in,
    manifest::{self, Checksum, Manifest},
    stays_inside,
};
use crate::formats::FileError;

/// Above this many files, one note sums them up.
const MOST_NOTES: usize = 6;

/// Which files that may be the user's work are kept beside the new ones. The rest stop the run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Overwrite {
    /// None.
    Nothing,
    /// Those of the earlier result: the ones in its manifest, and the ones with these names.
    Earlier(Vec<PathBuf>),
    /// Any.
    Anything,
}

impl Overwrite {
    /// Anything if `force` is set, and otherwise nothing.
    pub fn forced(force: bool) -> Self {
        if force { Self::Anything } else { Self::Nothing }
    }
}

/// A kind of result whose files belong together, and are listed in a manifest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Listing {
    /// Names the manifest.
    pub kind: &'static str,
    /// Whether the folder holds several results of the kind. If not, what is left of an earlier one
    /// is removed, since it would pass for part of the new one.
    pub is_shared: bool,
    /// Whether a subfolder that is a link gives way to a real one. If not, files go through it.
    pub replaces_links: bool,
}

impl Listing {
    /// A result that replaces the earlier one of its kind.
    pub const fn single(kind: &'static str) -> Self {
        Self { kind, is_shared: false, replaces_links: false }
    }
}

/// What a name in the folder holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Found {
    Nothing,
    /// The very bytes that are to be written.
    Same,
    /// Bytes that thalweg wrote, or none.
    Ours,
    /// Anything else.
    Unproven,
}

/// The rule, as it applies to one folder.
#[derive(Debug)]
pub struct Rule {
    pub folder: PathBuf,
    pub overwrite: Overwrite,
    pub listing: Option<Listing>,
    /// The folder's manifest, from when it was last read.
    pub earlier: Manifest,
    /// Files and subfolders whose bytes are never dropped, even if thalweg wrote them.
    pub protected: Vec<PathBuf>,
    /// Files that may not stay under their names, unless they are written again.
    pub outdated: BTreeSet<PathBuf>,
    /// Files that stay as they are, although a new one was written.
    pub untouched: Vec<PathBuf>,
    /// Files that the run has read, and whose whole content the new ones carry on.
    pub superseded: Manifest,
    /// Files that hold the user's work although the run wrote them, and so are never listed.
    pub disowned: Vec<PathBuf>,
}

/// What a commit will do.
#[derive(Debug, Default)]
pub struct Changes {
    pub steps: Vec<Step>,
    pub manifest: Manifest,
    /// What to tell the user afterwards.
    pub notes: Vec<String>,
}

impl Rule {
    pub fn read_manifest(&mut self) {
        self.earlier =
            self.listing.map(|it| manifest::read(&self.folder, it.kind)).unwrap_or_default();
    }

    /// Fails if the file of this name would stop the run, whatever is written in its place.
    pub fn check(&self, name: &Path) -> Result<(), FileError> {
        match self.may_keep_beside(name) {
            true => self.metadata(name).map(drop),
            false => self.old_under(name, self.find(name, None)?).map(drop),
        }
    }

    /// Decides about every file that is written, in this order, and about all that is left over.
    /// A file that `is_held` needs no step if the folder has its very bytes.
    pub fn decide(
        &self,
        written: &[(PathBuf, Checksum)],
        is_held: &dyn Fn(&Path) -> bool,
    ) -> Result<Changes, FileError> {
        let mut changes =
            Changes { manifest: written.iter().cloned().collect(), ..Changes::default() };
        let links = self.links_to_replace(written)?;
        let (behind_links, direct): (Vec<_>, Vec<_>) = written
            .iter()
            .filter(|(name, _)| !self.untouched.contains(name))
            .partition(|(name, _)| links.iter().any(|link| name.starts_with(link)));
        let steps = &mut changes.steps;
        steps.extend(links.into_iter().map(|name| Step { old: self.keep(&name), name, new: None }));
        let place = |(name, new): &(PathBuf, Checksum), old| Step {
            name: name.clone(),
            old,
            new: Some(new.clone()),
        };
        steps.extend(behind_links.into_iter().map(|file| place(file, Old::Absent)));
        let found = in_parallel(&direct, |(name, new)| self.find(name, Some(new)));
        for (file @ (name, _), found) in direct.into_iter().zip(found) {
            match found? {
                Found::Same if is_held(name) || self.is_protected(name) => {}
                found => steps.push(place(file, self.old_under(name, found)?)),
            }
        }
        self.clear_leftovers(&mut changes);
        let kept = self.notes_on_kept(&changes.steps);
        changes.notes.splice(0..0, kept);
        Ok(changes)
    }

    fn metadata(&self, name: &Path) -> Result<Option<fs::Metadata>, FileError> {
        let path = self.folder.join(name);
        if !stays_inside(name) {
            return Err(FileError::new(&path, "would lie outside the output folder"));
        }
        match fs::symlink_metadata(&path) {
            Ok(found) if found.is_dir() => {
                Err(FileError::new(&path, "is a folder, where a file goes"))
            }
            Ok(found) => Ok(Some(found)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(FileError::new(&path, error)),
        }
    }

    /// Looks for proof that thalweg wrote the file of this name.
    fn find(&self, name: &Path, new: Option<&Checksum>) -> Result<Found, FileError> {
        let Some(metadata) = self.metadata(name)? else { return Ok(Found::Nothing) };
        let path = self.folder.join(name);
        let Some(Ok(found)) = metadata.is_file().then(|| Checksum::of_file(&path)) else {
            return Ok(Found::Unproven);
        };
        let is_listed = || {
            self.superseded.get(name) == Some(&found)
                || self.earlier.get(name).is_some_and(|it| it.describes(&path, &found))
        };
        Ok(if new == Some(&found) {
            Found::Same
        } else if metadata.len() == 0 || is_listed() || Mark::proves(&path) {
            Found::Ours
        } else {
            Found::Unproven
        })
    }

    /// The rule itself.
    fn old_under(&self, name: &Path, found: Found) -> Result<Old, FileError> {
        match found {
            Found::Nothing => Ok(Old::Absent),
            Found::Same | Found::Ours if !self.is_protected(name) => Ok(Old::Dropped),
            Found::Unproven if !self.may_keep_beside(name) => Err(FileError::in_the_way(
                &self.folder.join(name),
                "would be overwritten, and may hold your work: move it or write somewhere else",
            )),
            _ => Ok(self.keep(name)),
        }
    }

    fn may_keep_beside(&self, name: &Path) -> bool {
        match &self.overwrite {
            Overwrite::Nothing => false,
            Overwrite::Earlier(names) => {
                self.earlier.contains_key(name) || names.iter().any(|it| it == name)
            }
            Overwrite::Anything => true,
        }
    }

    fn is_protected(&self, name: &Path) -> bool {
        self.protected.iter().any(|protected| name.starts_with(protected))
    }

    fn keep(&self, name: &Path) -> Old {
        Old::Kept(free_number(&self.folder.join(name)))
    }

    /// The linked subfolders that give way. Fails on one that would be followed into another result.
    fn links_to_replace(
        &self,
        written: &[(PathBuf, Checksum)],
    ) -> Result<BTreeSet<PathBuf>, FileError> {
        let Some(listing) = self.listing else { return Ok(BTreeSet::new()) };
        let one_in_each_folder = written.chunk_by(|a, b| a.0.parent() == b.0.parent());
        let links = one_in_each_folder.filter_map(|files| link_in(&self.folder, &files[0].0));
        if listing.replaces_links {
            return Ok(links.collect());
        }
        let real_folder = fs::canonicalize(&self.folder).unwrap_or_default();
        for link in links.map(|name| self.folder.join(name)) {
            let target = fs::canonicalize(&link).unwrap_or_default();
            let lists_target = |other: &&Path| {
                let listed = manifest::read(other, listing.kind);
                listed.keys().any(|name| other.join(name).starts_with(&target))
            };
            if let Some(other) =
                target.ancestors().filter(|it| *it != real_folder).find(lists_target)
            {
                let cause = format!("is a link into {}, which this would spoil", other.display());
                return Err(FileError::new(&link, format!("{cause}: remove the link")));
            }
        }
        Ok(BTreeSet::new())
    }

    /// Deals with the earlier result's files that the new one lacks.
    fn clear_leftovers(&self, changes: &mut Changes) {
        let names: BTreeSet<_> =
            self.earlier.keys().chain(self.outdated.iter().filter(|it| stays_inside(it))).collect();
        let is_shared = self.listing.is_some_and(|listing| listing.is_shared);
        let (staying, leaving): (Vec<_>, Vec<_>) = names
            .into_iter()
            .filter(|name| {
                !changes.manifest.contains_key(*name) && is_taken(&self.folder.join(name))
            })
            .partition(|name| {
                link_in(&self.folder, name).is_some()
                    || !self.outdated.contains(*name) && (is_shared || self.is_protected(name))
            });
        let still_listed = staying.into_iter().filter_map(|name| self.earlier.get_key_value(name));
        changes.manifest.extend(still_listed.map(|(name, sum)| (name.clone(), sum.clone())));

        let (mut removals, mut changed) = (Vec::new(), Vec::new());
        for (&name, found) in leaving.iter().zip(in_parallel(&leaving, |it| self.find(it, None))) {
            let old = match found {
                Ok(Found::Nothing) | Err(_) => continue,
                Ok(Found::Ours) if !self.is_protected(name) => Old::Dropped,
                _ if self.outdated.contains(name) => self.keep(name),
                _ => {
                    changed.push(name.as_path());
                    continue;
                }
            };
            removals.push(Step { name: name.clone(), old, new: None });
        }
        if !changed.is_empty() {
            let (folder, names) = (self.folder.display(), listed(&changed));
            changes.notes.push(format!(
                "What was changed in {folder} stays, although it is no part of the new result: {names}."
            ));
        }
        changes.steps.splice(0..0, removals);
    }

    fn notes_on_kept(&self, steps: &[Step]) -> Vec<String> {
        let kept = steps.iter().filter_map(|step| match step.old {
            Old::Kept(number) => Some((step.name.as_path(), number)),
            _ => None,
        });
        let names: Vec<_> = kept.clone().map(|(name, _)| name).collect();
        if names.len() > MOST_NOTES {
            let reason = match self.earlier.is_empty() {
                true => "has no checksums to show whether you changed its files",
                false => "has files that thalweg did not write as they are",
            };
            return vec![format!(
                "{} {reason}, so {} of them are kept as NAME.edited-N: {}. Delete those that you do not need.",
                self.folder.display(),
                names.len(),
                listed(&names)
            )];
        }
        let note = |(name, number)| {
            let path = self.folder.join(name);
            let copy = edited_name(&path, number);
            let reason = match copy {
                _ if path.is_symlink() => "was a link",
                _ if self.is_protected(name) => "is what a world was made from",
                _ => "may hold your work",
            };
            let [path, copy] =
                [&path, &copy].map(|it| it.strip_prefix(".").unwrap_or(it).display());
            format!("The earlier {path} {reason}, so it is kept as {copy}.")
        };
        kept.map(note).collect()
    }
}

fn listed(names: &[&Path]) -> String {
    let shown = names.iter().take(MOST_NOTES).map(|name| name.display().to_string());
    let more = (names.len() > MOST_NOTES).then(|| format!("and {} more", names.len() - MOST_NOTES));
    Vec::from_iter(shown.chain(more)).join(", ")
}

/// Maps on threads of its own, because the holder of a folder's lock must not wait for `rayon`.
fn in_parallel<T: Sync, R: Send>(items: &[T], map: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let share = items.len().div_ceil(rayon::current_num_threads()).max(1);
    let map_all = &|chunk: &[T]| Vec::from_iter(chunk.iter().map(&map));
    thread::scope(|scope| {
        let start = |chunk| scope.spawn(move || map_all(chunk));
        let threads = Vec::from_iter(items.chunks(share).map(start));
        threads.into_iter().flat_map(|it| it.join().expect("the map does not panic")).collect()
    })
}
