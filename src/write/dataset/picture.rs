//! A PNG of one maze, a pixel a cell.

use std::io;

use crate::dataset::Sample;
use crate::grid::push_cells;
use crate::simd::InstructionSet;

/// Wall, open, source and target.
const PALETTE: [[u8; 3]; 4] = [[0, 0, 0], [255, 255, 255], [0, 255, 0], [255, 0, 0]];

pub(super) fn encode<'a>(
    set: InstructionSet,
    samples: impl Iterator<Item = &'a Sample>,
    [out]: &mut [Vec<u8>; 1],
) -> io::Result<()> {
    for sample in samples {
        let ([rows, cols], mut pixels) = (sample.size(), Vec::new());
        sample.mark_ends(push_cells(set, &sample.maze.grid, [rows, cols], [0, 1], &mut pixels), cols as usize, [2, 3]);
        let mut encoder = png::Encoder::new(&mut *out, cols, rows);
        // Plain colours, since a script that opens a palette image as an array sees only its indices.
        encoder.set_color(png::ColorType::Rgb);
        let colours: Vec<_> = pixels.iter().map(|&pixel| PALETTE[usize::from(pixel)]).collect();
        let mut writer = encoder.write_header()?;
        writer.write_image_data(colours.as_flattened())?;
        writer.finish()?;
    }
    Ok(())
}
