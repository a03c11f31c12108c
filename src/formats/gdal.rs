//! The GDAL commands that messages offer for files that cannot be read as they are.

use std::path::Path;

/// Rewrites the first band of any raster that GDAL reads as a plain GeoTIFF of floats.
pub const TRANSLATE: &str = "gdal_translate -b 1 -ot Float32";
/// Resamples a raster north-up, with NaN wherever it has no data.
pub const WARP: &str = "gdalwarp -ot Float32 -dstnodata nan";

/// A command, in backticks, that converts `input` to a GeoTIFF beside it.
pub fn command(program_and_options: &str, input: &Path) -> String {
    // GDAL overwrites without asking, so the output must not exist.
    let stem = input.file_stem().unwrap_or_default().to_string_lossy();
    let suffixes = std::iter::once(String::new()).chain((2..100).map(|count| format!("-{count}")));
    let mut outputs =
        suffixes.map(|end| input.with_file_name(format!("{stem}-converted{end}.tif")));
    let output = outputs.find(|output| !output.exists()).unwrap_or_else(|| "OUTPUT.tif".into());
    format!("`{program_and_options} {} {}`", argument(input), argument(&output))
}

/// A path that the shell takes as one word, and that GDAL does not take for an option.
fn argument(path: &Path) -> String {
    let path = path.to_string_lossy();
    let path = if path.starts_with('-') { format!("./{path}") } else { path.into_owned() };
    shlex::Quoter::new().allow_nul(true).quote(&path).unwrap_or_default().into_owned()
}
