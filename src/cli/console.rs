//! Results on standard output; progress and messages on standard error.

use std::{
    fmt::Display,
    io::{self, Write},
    path::Path,
};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

use super::hint;

/// Where a command speaks. Unlike `println!`, nothing here panics on a closed pipe.
pub struct Console {
    quiet: bool,
}

/// A path as a word of a command. One that starts with a dash would be read as an option.
pub fn path_argument(path: &Path) -> String {
    let path = path.to_string_lossy();
    if path.starts_with('-') { format!("./{path}") } else { path.into() }
}

impl Console {
    pub fn new(quiet: bool) -> Self {
        if !quiet && log::set_logger(&LibraryNotes).is_ok() {
            log::set_max_level(log::LevelFilter::Warn);
        }
        Self { quiet }
    }

    /// Prints a line of the result.
    pub fn print(&self, line: impl Display) -> io::Result<()> {
        writeln!(io::stdout(), "{line}")
    }

    /// Prints a line of the result that `--quiet` can do without.
    pub fn summary(&self, line: impl Display) -> io::Result<()> {
        if self.quiet { Ok(()) } else { self.print(line) }
    }

    /// Prints the result for `--json`.
    pub fn print_json(&self, value: &impl Serialize) -> io::Result<()> {
        self.print(serde_json::to_string_pretty(value)?)
    }

    /// Tells the user something that is not the result.
    pub fn note(&self, message: impl Display) {
        if !self.quiet {
            let _ = writeln!(io::stderr(), "{message}");
        }
    }

    /// Notes a thalweg command to run next, quoted for a shell.
    pub fn suggest(&self, purpose: &str, arguments: &[&str]) {
        if let Ok(arguments) = shlex::try_join(arguments.iter().copied()) {
            self.note(format_args!("{purpose}: thalweg {arguments}"));
        }
    }

    /// Tells the user why a check failed, even under `--quiet`.
    pub fn fault(&self, message: impl Display) {
        let _ = writeln!(io::stderr(), "{message}");
    }

    /// A bar of `steps` steps, which shows only on a terminal and clears itself when dropped.
    pub fn progress(&self, steps: u64) -> ProgressBar {
        if self.quiet {
            return ProgressBar::hidden();
        }
        let style = ProgressStyle::with_template("{msg:<10} {bar:40.cyan/blue} {percent:>3} %")
            .expect("the template is valid")
            .progress_chars("━╸─");
        ProgressBar::new(steps).with_style(style).with_finish(ProgressFinish::AndClear)
    }
}

/// Shows what the library logs, such as where a replaced file was kept.
struct LibraryNotes;

impl log::Log for LibraryNotes {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        metadata.target().starts_with(env!("CARGO_CRATE_NAME"))
    }

    fn log(&self, record: &log::Record) {
        if self.enabled(record.metadata()) {
            let _ = writeln!(io::stderr(), "note: {}", record.args());
        }
    }

    fn flush(&self) {}
}

/// Prints an error with its chain of causes, and the option that would help.
pub fn print_error(error: &anyhow::Error) {
    let hint = error.chain().find_map(hint::for_cause).unwrap_or_default();
    let _ = writeln!(io::stderr(), "error: {error:#}{hint}");
}
