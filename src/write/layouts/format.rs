//! What every form of dataset must say about itself, and what several of them share.

use std::path::{Path, PathBuf};

use arrow_array::RecordBatch;

use super::options::LayoutOptions;
use crate::dataset::{Label, Planes, Recipe, Sample, Schema, Splits};
use crate::error::{Error, Message, Setting, message};
use crate::grid::Moves;
use crate::stream::is_on_disk;
use crate::table::Mazes;
use crate::write::{Compression, OutputFormat, TableFormat};

pub(super) const WRITE_A_TABLE: &str = "write .npz, .parquet, .jsonl or .csv";

/// A form of dataset.
pub(crate) trait MazeFormat: Sync {
    /// What messages call it.
    fn name(&self) -> Message;

    fn capacity(&self) -> Capacity;

    /// Those of the [`LayoutOptions`] that shape it.
    fn settings(&self) -> &'static [Setting] {
        &[]
    }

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

    /// The rows to add to the first files of a store. For a [whole folder](Shape::WholeFolder), a last table has the
    /// `name` and the `bytes` of a new file in each row.
    fn tables(&self, mazes: &mut Mazes) -> Result<Vec<RecordBatch>, Error>;

    /// The one table that stands for those, if the mazes are not written.
    fn in_memory(&self, mazes: &mut Mazes) -> Result<RecordBatch, Error> {
        Ok(self.tables(mazes)?.swap_remove(0))
    }
}

/// What a format can hold.
#[derive(Clone, Copy, Default)]
pub(crate) struct Capacity {
    /// Distances and any labels.
    pub labels: bool,
    pub costs: bool,
    pub walls_between: bool,
    pub several_targets: bool,
    /// Only mazes that have a source and a target.
    pub needs_ends: bool,
    /// Ends that lie on a wall or on each other, which marks in the grid cannot show.
    pub any_ends: bool,
    /// Mazes whose count, sizes and names are not known before the first is written.
    pub unplanned: bool,
    /// Names, which the reader may mistake for something else.
    pub ambiguous_names: bool,
}

impl Capacity {
    /// That of a table whose rows each set a task: a maze with marks for its two ends, and its answer.
    pub fn of_tasks(format: OutputFormat) -> Self {
        Self { labels: true, needs_ends: true, unplanned: format.table() == TableFormat::Jsonl, ..Self::default() }
    }
}

impl dyn MazeFormat + '_ {
    /// Fails if one of `options` would have no effect.
    pub fn refuse_idle(&self, options: &LayoutOptions) -> Result<(), Error> {
        let is_idle =
            |(setting, value): &(Setting, Option<String>)| value.is_some() && !self.settings().contains(setting);
        options.settings().into_iter().find(is_idle).map_or(Ok(()), |(idle, _)| {
            let layout = if LayoutOptions::FOR_PROMPTS.contains(&idle) { "prompts" } else { "images" };
            Err(Error::Usage(message! { (idle) " is for " [Layout = layout] "; give that, or leave it out" }))
        })
    }

    /// Fails if this format has no place for the labels or the costs of `schema`.
    pub fn check_capacity(&self, schema: &Schema) -> Result<(), Error> {
        let Capacity { labels, costs, .. } = self.capacity();
        let what = match () {
            () if !labels && !schema.labels.is_empty() => message! { [Labels] },
            () if !costs && schema.costs.is_some() => "the costs of cells".into(),
            () => return Ok(()),
        };
        Err(self.needs(message! { "has no place for " (what) "; {WRITE_A_TABLE}, with no layout" }))
    }

    /// Fits the user's `schema` to this format, or says why it cannot be.
    pub fn fit(&self, schema: &mut Schema) -> Result<(), Error> {
        self.check_capacity(schema)?;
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
        } else if maze.grid.lattice().is_some() && !self.capacity().walls_between {
            message!("walls between cells; write .txt, .jsonl or .parquet")
        } else if maze.grid.lattice().is_some_and(|lattice| !lattice.has_level_wall()) {
            message!("a drawing with no wall above or below any cell; give it a border")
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
    pub shape: Shape,
    pub files: Vec<FilePlan>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Shape {
    File,
    /// A folder in which some files are replaced.
    Folder,
    /// A folder that is replaced with all that is in it.
    WholeFolder,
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
        Self { path: file.path.clone(), shape: Shape::File, files: vec![file] }
    }

    pub fn folder(path: PathBuf, files: Vec<FilePlan>) -> Self {
        Self { path: Some(path), shape: Shape::Folder, files }
    }

    pub fn whole_folder(path: PathBuf, files: Vec<FilePlan>) -> Self {
        Self { path: Some(path), shape: Shape::WholeFolder, files }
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

/// Fails unless the moves are the only ones that a layout knows.
pub(super) fn four_moves(schema: &Schema) -> Result<(), Message> {
    if schema.moves == Moves::Four { Ok(()) } else { Err(message! { "is for 4 moves; leave out " [Moves] }) }
}
