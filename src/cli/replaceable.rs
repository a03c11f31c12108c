//! Parses the options whose file is replaced without `--force`, so that a file that may not be is
//! refused before the work.

use std::path::PathBuf;

use image::ImageFormat;

use crate::formats::output::Content;

pub fn png(text: &str) -> Result<PathBuf, String> {
    let is_other = ImageFormat::from_path(text).is_ok_and(|format| format != ImageFormat::Png);
    if is_other || text.to_lowercase().ends_with(".svg") {
        return Err("this is written as a PNG: end the name in .png".into());
    }
    parse(text, Content::Picture)
}

pub fn trace(text: &str) -> Result<PathBuf, String> {
    parse(text, Content::Trace)
}

fn parse(text: &str, content: Content) -> Result<PathBuf, String> {
    content.may_go_to(text.as_ref()).map(|()| text.into()).map_err(|error| error.cause)
}
