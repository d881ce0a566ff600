//! A PNG of one maze.

use std::path::Path;

use arrow_array::RecordBatch;

use super::format::{Capacity, MazeFormat, WRITE_A_TABLE, nameless};
use super::options::LayoutOptions;
use super::painter::Painter;
use super::store::{SplitPlan, Store, file_for_each};
use crate::dataset::{Sample, Schema};
use crate::error::{Error, Message, Setting, message};
use crate::table::{Mazes, numbers};
use crate::write::{OutputFormat, verbatim};

pub struct Picture(Painter);

impl Picture {
    pub fn new(options: &LayoutOptions) -> Self {
        Self(Painter::new(options))
    }
}

impl MazeFormat for Picture {
    fn name(&self) -> Message {
        "a PNG".into()
    }

    fn capacity(&self) -> Capacity {
        Capacity { several_targets: true, needs_ends: self.0.solution, ..Capacity::default() }
    }

    fn settings(&self) -> &'static [Setting] {
        LayoutOptions::FOR_PICTURES
    }

    fn adapt(&self, schema: &mut Schema) -> Result<(), Message> {
        self.0.adapt(schema)
    }

    fn misfit(&self, sample: &Sample) -> Option<Message> {
        let lacks_source = sample.source().is_none() && !sample.maze.targets.is_empty();
        let lone_target = || message! { "a target without a source; give " [Source] ", or {WRITE_A_TABLE}" };
        lacks_source.then(lone_target).or_else(|| nameless(sample))
    }

    fn stores(&self, path: Option<&Path>, splits: &[SplitPlan], _: &Schema) -> Result<Vec<Store>, Error> {
        if let Some(SplitPlan { count, .. }) = splits.iter().find(|split| split.count != 1) {
            return Err(Error::Usage(message! {
                "a PNG holds one maze, not {count}; for a picture of each, give " [Layout = "images"] " and name a folder with " [Output]
            }));
        }
        file_for_each(path, splits, OutputFormat::verbatim(None))
    }

    fn tables(&self, mazes: &mut Mazes) -> Result<Vec<RecordBatch>, Error> {
        let (mut painter, mut out) = (self.0.clone(), Vec::new());
        for sample in mazes.samples {
            painter.push_png(mazes.labeller, sample, png::Compression::default(), &mut out)?;
        }
        Ok(vec![verbatim(numbers(out))])
    }
}
