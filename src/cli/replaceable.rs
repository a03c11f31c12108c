//! Parses the options whose file is replaced without `--force`, so that a file that may not be is
//! refused before the work.

use std::path::PathBuf;

use crate::formats::output::Content;

pub fn picture(text: &str) -> Result<PathBuf, String> {
    parse(text, Content::Picture)
}

pub fn trace(text: &str) -> Result<PathBuf, String> {
    parse(text, Content::Trace)
}

fn parse(text: &str, content: Content) -> Result<PathBuf, String> {
    content.may_go_to(text.as_ref()).map(|()| text.into()).map_err(|error| error.cause)
}
