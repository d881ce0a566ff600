use std::io::{self, Write};

use super::canvas::Canvas;
use super::font::Align;
use super::picture::{self, CAPTION, MARGIN, Picture};
use crate::grid::Grid;
use crate::render::{Scene, palette};

/// In pixels: the width to aim for, and the bounds on a tile. The least holds an id and a distance.
const WANTED_WIDTH: u32 = 1500;
const LEAST_TILE: u32 = 170;
const MAX_TILE: u32 = 400;
const CAPTION_SIZE: f32 = 10.0;

/// A contact sheet: many mazes in rows, each over its id and distance. Only one scene is needed at a time.
pub struct Sheet {
    canvas: Canvas,
    tile: [u32; 2],
    columns: u32,
    places: std::ops::Range<u32>,
}

impl Sheet {
    /// An empty sheet with a place for each of `grids`.
    pub fn new<'a>(grids: impl ExactSizeIterator<Item = &'a Grid>) -> Self {
        let count = grids.len() as u32;
        let columns = count.saturating_sub(1).isqrt() + 1;
        let wanted = (WANTED_WIDTH / columns).clamp(LEAST_TILE, MAX_TILE);
        let size = |grid: &Grid| {
            let longer = grid.rows().max(grid.cols()).max(1);
            let side = picture::span(longer, wanted, wanted * 3 / 2);
            [grid.cols(), grid.rows()].map(|cells| (side * cells).div_ceil(longer))
        };
        let tile = grids.map(size).fold([LEAST_TILE, 1], |tile, size| [0, 1].map(|axis| tile[axis].max(size[axis])));
        let canvas = Canvas::new(
            columns * (tile[0] + MARGIN) + MARGIN,
            count.div_ceil(columns) * (tile[1] + CAPTION + MARGIN / 2) + MARGIN,
        );
        Self { canvas, tile, columns, places: 0..count }
    }

    /// Draws `scene` in the next place.
    ///
    /// # Panics
    /// If every place is taken.
    pub fn add(&mut self, scene: &Scene) {
        let (place, [width, height]) = (self.places.next().expect("the sheet has a free place"), self.tile);
        let left = MARGIN + place % self.columns * (width + MARGIN);
        let bottom = MARGIN + place / self.columns * (height + CAPTION + MARGIN / 2) + height;
        let mut picture = Picture::within(scene, self.tile);
        let drawn = picture.size();
        picture.origin = [left + (width - drawn[0]) / 2, bottom - drawn[1]];
        picture.draw(&mut self.canvas);

        let (inset, middle) = ((width - drawn[0].max(LEAST_TILE)) / 2, (bottom + CAPTION / 2 + 1) as f32);
        let (id, start) = (format!("#{} ", scene.subject.id), [(left + inset) as f32, middle]);
        let after_id = " ".repeat(id.len()) + &picture::outcome(scene);
        self.canvas.write(&id, start, Align::Left, CAPTION_SIZE, palette::FAINT);
        self.canvas.write(&after_id, start, Align::Left, CAPTION_SIZE, palette::WALL);
    }

    /// Writes the sheet.
    pub fn write_png(&self, out: impl Write) -> io::Result<()> {
        self.canvas.write_png(out)
    }
}
