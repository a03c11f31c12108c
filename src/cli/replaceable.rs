//! Parses the options whose file is replaced without `--force`, so that a file that may not be is
//! refused before the work.

use std::path::PathBuf;

use image::ImageFormat;

use crate::formats::output::{self, Mark};

pub fn png(text: &str) -> Result<PathBuf, String> {
    let is_other = ImageFormat::from_path(text).is_ok_and(|format| format != ImageFormat::Png);
    if is_other || text.to_lowercase().ends_with(".svg") {
        return Err("this is written as a PNG: end the name in .png".into());
    }
    parse(text, Mark::Png)
}

pub fn trace(text: &str) -> Result<PathBuf, String> {
    parse(text, Mark::Trace)
}

fn parse(text: &str, mark: Mark) -> Result<PathBuf, String> {
    output::check_marked(text.as_ref(), mark).map(|()| text.into()).map_err(|error| error.cause)
}
