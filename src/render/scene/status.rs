//! A line of text over the picture.

use tiny_skia::{FillRule, Mask, Transform};

use super::{
    Drawing,
    drawing::{Paint, Vertex},
};
use crate::{
    grid::Point,
    render::text::{Face, Fonts},
};

/// The em of the text, before scaling. The bar's other sizes are in ems.
const EM_PX: f32 = 20.0;

/// Text on a dark bar in the top left corner. It is set again only when it changes.
#[derive(Default)]
pub struct StatusLine {
    text: String,
    scale: f32,
    boxes: Vec<[Vertex; 4]>,
}

impl StatusLine {
    /// Adds `text` over all that is in the drawing, enlarged by the display's `scale`.
    pub fn draw(&mut self, text: &str, scale: f32, drawing: &mut Drawing) {
        if self.text != text || self.scale != scale {
            self.scale = scale;
            text.clone_into(&mut self.text);
            self.boxes.clear();
            self.set();
        }
        self.boxes.iter().for_each(|&corners| drawing.add_quad(corners));
    }

    /// Every run of equally covered pixels becomes a box, so that back ends need no textures.
    fn set(&mut self) -> Option<()> {
        let em = EM_PX * self.scale;
        let fonts = Fonts::default();
        // A message about the scene's text may quote any character, and must show all the same.
        let drawable = |it: char| match fonts.check(&it.to_string()) {
            Ok(()) => it.to_string(),
            Err(_) => it.escape_unicode().to_string(),
        };
        let text: String = self.text.chars().map(drawable).collect();
        let (font, height) = (fonts.font(Face::Bold, em), (1.6 * em) as u32);
        let width = ((font.width_px(&text) + 1.2 * em) as u32).min(4096);
        let mut mask = Mask::new(width, height)?;
        let outline = font.set(&text, |along| Point::new(0.6 * em + along, 1.1 * em)).outline?;
        mask.fill_path(&outline, FillRule::Winding, true, Transform::identity());
        self.add_box([0, 0], [width as usize, height as usize], [0.02, 0.07, 0.13, 0.65]);
        for (y, row) in mask.data().chunks(width as usize).enumerate() {
            let mut x = 0;
            for run in row.chunk_by(PartialEq::eq) {
                if run[0] > 0 {
                    let white = [1.0, 1.0, 1.0, f32::from(run[0]) / 255.0];
                    self.add_box([x, y], [x + run.len(), y + 1], white);
                }
                x += run.len();
            }
        }
        Some(())
    }

    fn add_box(&mut self, [left, top]: [usize; 2], [right, bottom]: [usize; 2], color: [f32; 4]) {
        let corners = [[left, top], [right, top], [right, bottom], [left, bottom]];
        self.boxes.push(corners.map(|corner| {
            let at_px = corner.map(|side| side as f32);
            Vertex { at_px, color, data: [0.0; 4], paint: Paint::Flat as u32 }
        }));
    }
}
