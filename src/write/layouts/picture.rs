//! A PNG of one maze, a pixel a cell.

use std::io;
use std::path::Path;

use arrow_array::RecordBatch;

use super::format::{Capacity, FilePlan, MazeFormat, SplitPlan, Store, WRITE_A_TABLE, file_for_each, nameless};
use crate::dataset::{Sample, Schema};
use crate::error::{Error, Message, message};
use crate::grid::push_cells;
use crate::simd::InstructionSet;
use crate::table::{Mazes, numbers};
use crate::write::{OutputFormat, verbatim};

/// Wall, open, source and target.
const PALETTE: [[u8; 3]; 4] = [[0, 0, 0], [255, 255, 255], [0, 255, 0], [255, 0, 0]];

pub struct Picture;

impl MazeFormat for Picture {
    fn name(&self) -> Message {
        "a PNG".into()
    }

    fn capacity(&self) -> Capacity {
        Capacity { several_targets: true, ..Capacity::default() }
    }

    fn misfit(&self, sample: &Sample) -> Option<Message> {
        let lacks_source = sample.source().is_none() && !sample.maze.targets.is_empty();
        let lone_target = || message! { "a target without a source; give " [Source] ", or {WRITE_A_TABLE}" };
        lacks_source.then(lone_target).or_else(|| nameless(sample))
    }

    fn stores(&self, path: Option<&Path>, splits: &[SplitPlan], _: &Schema) -> Result<Vec<Store>, Error> {
        if let Some(SplitPlan { count, .. }) = splits.iter().find(|split| split.count != 1) {
            return Err(Error::usage(format!("a PNG holds one maze, not {count}; write another format")));
        }
        file_for_each(path, splits, |path, count| FilePlan::new(path, OutputFormat::verbatim(None), count))
    }

    fn tables(&self, mazes: &mut Mazes) -> Result<Vec<RecordBatch>, Error> {
        let (set, mut out) = (mazes.labeller.rules().instruction_set, Vec::new());
        mazes.samples.iter().try_for_each(|sample| push_png(set, sample, &mut out)).map_err(Error::io("the output"))?;
        Ok(vec![verbatim(numbers(out))])
    }
}

fn push_png(set: InstructionSet, sample: &Sample, out: &mut Vec<u8>) -> io::Result<()> {
    let ([rows, cols], mut pixels) = (sample.size(), Vec::new());
    sample.mark_ends(push_cells(set, &sample.maze.grid, [rows, cols], [0, 1], &mut pixels), cols as usize, [2, 3]);
    let mut encoder = png::Encoder::new(out, cols, rows);
    // Plain colours, since a script that opens a palette image as an array sees only its indices.
    encoder.set_color(png::ColorType::Rgb);
    let colours: Vec<_> = pixels.iter().map(|&pixel| PALETTE[usize::from(pixel)]).collect();
    let mut writer = encoder.write_header()?;
    writer.write_image_data(colours.as_flattened())?;
    Ok(writer.finish()?)
}
