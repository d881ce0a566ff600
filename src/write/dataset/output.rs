//! The files of a dataset. None takes its place until all are complete.

use std::fs;
use std::path::{Path, PathBuf};

use arrow_array::RecordBatch;
use arrow_array::cast::AsArray;

use super::Destination;
use crate::dataset::{Schema, Splits};
use crate::error::{Error, message};
use crate::grid::CostRule;
use crate::read::{Input, ReadOptions};
use crate::stream::is_on_disk;
use crate::table::Mazes;
use crate::write::layouts::{Shape, SplitPlan, Store, manifest_of};
use crate::write::staged_folder::StagedFolder;
use crate::write::{Encoded, MazeFormat, OutputFormat, Sink, TableWriter, scratch_folder};

pub(crate) struct Output<'a> {
    inputs: &'a [PathBuf],
    /// The files and folders that hold the splits.
    paths: Vec<PathBuf>,
    /// The files of each split, or of all of them.
    stores: Vec<Vec<TableWriter>>,
    /// One for each store, if those are folders that are replaced as a whole.
    folders: Vec<StagedFolder>,
    /// Declared after the stores, so that it is dropped once their unfinished files are gone.
    new_folders: NewFolders,
}

impl<'a> Output<'a> {
    /// Prepares for `counts` mazes in the splits. The counts matter only to a format that plans ahead.
    pub fn create(
        destination: &Destination,
        format: &dyn MazeFormat,
        schema: &Schema,
        (splits, counts): (&Splits, &[u64]),
        inputs: &'a [PathBuf],
    ) -> Result<Self, Error> {
        let (root, scratch) = (destination.file(), scratch_folder(destination.file()));
        let stores = format.stores(root, &Vec::from_iter(SplitPlan::each_of(splits, counts)), schema)?;
        let paths = Vec::from_iter(stores.iter().filter_map(|store| store.path.clone()));
        let mut output =
            Self { inputs, paths, stores: Vec::new(), folders: Vec::new(), new_folders: NewFolders::default() };
        if let Some(root) = root.filter(|_| splits.are_named() || stores[0].shape != Shape::File) {
            output.refuse_stale_splits(|path| format.is_store(path, root, schema), schema)?;
        }
        for (split, Store { path, shape, files }) in stores.into_iter().enumerate() {
            match (path, shape) {
                (Some(folder), Shape::Folder) => output.new_folders.create(&folder)?,
                (Some(folder), Shape::WholeFolder) => {
                    folder.parent().map_or(Ok(()), |parent| output.new_folders.create(parent))?;
                    refuse_inputs_in(&folder, inputs)?;
                    output.folders.push(StagedFolder::create(&folder)?);
                }
                _ => {}
            }
            // A split may have no mazes, and its files still have their columns.
            let mut empty_tables = Mazes::none(schema, split, |none| format.tables(none))?.into_iter();
            let writers = files.into_iter().map(|file| {
                let staged = output.folders.last().zip(file.path.as_ref()).map(|(folder, path)| folder.place_of(path));
                let sink = Sink::create(staged.or(file.path).as_deref(), inputs)?;
                let mut writer = TableWriter::new(sink, file.format, scratch.clone()).with_rows(file.rows);
                file.start.chain(empty_tables.next()).try_for_each(|table| writer.write(&table)).map(|()| writer)
            });
            output.stores.push(writers.collect::<Result<_, _>>()?);
        }
        Ok(output)
    }

    /// Training code loads every split that it finds. One that another run left was divided by other shares, so its
    /// layouts may be among ours.
    fn refuse_stale_splits(&self, is_split: impl Fn(&Path) -> bool, schema: &Schema) -> Result<(), Error> {
        let Some(folder) = self.paths.first().and_then(|path| path.parent()) else { return Ok(()) };
        let is_known = |path: &Path| {
            self.paths.iter().chain(self.inputs).any(|known| same_file::is_same_file(known, path).unwrap_or(false))
        };
        // A folder that cannot be listed is missing, or writing to it will say what is wrong.
        let entries = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
        let others = entries.map(|entry| folder.join(entry.file_name()));
        let is_stale =
            |path: &PathBuf| is_split(path) && is_on_disk(path) && !is_known(path) && may_hold_mazes(path, schema);
        others.filter(is_stale).min().map_or(Ok(()), |stale| {
            let cause = "it seems that another run left this split, which may share mazes with the new ones; \
                         move it away, or write elsewhere";
            Err(Error::unusable(stale.display(), cause))
        })
    }

    /// The format of each file of a split.
    pub fn formats(&self) -> Vec<OutputFormat> {
        self.stores[0].iter().map(TableWriter::format).collect()
    }

    /// Fails if the run must stop, so that its folders can be removed.
    pub fn check(&self) -> Result<(), Error> {
        self.folders.iter().try_for_each(StagedFolder::check)
    }

    /// Adds the `encoded` form of some [tables](MazeFormat::tables) to the first files of a split.
    pub fn append(&mut self, split: usize, tables: &[RecordBatch], encoded: &[Encoded]) -> Result<(), Error> {
        let store = split.min(self.stores.len() - 1);
        if let Some((folder, files)) = self.folders.get(store).zip(tables.last()) {
            let (names, bytes) = (files["name"].as_string::<i32>(), files["bytes"].as_binary::<i32>());
            (0..files.num_rows()).try_for_each(|row| folder.put(names.value(row), bytes.value(row)))?;
        }
        self.stores[store].iter_mut().zip(encoded).try_for_each(|(writer, batch)| writer.append(batch))
    }

    /// Completes every file, with `manifest` beside each split, then puts them all in place. Returns the splits' paths.
    pub fn finish(mut self, manifest: Option<&str>) -> Result<Vec<PathBuf>, Error> {
        let mut sinks = self.stores.drain(..).flatten().map(TableWriter::close).collect::<Result<Vec<_>, _>>()?;
        let manifests = Vec::from_iter(self.paths.iter().filter(|path| is_on_disk(path)).map(|path| manifest_of(path)));
        if !self.folders.is_empty() {
            // These files are inside the folders.
            Sink::finish_together(std::mem::take(&mut sinks), &[])?;
        }
        for (path, manifest) in manifests.iter().filter_map(|path| Some((path, manifest?))) {
            let mut sink = Sink::create(Some(path), self.inputs)?;
            sink.put(manifest.as_bytes())?;
            sinks.push(sink);
        }
        self.check().and_then(|()| StagedFolder::replace_together(&self.folders))?;
        // An old manifest describes what is being replaced.
        Sink::finish_together(sinks, if manifest.is_none() { &manifests } else { &[] }).map(|()| self.paths)
    }
}

/// Notes or results may have a name like that of a split.
fn may_hold_mazes(path: &Path, schema: &Schema) -> bool {
    let has_maze = |costs| {
        let options = ReadOptions { grids_only: true, costs, ..ReadOptions::default() };
        let first_job = || Input::open(path, &options).ok()?.next_job().ok()?;
        first_job().is_some_and(|job| job.records().read().is_some_and(|record| record.is_ok()))
    };
    // Any table of numbers could be costs, so it counts only beside a manifest or among other costs.
    let may_have_costs = schema.costs.is_some() || manifest_of(path).is_file();
    path.is_dir() || has_maze(None) || may_have_costs && has_maze(Some(CostRule::Enter))
}

/// Fails if replacing `folder` would remove an input.
fn refuse_inputs_in(folder: &Path, inputs: &[PathBuf]) -> Result<(), Error> {
    let Ok(whole) = fs::canonicalize(folder) else { return Ok(()) };
    match inputs.iter().any(|input| fs::canonicalize(input).is_ok_and(|input| input.starts_with(&whole))) {
        true => Err(Error::unusable(
            folder.display(),
            message! { "the output holds an input; give " [Output] " another name" },
        )),
        false => Ok(()),
    }
}

/// The folders that a run made. Those still empty at its end are removed, so a failure leaves none behind.
#[derive(Default)]
struct NewFolders(Vec<PathBuf>);

impl NewFolders {
    fn create(&mut self, folder: &Path) -> Result<(), Error> {
        self.0.splice(..0, folder.ancestors().take_while(|path| !path.exists()).map(Path::to_owned));
        fs::create_dir_all(folder).map_err(Error::io(folder.display()))
    }
}

impl Drop for NewFolders {
    fn drop(&mut self) {
        for folder in &self.0 {
            let _ = fs::remove_dir(folder);
        }
    }
}
