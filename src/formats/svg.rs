//! Writing a map as SVG.
//!
//! Rivers, shores, contours and lettering are vectors, in named groups. The shaded colour of land
//! and water, which has no outlines to trace, is embedded as two images.
//!
//! Text in the built-in font stays text, and that font is embedded. Any other is written as
//! outlines: the user's fonts may be huge or not free to pass on, and programs disagree about
//! right-to-left text on a curve.

use std::io::{self, Write};

use base64::{engine::general_purpose::STANDARD, write::EncoderWriter};
use tiny_skia::{Path, PathSegment, Transform};

use super::jpeg;
use crate::{
    grid::Point,
    render::{
        Picture,
        drawing::{Ink, Layer, Lettering, Line, Mark, polyline},
        text::{Face, Image},
        world::Map,
    },
};

/// Writes a map, with one user unit for each of its pixels.
pub fn write(out: impl Write, map: &Map) -> io::Result<()> {
    let mut svg = Svg { out, baselines: 0 };
    let (width, height) = map.dimensions();
    writeln!(
        svg.out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{width}" height="{height}" viewBox="0 0 {width} {height}" stroke-linecap="round" stroke-linejoin="round" font-family="'Libertinus Serif', 'Linux Libertine', Georgia, serif">"#
    )?;
    svg.fonts(&map.on_top)?;
    let [land, water] = map.washes();
    svg.image(r#"id="land""#, &land)?;
    svg.layers(&map.on_land)?;
    if map.water.is_some() || !map.wide_rivers.is_empty() {
        let shores = map.water.as_ref().map_or(String::new(), path_data);
        let rivers: String = map.wide_rivers.iter().map(ribbon_data).collect();
        writeln!(
            svg.out,
            r#"<clipPath id="wet"><path clip-rule="evenodd" d="{shores}"/><path d="{rivers}"/></clipPath>"#
        )?;
        svg.image(r#"id="water" clip-path="url(#wet)""#, &water)?;
    }
    svg.layers(&map.on_top)?;
    writeln!(svg.out, "</svg>")
}

struct Svg<W> {
    out: W,
    /// How many curved baselines have been given an id.
    baselines: usize,
}

impl<W: Write> Svg<W> {
    /// Embeds the faces that these layers use.
    fn fonts(&mut self, layers: &[Layer]) -> io::Result<()> {
        let marks = layers.iter().flat_map(|layer| &layer.marks);
        let is_used = |&face: &Face| {
            marks.clone().any(
                |it| matches!(it, Mark::Text(text) if text.face == face && text.shapes.is_plain),
            )
        };
        writeln!(self.out, "<style>")?;
        for face in Face::ALL.into_iter().filter(is_used) {
            let (style, weight) = (font_style(face), face.weight());
            write!(
                self.out,
                "@font-face{{font-family:'Libertinus Serif';font-style:{style};font-weight:{weight};src:url(data:font/otf;base64,"
            )?;
            self.base64(|out| out.write_all(face.built_in_file()))?;
            writeln!(self.out, ")}}")?;
        }
        writeln!(self.out, "text{{paint-order:stroke;white-space:pre}}\n</style>")
    }

    fn image(&mut self, attributes: &str, picture: &Picture) -> io::Result<()> {
        let (width, height) = picture.dimensions();
        write!(
            self.out,
            r#"<image {attributes} width="{width}" height="{height}" xlink:href="data:image/jpeg;base64,"#
        )?;
        self.base64(|out| jpeg::write(out, picture))?;
        writeln!(self.out, r#""/>"#)
    }

    fn base64(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        let mut encoder = EncoderWriter::new(&mut self.out, &STANDARD);
        write(&mut encoder)?;
        encoder.finish().map(drop)
    }

    fn layers(&mut self, layers: &[Layer]) -> io::Result<()> {
        for Layer { name, marks } in layers.iter().filter(|layer| !layer.marks.is_empty()) {
            writeln!(self.out, r#"<g id="{name}">"#)?;
            for mark in marks {
                match mark {
                    Mark::Lines { lines, ink } => self.lines(lines, *ink)?,
                    Mark::Text(lettering) => self.text(lettering)?,
                    Mark::Shape { outline, ink } => {
                        let (fill, data) = (paint("fill", *ink), path_data(outline));
                        writeln!(self.out, r#"<path {fill} fill-rule="evenodd" d="{data}"/>"#)?;
                    }
                }
            }
            writeln!(self.out, "</g>")?;
        }
        Ok(())
    }

    /// SVG cannot stroke with a changing width, so a line that tapers becomes a filled ribbon.
    fn lines(&mut self, lines: &[Line], Ink { colour, opacity }: Ink) -> io::Result<()> {
        writeln!(self.out, r#"<g fill="{colour}" opacity="{opacity}">"#)?;
        for line in lines {
            let [first, rest @ ..] = line.points() else { continue };
            if rest.iter().all(|point| point.width_px == first.width_px) {
                let (data, width) =
                    (line_data(line.points().iter().map(|point| point.at)), first.width_px);
                writeln!(
                    self.out,
                    r#"<path fill="none" stroke="{colour}" stroke-width="{width:.2}" d="{data}"/>"#
                )?;
            } else {
                writeln!(self.out, r#"<path d="{}"/>"#, ribbon_data(line))?;
            }
        }
        writeln!(self.out, "</g>")
    }

    fn text(&mut self, lettering: &Lettering) -> io::Result<()> {
        let mut inks = paint("fill", lettering.ink);
        if let Some(halo) = lettering.halo {
            let width = Lettering::HALO_WIDTH * lettering.size_px;
            inks += &format!(r#" {} stroke-width="{width:.2}""#, paint("stroke", halo));
        }
        if lettering.shapes.is_plain {
            return self.text_element(lettering, &inks);
        }
        writeln!(self.out, "<g>")?;
        if let Some(data) = lettering.shapes.outline.as_ref().map(curve_data) {
            writeln!(self.out, r#"<path {inks} paint-order="stroke" d="{data}"/>"#)?;
        }
        for Image { pixels, place: Transform { sx, ky, kx, sy, tx, ty } } in
            &lettering.shapes.images
        {
            let (width, height) = (pixels.width(), pixels.height());
            write!(
                self.out,
                r#"<image transform="matrix({sx} {ky} {kx} {sy} {tx} {ty})" width="{width}" height="{height}" xlink:href="data:image/png;base64,"#
            )?;
            self.base64(|out| out.write_all(&pixels.encode_png()?))?;
            writeln!(self.out, r#""/>"#)?;
        }
        // An unseen copy lets the text be searched for, selected and read aloud.
        self.text_element(lettering, r#"fill-opacity="0""#)?;
        writeln!(self.out, "</g>")
    }

    fn text_element(&mut self, lettering: &Lettering, inks: &str) -> io::Result<()> {
        let Lettering { text, face, size_px, tracking_px, baseline, .. } = lettering;
        let (style, weight, text) = (font_style(*face), face.weight(), escaped(text));
        let attributes = format!(
            r#"font-size="{size_px:.2}" font-style="{style}" font-weight="{weight}" letter-spacing="{tracking_px:.2}" {inks}"#
        );
        let Point { x, y } = baseline[0];
        if baseline.iter().all(|point| point.y == y) {
            return writeln!(self.out, r#"<text x="{x:.2}" y="{y:.2}" {attributes}>{text}</text>"#);
        }
        // Letters past the end of their path would vanish, as they might in a wider font.
        let spare = polyline::point_at(baseline, 1.4 * polyline::length(baseline));
        let data = line_data(baseline.iter().copied().chain([spare]));
        self.baselines += 1;
        let id = self.baselines;
        writeln!(
            self.out,
            r##"<path id="baseline-{id}" fill="none" d="{data}"/><text {attributes}><textPath xlink:href="#baseline-{id}">{text}</textPath></text>"##
        )
    }
}

fn font_style(face: Face) -> &'static str {
    if face == Face::Italic { "italic" } else { "normal" }
}

fn paint(property: &str, Ink { colour, opacity }: Ink) -> String {
    format!(r#"{property}="{colour}" {property}-opacity="{opacity}""#)
}

/// Text as the content of an element. What XML cannot hold at all becomes a space.
fn escaped(text: &str) -> String {
    let text = text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// Steps between points that are rounded to a hundredth, so that no error builds up.
fn line_data(points: impl IntoIterator<Item = Point>) -> String {
    let mut data = String::new();
    let mut last = None;
    for point in points {
        let [x, y] = [point.x, point.y].map(|px| (f64::from(px) * 100.0).round());
        let (command, [from_x, from_y]) = last.map_or(('M', [0.0; 2]), |last| ('l', last));
        data += &format!("{command}{} {}", (x - from_x) / 100.0, (y - from_y) / 100.0);
        last = Some([x, y]);
    }
    data
}

/// The shapes of a map are all polygons.
fn path_data(path: &Path) -> String {
    let (mut data, mut ring) = (String::new(), Vec::new());
    for segment in path.segments() {
        match segment {
            PathSegment::Close => data += &(line_data(ring.drain(..)) + "z"),
            PathSegment::MoveTo(to)
            | PathSegment::LineTo(to)
            | PathSegment::QuadTo(_, to)
            | PathSegment::CubicTo(_, _, to) => ring.push(Point::new(to.x, to.y)),
        }
    }
    data
}

/// The outlines of letters, with their curves.
fn curve_data(path: &Path) -> String {
    let command = |letter: char, points: &[tiny_skia::Point]| {
        let numbers: Vec<_> = points.iter().map(|at| format!("{:.2} {:.2}", at.x, at.y)).collect();
        format!("{letter}{}", numbers.join(" "))
    };
    let segment = |segment| match segment {
        PathSegment::MoveTo(to) => command('M', &[to]),
        PathSegment::LineTo(to) => command('L', &[to]),
        PathSegment::QuadTo(control, to) => command('Q', &[control, to]),
        PathSegment::CubicTo(first, second, to) => command('C', &[first, second, to]),
        PathSegment::Close => command('Z', &[]),
    };
    path.segments().map(segment).collect()
}

/// The outline of a line: down its left side, round the end, and back up its right.
fn ribbon_data(line: &Line) -> String {
    let points = line.points();
    let last = points.len().saturating_sub(1);
    let offset = |index: usize| {
        let way = points[(index + 1).min(last)].at - points[index.saturating_sub(1)].at;
        polyline::left_normal(way) * (0.5 * points[index].width_px)
    };
    let left = (0..points.len()).map(|index| points[index].at + offset(index));
    let right = (0..points.len()).rev().map(|index| points[index].at - offset(index));
    let tip = points.last().map(|point| point.at + Point::new(-offset(last).y, offset(last).x));
    line_data(left.chain(tip).chain(right)) + "z"
}
