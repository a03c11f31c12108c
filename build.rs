//! Picks the three faces that maps use out of a crate that bundles ten megabytes of fonts.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "formats")]
    pick_fonts();
}

#[cfg(feature = "formats")]
fn pick_fonts() {
    use std::{env, fs, path::PathBuf};

    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    for name in ["LibertinusSerif-Regular", "LibertinusSerif-Italic", "LibertinusSerif-Semibold"] {
        let font = typst_assets::fonts()
            .find(|font| postscript_name(font).is_some_and(|found| found == name))
            .unwrap_or_else(|| panic!("typst-assets no longer has {name}"));
        fs::write(folder.join(name), font).expect("OUT_DIR is writable");
    }
}

#[cfg(feature = "formats")]
fn postscript_name(file: &'static [u8]) -> Option<String> {
    let names = ttf_parser::Face::parse(file, 0).ok()?.names().into_iter();
    names
        .filter(|it| it.name_id == ttf_parser::name_id::POST_SCRIPT_NAME)
        .find_map(|it| it.to_string())
}
