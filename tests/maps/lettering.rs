//! Shaping, fonts, and the refusal of characters that no font has.

use std::{fs, path::Path, sync::Arc};

use thalweg::{
    grid::Point,
    render::text::{Face, Font, Fonts, TextError},
    world::FontFile,
};
use tiny_skia::{FillRule, Mask, Transform};

use crate::common::Sandbox;

/// DejaVu Sans Mono, which has Arabic and no Chinese.
pub fn arabic_font() -> &'static [u8] {
    let has_arabic =
        |font: &&[u8]| Fonts::new(&[file(font)]).is_ok_and(|it| it.check("نهر").is_ok());
    typst_assets::fonts().find(has_arabic).unwrap()
}

fn file(bytes: &[u8]) -> FontFile {
    FontFile { bytes: Arc::new(bytes.into()), ..FontFile::named(Path::new("test.ttf")) }
}

/// The ink of a line of text on a circle of this radius, in a picture of 600 × 300.
fn ink_on_arc(font: Font, text: &str, radius: f32) -> Vec<bool> {
    let arc = |along: f32| {
        let (sine, cosine) = (f64::from(along) / f64::from(radius)).sin_cos();
        Point::new(20.0 + radius * sine as f32, 100.0 + (f64::from(radius) * (1.0 - cosine)) as f32)
    };
    let mut mask = Mask::new(600, 300).unwrap();
    let outline = font.set(text, arc).outline.unwrap();
    mask.fill_path(&outline, FillRule::Winding, true, Transform::identity());
    mask.data().iter().map(|&share| share > 200).collect()
}

fn ink(font: Font, text: &str) -> Vec<bool> {
    ink_on_arc(font, text, 1e12)
}

/// The number of separate blots of ink.
fn blots(mut ink: Vec<bool>) -> usize {
    let mut count = 0;
    while let Some(first) = ink.iter().position(|&is_ink| is_ink) {
        count += 1;
        let mut front = vec![first];
        while let Some(pixel) = front.pop() {
            if std::mem::take(&mut ink[pixel]) {
                front.extend([pixel - 1, pixel + 1, pixel - 600, pixel + 600]);
            }
        }
    }
    count
}

#[test]
fn hebrew_runs_from_right_to_left_and_its_numbers_do_not() {
    let fonts = Fonts::default();
    let font = fonts.font(Face::Regular, 60.0);
    // U+202D forces the order in which the characters are stored.
    assert!(ink(font, "\u{5d0}\u{5d1} (12)") == ink(font, "\u{202d}(12) \u{5d1}\u{5d0}"));
    assert!(ink(font, "\u{5d0}\u{5d1}") != ink(font, "\u{202d}\u{5d0}\u{5d1}"));
}

#[test]
fn arabic_takes_its_joined_forms_and_stays_joined_on_a_curve() {
    let fonts = Fonts::new(&[file(arabic_font())]).unwrap();
    let font = fonts.font(Face::Regular, 90.0);
    // Four letters without dots, and the same as Unicode's initial, medial and final forms.
    let (word, forms) = ("\u{645}\u{62d}\u{645}\u{62f}", "\u{fee3}\u{fea4}\u{fee4}\u{feaa}");
    assert!(ink(font, word) == ink(font, forms));
    assert_eq!(blots(ink(font, word)), 1);
    assert_eq!(blots(ink_on_arc(font.tracked(0.4), word, 250.0)), 1);
    assert_eq!(blots(ink_on_arc(font.tracked(0.4), "mnmn", 400.0)), 4);
}

#[test]
fn pairs_are_kerned_and_accents_are_composed() {
    let fonts = Fonts::default();
    let font = fonts.font(Face::Regular, 100.0);
    assert!(font.width_px("AV") < font.width_px("A") + font.width_px("V") - 5.0);
    assert!(ink(font, "e\u{301}") == ink(font, "é"));
    assert!(ink(font, "a\u{200d}\u{2060}b") == ink(font, "ab"));
}

#[test]
fn a_given_font_comes_first_and_the_built_in_one_fills_its_gaps() {
    let (own, built_in) = (Fonts::new(&[file(arabic_font())]).unwrap(), Fonts::default());
    let [own, built_in] = [&own, &built_in].map(|fonts| fonts.font(Face::Regular, 50.0));
    assert_eq!(own.width_px("iii"), own.width_px("mmm"), "its letters have one width");
    assert!(ink(own, "\u{5d0}\u{5d1}") == ink(built_in, "\u{5d0}\u{5d1}"));
}

#[test]
fn the_missing_character_is_the_one_that_is_named() {
    let fonts = Fonts::default();
    for (text, missing) in
        [("Río 黄河", '黄'), ("אב نهر", 'ن'), ("Lake 🐟", '🐟'), ("a\u{20e3}", '\u{20e3}')]
    {
        let Err(TextError::MissingCharacter { character, .. }) = fonts.check(text) else {
            panic!("{text} was accepted");
        };
        assert_eq!(character, missing);
    }
    assert_eq!(fonts.check("Ñandú\tΘήρα\nВолга\u{a0}\u{200f}\u{3000}"), Ok(()));
}

#[test]
fn wrapped_lines_fit_and_lose_nothing() {
    let fonts = Fonts::default();
    let font = fonts.font(Face::Bold, 12.0);
    for text in ["The Known World and all that lies beyond it", "Llanfairpwllgwyngyllgogerychwyrn"]
    {
        let lines = font.wrap(text, 80.0);
        assert!(lines.len() > 1 && lines.iter().all(|line| font.width_px(line) <= 80.0));
        assert_eq!(lines.join(if text.contains(' ') { " " } else { "" }), text);
    }
}

#[test]
fn a_damaged_font_never_panics() {
    let whole = arabic_font();
    for step in 1..40 {
        let mut bytes = whole[..whole.len() * (step % 4 + 1) / 4].to_vec();
        bytes.iter_mut().step_by(7 * step + 3).skip(step).for_each(|byte| *byte = 0xff);
        if let Ok(fonts) = Fonts::new(&[file(&bytes)]) {
            fonts.font(Face::Italic, 20.0).set("Río نهر", |along| Point::new(along, 0.0));
        }
    }
    assert!(matches!(Fonts::new(&[file(&whole[..200])]), Err(TextError::Font(..))));
}

#[test]
fn every_picture_refuses_a_missing_character_and_takes_a_font() {
    let sandbox = Sandbox::new();
    sandbox.write("arabic.ttf", arabic_font());
    sandbox.run("generate --size 64x48 -o world");
    for command in [
        "render world --title نهر -o map.svg",
        "area world --size 12 --name نهر -o vale",
        "playtest vale --trials 1 --png heat.png",
    ] {
        let message = sandbox.refusal(command);
        assert!(
            ["`ن` (U+0646)", "map.font", "--font"].iter().all(|it| message.contains(it)),
            "{message}"
        );
        sandbox.run(&format!("{command} --font arabic.ttf"));
    }
    let svg = sandbox.read("map.svg");
    assert!(svg.contains(">نهر<") && !svg.contains("@font-face"));
    let message = sandbox.refusal("render world --font world/map.png -o map.svg");
    assert!(message.contains("world/map.png: is not a whole TrueType"), "{message}");
}

#[test]
fn a_worlds_fonts_travel_with_it() {
    let sandbox = Sandbox::new();
    // Two different fonts with one name.
    sandbox.write("mine/a/font.ttf", Face::Italic.built_in_file());
    sandbox.write("mine/b/font.ttf", arabic_font());
    sandbox.write("mine/c.toml", "[map]\ntitle = 'نهر'\nfont = ['a/font.ttf', 'b/font.ttf']");
    sandbox.run("generate mine/c.toml --size 48 -o first");
    fs::remove_dir_all(sandbox.path("mine")).unwrap();
    fs::rename(sandbox.path("first"), sandbox.path("moved")).unwrap();

    sandbox.run("check moved");
    sandbox.run("area moved --size 8 --name نهر -o vale");
    sandbox.run("export moved --to html -o page");
    sandbox.run("generate moved/world.toml -o again");
    sandbox.run("generate again/world.toml -o again");
    for name in ["map.png", "world.toml", "source/fonts/font.ttf", "source/fonts/2/font.ttf"] {
        let bytes = |world: &str| fs::read(sandbox.path(world).join(name)).unwrap();
        assert!(bytes("moved") == bytes("again"), "{name}");
    }
}

#[test]
fn a_config_is_refused_before_its_world_is_made() {
    let sandbox = Sandbox::new();
    let long_title = format!("map.title={}", "a".repeat(121));
    for (setting, expected) in [
        ("map.title=黄河", "`黄` (U+9EC4) in `黄河`: set map.font"),
        ("rename.Nowhere=黄河", "`黄` (U+9EC4)"),
        ("map.font=absent.ttf", "map.font: absent.ttf"),
        (&long_title, "map.title takes up to 120"),
    ] {
        // A world of this size would be refused for its memory, or take many minutes.
        let message = sandbox.refusal(&format!("generate --size 32768 --set {setting} -o world"));
        assert!(message.contains(expected), "{message}");
    }
    assert!(!sandbox.path("world").exists());
}

#[test]
fn a_stored_name_without_a_font_stops_only_the_pictures_that_show_it() {
    let sandbox = Sandbox::new();
    sandbox.run("generate --size 48 -o world");
    let names = sandbox.read("world/names.json");
    sandbox.write("world/names.json", names.replacen("\"name\":\"", "\"name\":\"黄", 1));
    assert!(sandbox.refusal("check world").contains("map.font"));
    sandbox.run("render world --no-labels --size 64 -o map.png");
    sandbox.run("export world --to gltf -o model");
    assert!(sandbox.refusal("render world --size 64 -o map.png").contains("`黄`"));
}
