//! Single files that the user names: pictures and traces, texts, and a text that is edited in place.

use std::{
    ffi::OsString,
    fs::{self, File},
    io::{self, BufWriter, Read, Write},
    path::{Path, PathBuf},
};

use super::{
    Mark, OutputFolder, Overwrite,
    manifest::Checksum,
    scratch::{FolderLock, Scratch, defer_interrupts},
};
use crate::formats::{FileError, InFile};

/// The endings of the files that thalweg reads.
const INPUTS: [&str; 5] = [".scene", ".replay", ".toml", "area.json", "report.json"];

/// Writes a picture or a trace with its mark. An earlier one without a mark is kept beside it.
pub fn write_marked(
    path: &Path,
    mark: Mark,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), FileError> {
    check_marked(path, mark)?;
    check_file(path, Overwrite::Anything)?;
    write_file(path, Overwrite::Anything, |out| mark.write(out, write))
}

/// Writes a text that is for people to edit, such as a scene. Nothing proves that an earlier one is
/// unchanged, unless it is the same text.
pub fn write_text(path: &Path, text: &str, overwrite: Overwrite) -> Result<(), FileError> {
    write_file(path, overwrite, |out| out.write_all(text.as_bytes()))
}

/// Fails if no file may be written at `path`, and changes nothing. Call it before long work.
pub fn check_file(path: &Path, overwrite: Overwrite) -> Result<(), FileError> {
    if is_device(path) {
        return Ok(());
    }
    let (folder, name) = locate(path)?;
    OutputFolder::create(&folder, overwrite)?.check(name)
}

/// Fails if `path` names a file of another sort, as after a slip of the shell's completion.
pub fn check_marked(path: &Path, mark: Mark) -> Result<(), FileError> {
    let (sort, endings, start): (_, &[&str], &[u8]) = match mark {
        Mark::Trace => ("trace", &[".jsonl", ".ndjson", ".trace"], br#"{"time":"#),
        _ => ("picture", &[".png", ".apng", ".jpg", ".jpeg", ".svg"], b"\x89PNG"),
    };
    let name = path.to_string_lossy().to_lowercase();
    let ends_in = |endings: &[&str]| endings.iter().any(|ending| name.ends_with(ending));
    let holds_work = fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() > 0);
    let cause = if ends_in(&INPUTS) {
        "is the name of a scene, replay, config, area or report: choose another".into()
    } else if holds_work && !ends_in(endings) && !starts_with(path, start) {
        format!("is a file that holds no {sort}: choose another name, or delete it")
    } else {
        return Ok(());
    };
    Err(FileError::new(path, cause))
}

fn starts_with(path: &Path, start: &[u8]) -> bool {
    let mut found = vec![0; start.len()];
    File::open(path).and_then(|mut file| file.read_exact(&mut found)).is_ok() && found == start
}

fn write_file(
    path: &Path,
    overwrite: Overwrite,
    write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
) -> Result<(), FileError> {
    if is_device(path) {
        let mut device = BufWriter::new(File::create(path).in_file(path)?);
        return match write(&mut device).and_then(|()| device.flush()) {
            // Its reader has had enough, as `head` does.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            written => written.in_file(path),
        };
    }
    let (folder, name) = locate(path)?;
    let folder = OutputFolder::create(&folder, overwrite)?;
    folder.write(&name, write)?;
    folder.commit(name)
}

/// Renaming would replace a device such as `/dev/stdout` instead of writing to it.
fn is_device(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// The folder and the name of a file, or of the file that it is a link to.
fn locate(path: &Path) -> Result<(PathBuf, OsString), FileError> {
    let target = fs::canonicalize(path).ok().filter(|_| path.is_symlink()).unwrap_or(path.into());
    match (target.parent(), target.file_name()) {
        (Some(folder), Some(name)) if folder == "" => Ok((".".into(), name.into())),
        (Some(folder), Some(name)) => Ok((folder.into(), name.into())),
        _ => Err(FileError::new(path, "is not a file name")),
    }
}

/// A file that is read and then replaced by a changed version of itself. Other commands that would
/// write in its folder wait until this is dropped, so that no change is lost.
#[derive(Debug)]
pub struct Revision {
    path: PathBuf,
    folder: PathBuf,
    /// The file as it was before it was read.
    checksum: Checksum,
    _lock: FolderLock,
}

impl Revision {
    /// Call this before reading the file.
    pub fn start(path: &Path) -> Result<Self, FileError> {
        if !fs::metadata(path).in_file(path)?.is_file() {
            return Err(FileError::new(path, "is not a file"));
        }
        let (folder, name) = locate(path)?;
        let _lock = FolderLock::wait_for(&folder);
        let checksum = Checksum::of_file(path).in_file(path)?;
        Ok(Self { path: folder.join(name), folder, checksum, _lock })
    }

    /// Replaces the file, and then the history beside it, which is thalweg's own.
    pub fn save(self, bytes: &[u8], history_path: &Path, history: &[u8]) -> Result<(), FileError> {
        let save = || {
            let permissions = fs::metadata(&self.path)?.permissions();
            if permissions.readonly() {
                return Err(io::Error::other("is read-only"));
            }
            let scratch = Scratch::new_in(&self.folder)?;
            let _no_interrupt = defer_interrupts();
            let [new, new_history] = ["new", "history"].map(|name| scratch.path().join(name));
            fs::write(&new_history, history)?;
            let mut file = File::create(&new)?;
            file.write_all(bytes)?;
            file.set_permissions(permissions)?;
            // This is the only copy of the user's text, so it must outlast a loss of power too.
            file.sync_all()?;
            drop(file);
            if Checksum::of_file(&self.path)? != self.checksum {
                return Err(io::Error::other("was just changed by another program: edit it again"));
            }
            fs::rename(new, &self.path)?;
            fs::rename(new_history, history_path)
        };
        save().in_file(&self.path)
    }
}
