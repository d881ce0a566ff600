//! A folder with a PNG for each maze and a `metadata.csv`, as the `imagefolder` of Hugging Face loads it.
//!
//! The table also has each maze's `grid`, so the folder is read back from that, whatever its colours and its scale.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;
use std::sync::Arc;

use arrow_array::{BinaryArray, RecordBatch};
use arrow_buffer::OffsetBuffer;

use super::format::{Capacity, MazeFormat};
use super::options::LayoutOptions;
use super::painter::Painter;
use super::store::{FilePlan, SplitPlan, Store};
use crate::dataset::{Label, Planes, Schema};
use crate::error::{Error, Message, Setting, message};
use crate::table::{Mazes, NamedArray, shaped, table_of};
use crate::write::TableFormat;

const METADATA: &str = "metadata.csv";

pub struct Images(Painter);

impl Images {
    pub fn new(options: &LayoutOptions) -> Self {
        Self(Painter::new(options))
    }
}

impl MazeFormat for Images {
    fn name(&self) -> Message {
        message! { [Layout = "images"] }
    }

    fn capacity(&self) -> Capacity {
        Capacity { ambiguous_names: true, ..Capacity::of_tasks(TableFormat::Csv.into()) }
    }

    fn settings(&self) -> &'static [Setting] {
        LayoutOptions::FOR_PICTURES
    }

    fn adapt(&self, schema: &mut Schema) -> Result<(), Message> {
        schema.planes = Planes::Drawn;
        schema.labels.push(Label::Directions);
        self.0.adapt(schema)
    }

    fn stores(&self, path: Option<&Path>, splits: &[SplitPlan], _: &Schema) -> Result<Vec<Store>, Error> {
        let store = |split: &SplitPlan| {
            let root = path.expect("a folder has a path");
            let folder = split.name.map_or_else(|| root.components().collect(), |name| root.join(name));
            if folder.file_name().is_none() {
                return Err(Error::Usage(
                    message! { "the pictures replace a whole folder; give " [Output] " its name" },
                ));
            }
            let table = FilePlan::new(folder.join(METADATA), TableFormat::Csv, split.count);
            refuse_other_files(&folder).map(|()| Store::whole_folder(folder, vec![table]))
        };
        splits.iter().map(store).collect()
    }

    fn is_store(&self, path: &Path, root: &Path, _: &Schema) -> bool {
        path.parent() == Some(root) && (path.ends_with(METADATA) || path.join(METADATA).is_file())
    }

    fn tables(&self, mazes: &mut Mazes) -> Result<Vec<RecordBatch>, Error> {
        let (samples, mut painter, mut files) = (mazes.samples, self.0.clone(), mazes.memory.vec());
        let names = mazes.texts(|_, row, out| out.extend(format!("{:06}.png", samples[row].index).bytes()))?;
        let mut columns = vec![NamedArray::new("file_name", names.clone()), mazes.grids()?];
        for (which, end) in ["source", "target"].into_iter().enumerate() {
            columns
                .push(NamedArray::new(end, mazes.ends(which)?).spread(&[format!("{end}_row"), format!("{end}_col")]));
        }
        columns.push(mazes.distances());
        mazes.push_extras(&mut columns)?;

        let mut lengths = Vec::new();
        for sample in samples {
            let start = files.len();
            painter.push_png(mazes.labeller, sample, png::Compression::Fastest, &mut files)?;
            lengths.push(files.len() - start);
        }
        let files = Arc::new(BinaryArray::new(OffsetBuffer::from_lengths(lengths), mazes.memory.lend(files), None));
        Ok(vec![table_of(columns), table_of([NamedArray::new("name", names), NamedArray::new("bytes", files)])])
    }

    fn in_memory(&self, mazes: &mut Mazes) -> Result<RecordBatch, Error> {
        let (mut painter, mut pixels, frame) = (self.0.clone(), mazes.memory.vec(), mazes.schema.frame);
        mazes.samples.iter().for_each(|sample| painter.push_pixels(mazes.labeller, sample, frame, &mut pixels));
        let [height, width] = frame.map(|side| (side * painter.pixels) as usize);
        let mut columns = vec![NamedArray::new("image", shaped(mazes.memory.numbers(pixels), &[height, width, 3]))];
        columns.extend(mazes.solved()?);
        mazes.push_extras(&mut columns)?;
        Ok(table_of(columns))
    }
}

/// An old folder is replaced as a whole, so it may hold nothing but what this layout writes.
fn refuse_other_files(folder: &Path) -> Result<(), Error> {
    let is_picture =
        |name: &str| name.strip_suffix(".png").is_some_and(|stem| stem.bytes().all(|digit| digit.is_ascii_digit()));
    let is_ours = starts_with(&folder.join(METADATA), *b"file_name,grid,");
    let entries = match folder.read_dir() {
        Err(missing) if missing.kind() == ErrorKind::NotFound => return Ok(()),
        entries => entries.map_err(Error::io(folder.display()))?,
    };
    for entry in entries {
        let name = entry.map_err(Error::io(folder.display()))?.file_name();
        if !is_ours || !name.to_str().is_some_and(|name| name == METADATA || is_picture(name)) {
            let cause = message! { "the pictures would replace this folder, but it holds {name:?}; give " [Output] " a new one" };
            return Err(Error::unusable(folder.display(), cause));
        }
    }
    Ok(())
}

fn starts_with<const N: usize>(file: &Path, start: [u8; N]) -> bool {
    let mut head = [0; N];
    file.is_file() && File::open(file).and_then(|mut file| file.read_exact(&mut head)).is_ok() && head == start
}
