//! The files and folders that hold the splits of a dataset, and their names.

use std::path::{Path, PathBuf};

use arrow_array::RecordBatch;

use crate::dataset::Splits;
use crate::error::{Error, message};
use crate::stream::is_on_disk;
use crate::write::{Compression, OutputFormat};

/// One split. Its count is known only if the format is not [unplanned](super::format::Capacity::unplanned).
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

/// A file in `format` for each split. `mazes.npz` becomes `mazes-train.npz`.
pub(super) fn file_for_each(
    path: Option<&Path>,
    splits: &[SplitPlan],
    format: OutputFormat,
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
        Ok(Store::file(FilePlan::new(path, format, split.count)))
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
