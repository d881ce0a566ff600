//! What every form of dataset must say about itself, and what several of them share.

use std::path::{Path, PathBuf};

use arrow_array::RecordBatch;

use crate::dataset::{Label, Planes, Recipe, Sample, Schema, Splits};
use crate::error::{Error, Message, message};
use crate::stream::is_on_disk;
use crate::table::Mazes;
use crate::write::{Compression, OutputFormat};

pub(super) const WRITE_A_TABLE: &str = "write .npz, .parquet, .jsonl or .csv";

/// A form of dataset.
pub(crate) trait MazeFormat: Sync {
    /// What messages call it.
    fn name(&self) -> Message;

    fn capacity(&self) -> Capacity;

    /// Sets the columns that [`Self::tables`] reads, or says what this format needs. The words follow its name.
    fn adapt(&self, _schema: &mut Schema) -> Result<(), Message> {
        Ok(())
    }

    /// Says what this format needs, if it cannot hold every maze that `recipe` may give.
    fn check_recipe(&self, _recipe: &Recipe) -> Result<(), Message> {
        Ok(())
    }

    /// What it cannot hold of `sample`, beyond what its capacity says.
    fn misfit(&self, _sample: &Sample) -> Option<Message> {
        None
    }

    /// The files to write: a store for each split, or one for all of them.
    fn stores(&self, path: Option<&Path>, splits: &[SplitPlan], schema: &Schema) -> Result<Vec<Store>, Error>;

    /// Whether `path`, which lies beside its stores, is a store that another run has left. `root` names the dataset.
    fn is_store(&self, path: &Path, root: &Path, _schema: &Schema) -> bool {
        is_split_file(path, root)
    }

    /// The rows to add to the first files of a store.
    fn tables(&self, mazes: &mut Mazes) -> Result<Vec<RecordBatch>, Error>;
}

/// What a format can hold.
#[derive(Clone, Copy, Default)]
pub(crate) struct Capacity {
    /// Distances and any labels.
    pub labels: bool,
    pub several_targets: bool,
    /// Ends that lie on a wall or on each other, which marks in the grid cannot show.
    pub any_ends: bool,
    /// Mazes whose count, sizes and names are not known before the first is written.
    pub unplanned: bool,
    /// Names, which the reader may mistake for something else.
    pub ambiguous_names: bool,
}

impl dyn MazeFormat + '_ {
    /// Fits the user's `schema` to this format, or says why it cannot be.
    pub fn fit(&self, schema: &mut Schema) -> Result<(), Error> {
        if !self.capacity().labels && !schema.labels.is_empty() {
            return Err(self.needs(message! { "has no place for " [Labels] "; {WRITE_A_TABLE}, with no layout" }));
        }
        schema.planes = Planes::Flat;
        self.adapt(schema).map_err(|words| self.needs(words))
    }

    pub fn needs(&self, words: Message) -> Error {
        Error::Usage(message! { (self.name()) " " (words) })
    }

    /// Why this format cannot hold `sample` as it is, if it cannot.
    pub fn refusal(&self, sample: &Sample) -> Option<Message> {
        let (maze, Capacity { several_targets, any_ends, .. }) = (&sample.maze, self.capacity());
        let what = if !several_targets && maze.targets.len() > 1 {
            message! { "several targets; choose one with " [Target] ", or write .txt, .jsonl or .csv" }
        } else if !any_ends && sample.source().iter().chain(&maze.targets).any(|&end| !maze.grid.is_open(end)) {
            message!("a source or target that is on a wall; {WRITE_A_TABLE}")
        } else if !any_ends && maze.targets.contains(&maze.source) {
            message!("a source that is also the target; {WRITE_A_TABLE}")
        } else {
            self.misfit(sample)?
        };
        Some(message! { (self.name()) " cannot hold " (what) })
    }
}

/// The misfit of a format that has no place for names.
pub(super) fn nameless(sample: &Sample) -> Option<Message> {
    (!sample.name.is_empty()).then(|| message! { "this maze's name; give " [DropNames] ", or {WRITE_A_TABLE}" })
}

/// One split. Its count is known only if the format is not [unplanned](Capacity::unplanned).
#[derive(Clone, Copy)]
pub(crate) struct SplitPlan<'a> {
    /// Nothing if the dataset is not divided.
    pub name: Option<&'a str>,
    pub count: usize,
}

impl<'a> SplitPlan<'a> {
    /// `counts` may be empty if they are not known.
    pub fn each_of(splits: &'a Splits, counts: &[u64]) -> impl Iterator<Item = Self> {
        let counts = counts.iter().map(|&count| count as usize).chain(std::iter::repeat(0));
        splits.names().zip(counts).map(|(name, count)| Self { name: splits.are_named().then_some(name), count })
    }

    /// Other projects train on a dataset that is not divided.
    pub fn name_or_train(&self) -> &str {
        self.name.unwrap_or("train")
    }

    /// Its place among the only names that a layout knows.
    pub fn place_among(&self, known: &[&str]) -> Result<usize, Error> {
        let name = self.name_or_train();
        let unknown = || Error::usage(format!("this layout has no split called {name}; use {}", known.join(", ")));
        known.iter().position(|&other| other == name).ok_or_else(unknown)
    }
}

/// The file or the folder that holds a split.
pub(crate) struct Store {
    /// Nothing for standard output.
    pub path: Option<PathBuf>,
    pub is_folder: bool,
    pub files: Vec<FilePlan>,
}

pub(crate) struct FilePlan {
    pub path: Option<PathBuf>,
    pub format: OutputFormat,
    pub rows: usize,
    /// What it holds before the first maze.
    pub start: Box<dyn Iterator<Item = RecordBatch>>,
}

impl FilePlan {
    pub fn new(path: impl Into<Option<PathBuf>>, format: impl Into<OutputFormat>, rows: usize) -> Self {
        Self { path: path.into(), format: format.into(), rows, start: Box::new(std::iter::empty()) }
    }

    pub fn starting_with(self, tables: impl IntoIterator<Item = RecordBatch> + 'static) -> Self {
        Self { start: Box::new(tables.into_iter()), ..self }
    }
}

impl Store {
    pub fn file(file: FilePlan) -> Self {
        Self { path: file.path.clone(), is_folder: false, files: vec![file] }
    }

    pub fn folder(path: PathBuf, files: Vec<FilePlan>) -> Self {
        Self { path: Some(path), is_folder: true, files }
    }
}

/// A file for each split, as `plan` makes it from a path and a count. `mazes.npz` becomes `mazes-train.npz`.
pub(super) fn file_for_each(
    path: Option<&Path>,
    splits: &[SplitPlan],
    plan: impl Fn(Option<PathBuf>, usize) -> FilePlan,
) -> Result<Vec<Store>, Error> {
    let store = |split: &SplitPlan| {
        let path = match (split.name, path) {
            (None, _) => path.map(Path::to_owned),
            (Some(name), Some(path)) if is_on_disk(path) && !path.is_dir() => Some(with_split(path, name)),
            _ => {
                return Err(Error::Usage(
                    message! { [Split] " writes a file for each split; name them with " [Output] },
                ));
            }
        };
        Ok(Store::file(plan(path, split.count)))
    };
    splits.iter().map(store).collect()
}

fn with_split(path: &Path, split: &str) -> PathBuf {
    let (compression, rest) = Compression::split_off(path);
    let mut name = rest.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{split}"));
    let extensions = rest.extension().into_iter().chain(compression.and(path.extension()));
    extensions.fold(path.with_file_name(name), |path, extension| path.with_added_extension(extension))
}

/// The manifest that lies beside a store.
pub(crate) fn manifest_of(store: &Path) -> PathBuf {
    store.with_added_extension("manifest.json")
}

/// Whether `path` is the file that a split of `root` would have. A manifest, if it has one, settles that: in
/// `mazes-hard.npz`, `hard` may be part of the name of another dataset.
pub(super) fn is_split_file(path: &Path, root: &Path) -> bool {
    let name_of = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let (name, pattern) = (name_of(path), name_of(&with_split(root, "\0")));
    let split = pattern.split_once('\0').and_then(|(start, end)| name.strip_prefix(start)?.strip_suffix(end));
    split.filter(|split| !split.contains('.')).is_some_and(|split| match std::fs::read(manifest_of(path)) {
        Ok(json) => serde_json::from_slice(&json).is_ok_and(|json: serde_json::Value| json["splits"][split].is_u64()),
        Err(_) => true,
    })
}

/// Fits `schema` to a layout that draws a path on squares of one size.
pub(super) fn squares_with_paths(schema: &mut Schema) -> Result<(), Message> {
    if schema.frame[0] != schema.frame[1] || schema.has_sizes || schema.frame[0] < 3 {
        return Err("needs square mazes of one size, 3x3 or more".into());
    }
    (schema.labels, schema.planes) = (vec![Label::Mask], Planes::Padded);
    Ok(())
}
