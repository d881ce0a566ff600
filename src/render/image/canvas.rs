//! Pixels, and smooth shapes to draw on them.

use std::io::{self, Write};
use std::ops::Range;

use crate::render::palette::{self, Colour};

/// Pixels right of and below the top left corner.
pub(super) type Spot = [f32; 2];

#[derive(Clone)]
pub(super) struct Canvas {
    pub width: u32,
    pub height: u32,
    pub pixels: Vec<Colour>,
}

impl Canvas {
    pub fn new(width: u32, height: u32) -> Self {
        Self { width, height, pixels: vec![palette::WHITE; width as usize * height as usize] }
    }

    /// Fills a rectangle, which must be inside the canvas.
    pub fn fill(&mut self, [left, top]: [u32; 2], [width, height]: [u32; 2], colour: Colour) {
        for y in top..top + height {
            self.pixels[y as usize * self.width as usize + left as usize..][..width as usize].fill(colour);
        }
    }

    /// Fills a square that reaches `radius` from its centre. A `corner` radius as large as that makes it a disc.
    pub fn badge(&mut self, centre: Spot, radius: f32, corner: f32, colour: Colour) {
        let [columns, rows] = self.around(centre, centre, radius);
        for (x, y) in rows.flat_map(|y| columns.clone().map(move |x| (x, y))) {
            let past = |pixel: usize, middle: f32| ((pixel as f32 + 0.5 - middle).abs() - (radius - corner)).max(0.0);
            self.blend(x, y, colour, corner + 0.5 - past(x, centre[0]).hypot(past(y, centre[1])));
        }
    }

    /// Draws a line through `spots`, with round ends and joins.
    pub fn stroke(&mut self, spots: &[Spot], width: f32, colour: Colour) {
        let corner = |pick: fn(f32, f32) -> f32| spots.iter().copied().reduce(|a, b| [0, 1].map(|i| pick(a[i], b[i])));
        let (Some(least), Some(most)) = (corner(f32::min), corner(f32::max)) else { return };
        let radius = width / 2.0;
        let [columns, rows] = self.around(least, most, radius);
        // Segments overlap where they join, so each pixel is painted once, by the most that any of them covers it.
        let mut cover = vec![0.0_f32; columns.len() * rows.len()];
        let index = |x: usize, y: usize| (y - rows.start) * columns.len() + x - columns.start;
        for (&from, &to) in spots.iter().zip(spots.iter().skip(1).chain(spots.last())) {
            let [near_columns, near_rows] = self.around(from, to, radius);
            for (x, y) in near_rows.flat_map(|y| near_columns.clone().map(move |x| (x, y))) {
                let covered = radius + 0.5 - distance_to_segment([x as f32 + 0.5, y as f32 + 0.5], from, to);
                cover[index(x, y)] = cover[index(x, y)].max(covered);
            }
        }
        for (x, y) in rows.clone().flat_map(|y| columns.clone().map(move |x| (x, y))) {
            self.blend(x, y, colour, cover[index(x, y)]);
        }
    }

    pub fn write_png(&self, out: impl Write) -> io::Result<()> {
        let mut encoder = png::Encoder::new(out, self.width, self.height);
        encoder.set_color(png::ColorType::Rgb);
        let written = encoder.write_header().and_then(|mut writer| {
            writer.write_image_data(self.pixels.as_flattened())?;
            writer.finish()
        });
        written.map_err(|error| match error {
            png::EncodingError::IoError(error) => error,
            error => io::Error::other(error),
        })
    }

    /// The columns and rows of the pixels within `reach` of the box between two spots.
    fn around(&self, one: Spot, other: Spot, reach: f32) -> [Range<usize>; 2] {
        [(0, self.width), (1, self.height)].map(|(axis, size)| {
            let (least, most) = (one[axis].min(other[axis]) - reach, one[axis].max(other[axis]) + reach);
            least as usize..(most.ceil() as usize).min(size as usize)
        })
    }

    fn blend(&mut self, x: usize, y: usize, colour: Colour, cover: f32) {
        if cover > 0.0 {
            let pixel = &mut self.pixels[y * self.width as usize + x];
            *pixel = palette::mix(*pixel, colour, cover.min(1.0));
        }
    }
}

fn distance_to_segment([x, y]: Spot, [from_x, from_y]: Spot, [to_x, to_y]: Spot) -> f32 {
    let ([x, y], [run, rise]) = ([x - from_x, y - from_y], [to_x - from_x, to_y - from_y]);
    let along = ((x * run + y * rise) / (run * run + rise * rise).max(f32::EPSILON)).clamp(0.0, 1.0);
    ((x - along * run).powi(2) + (y - along * rise).powi(2)).sqrt()
}
