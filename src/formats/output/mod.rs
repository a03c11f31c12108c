//! Safe output. Every file that thalweg writes goes through here, under one rule:
//!
//! **A file is replaced or removed only if thalweg can prove that it wrote those very bytes.** Any
//! other file in the way stops the run, or is kept beside the new one as `NAME.edited-N`.
//!
//! | module | its part |
//! |---|---|
//! | [`rule`] | decides what happens to each file in the way |
//! | [`manifest`], [`mark`] | the proofs: a folder's list of checksums, and a file's own checksum |
//! | [`folder`], [`file`] | write a set of files, or a single one, into a [`scratch`] folder |
//! | [`journal`] | moves them into place, and takes back a move that failed or was killed |
//!
//! A note about a file that was kept is logged as a warning, with the `log` crate.

mod file;
mod folder;
mod journal;
mod manifest;
mod mark;
mod rule;
mod scratch;
#[cfg(test)]
mod tests;

use std::{
    fs, io,
    path::{Component, Path, PathBuf},
};

pub use file::{Revision, check_file, check_marked, write_marked, write_text};
pub use folder::OutputFolder;
pub use journal::{read_between_commits, recover};
pub use mark::Mark;
pub use rule::{Listing, Overwrite};
pub use scratch::abandon_and_exit;

/// Whether a name, which may come from a file, leads to something inside its folder.
fn stays_inside(name: &Path) -> bool {
    name.file_name().is_some() && name.components().all(|it| matches!(it, Component::Normal(_)))
}

/// The outermost of the folders in `name` that is a link.
fn link_in(folder: &Path, name: &Path) -> Option<PathBuf> {
    subfolders(name).filter(|it| folder.join(it).is_symlink()).last().map(PathBuf::from)
}

/// The folders in a name, from the innermost.
fn subfolders(name: &Path) -> impl Iterator<Item = &Path> {
    name.ancestors().skip(1).filter(|it| *it != Path::new(""))
}

/// Unlike [`Path::exists`], this counts a link that leads nowhere.
fn is_taken(path: &Path) -> bool {
    fs::symlink_metadata(path).is_ok()
}

/// Makes a file at `path`. Its folder is made only if that fails, since it is nearly always there.
fn in_parent<T>(path: &Path, make: impl Fn() -> io::Result<T>) -> io::Result<T> {
    make().or_else(|error| match error.kind() {
        io::ErrorKind::NotFound => create_parent(path).and_then(|()| make()),
        _ => Err(error),
    })
}

fn create_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}
