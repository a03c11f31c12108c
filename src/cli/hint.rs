//! The options that answer the library's errors. The library itself knows nothing of them.

use std::error::Error;

use crate::{
    area::{JoinError, builder::BuildError},
    formats::{
        FileError, FileErrorKind, area_json,
        export::{ExportError, ExportOption},
    },
};

/// The words to add to the message of an error that has this cause.
pub fn for_cause(cause: &(dyn Error + 'static)) -> Option<&'static str> {
    #[cfg(feature = "gpu")]
    if let Some(crate::render::scene::GpuError::NoAdapter) = cause.downcast_ref() {
        return Some(". Without --gpu and --window, scenes are drawn on the CPU");
    }
    if let Some(BuildError::StrengthOrder(..)) = cause.downcast_ref() {
        return Some(": lower --strong-ms, or raise --rapids-ms");
    }
    if let Some(BuildError::RoomSize(..)) = cause.downcast_ref() {
        return Some(": give another --room-m, or for smaller ones cut the area from a zoom");
    }
    if let Some(JoinError::OtherWorld(_)) = cause.downcast_ref() {
        return Some(
            ". If the world has changed, `thalweg area --update` brings an area up to date",
        );
    }
    let file = match cause.downcast_ref() {
        Some(ExportError::BadOption(option, _)) => return Some(for_export(*option)),
        Some(ExportError::File(file)) => file,
        _ => cause.downcast_ref::<FileError>()?,
    };
    if file.kind() == FileErrorKind::InTheWay && file.path.ends_with(area_json::FILE_NAME) {
        return Some(
            ". `thalweg area --update` cuts an area again and keeps your edits. With --force the \
             run goes ahead, and keeps your files as NAME.edited-N",
        );
    }
    (file.kind() == FileErrorKind::InTheWay)
        .then_some(". With --force the run goes ahead, and keeps your files as NAME.edited-N")
}

fn for_export(option: ExportOption) -> &'static str {
    match option {
        ExportOption::Size => ". Give another --size",
        ExportOption::Tiles => ". Give another --tiles",
        ExportOption::Scale => ". Give another --scale",
        ExportOption::FirstVnum => ". --first-vnum sets the first room number",
    }
}
