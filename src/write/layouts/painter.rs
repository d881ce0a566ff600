//! A maze as pixels.

use std::io;

use super::options::LayoutOptions;
use crate::dataset::{Labeller, Sample, Schema};
use crate::error::{Error, Message, message};
use crate::grid::push_cells;

/// The places of the [colours](super::options::Colours).
const ENDS: [u8; 2] = [0, 1];
const WALL_AND_OPEN: [u8; 2] = [3, 2];
const PATH: u8 = 4;

/// Paints mazes as the options say. It owns its buffers.
#[derive(Clone)]
pub(super) struct Painter {
    colours: [[u8; 3]; 5],
    /// The side of a cell.
    pub pixels: u32,
    pub solution: bool,
    cells: Vec<u8>,
    picture: Vec<u8>,
}

impl Painter {
    pub fn new(options: &LayoutOptions) -> Self {
        let (colours, pixels) = (options.colours.unwrap_or_default().get(), options.pixels.map_or(1, u32::from));
        Self { colours, pixels, solution: options.solution, cells: Vec::new(), picture: Vec::new() }
    }

    /// Notes the memory that the pictures take, or says that they are too large.
    pub fn adapt(&self, schema: &mut Schema) -> Result<(), Message> {
        /// A picture is whole in memory on each thread, at three bytes a pixel.
        const MOST_PIXELS: u128 = 1 << 28;
        let cell = u128::from(self.pixels).pow(2);
        if self.pixels > 1 && schema.frame_area().max(1) as u128 * cell > MOST_PIXELS {
            return Err(message! { "enlarges a picture to at most 2^28 pixels; lower " [Pixels] });
        }
        schema.layout_bytes = 3 * cell as usize;
        Ok(())
    }

    /// Appends the red, green and blue of each pixel, with the maze in the top left of a frame of walls.
    pub fn push_pixels(&mut self, labeller: &mut Labeller, sample: &Sample, frame: [u32; 2], out: &mut Vec<u8>) {
        let (cols, pixels) = (frame[1] as usize, self.pixels as usize);
        self.cells.clear();
        let cells =
            push_cells(labeller.rules().instruction_set, &sample.maze.grid, frame, WALL_AND_OPEN, &mut self.cells);
        if let Some(path) = self.solution.then(|| labeller.path(sample)).flatten() {
            sample.maze.source.follow(path).for_each(|at| cells[at.row as usize * cols + at.col as usize] = PATH);
        }
        sample.mark_ends(cells, cols, ENDS);
        let (start, line) = (out.len(), 3 * cols * pixels);
        out.resize(start + cells.len() * 3 * pixels * pixels, 0);
        for (lines, cells) in out[start..].chunks_exact_mut(line * pixels).zip(cells.chunks_exact(cols)) {
            let blocks = lines.as_chunks_mut().0.chunks_exact_mut(pixels);
            blocks.zip(cells).for_each(|(block, &cell)| block.fill(self.colours[usize::from(cell)]));
            (1..pixels).for_each(|copy| lines.copy_within(..line, copy * line));
        }
    }

    pub fn push_png(
        &mut self,
        labeller: &mut Labeller,
        sample: &Sample,
        compression: png::Compression,
        out: &mut Vec<u8>,
    ) -> Result<(), Error> {
        let mut picture = std::mem::take(&mut self.picture);
        picture.clear();
        self.push_pixels(labeller, sample, sample.size(), &mut picture);
        self.picture = picture;
        let [height, width] = sample.size().map(|side| side * self.pixels);
        let mut encoder = png::Encoder::new(out, width, height);
        // Plain colours, since a script that opens a palette image as an array sees only its indices.
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(compression);
        let write = |mut writer: png::Writer<_>| writer.write_image_data(&self.picture).and_then(|()| writer.finish());
        encoder.write_header().and_then(write).map_err(io::Error::from).map_err(Error::io("the output"))
    }
}
