//! The files of a dataset. None takes its place until all are complete.

use std::fs;
use std::path::{Path, PathBuf};

use super::archive::{self, Archive, Member};
use super::parquet::ParquetFile;
use super::{Destination, Encoded, Format, easy_to_hard, hrm, neural_astar, npy, packed};
use crate::dataset::{Columns, Schema, Splits};
use crate::error::Error;
use crate::stream::is_on_disk;
use crate::write::Sink;

const MANIFEST_EXTENSION: &str = "manifest.json";

pub(crate) struct Output<'a> {
    format: Format,
    schema: &'a Schema,
    inputs: &'a [PathBuf],
    scratch: PathBuf,
    stores: Vec<Store>,
    /// For each split, its store and its first stream there.
    routes: Vec<(usize, usize)>,
    /// Declared after the stores, so that it is dropped once their unfinished files are gone.
    new_folders: NewFolders,
}

/// What one split, or all of them, is written to.
struct Store {
    /// The file or folder, unless it is standard output.
    path: Option<PathBuf>,
    name: String,
    count: usize,
    writer: Writer,
}

enum Writer {
    /// A file for each stream.
    Files(Vec<Sink>),
    Archive(Box<Archive>),
    Parquet(Box<ParquetFile>),
}

impl<'a> Output<'a> {
    /// Prepares for `counts` mazes in the splits. The counts matter only to a format that plans ahead.
    pub fn create(
        destination: &Destination,
        schema: &'a Schema,
        splits: &Splits,
        counts: &[u64],
        inputs: &'a [PathBuf],
    ) -> Result<Self, Error> {
        let (format, path, scratch) = (destination.resolve()?, destination.file(), destination.scratch_folder());
        let (stores, routes, new_folders) = Default::default();
        let mut output = Self { format, schema, inputs, scratch, stores, routes, new_folders };
        let names = splits.names().map(|name| if name.is_empty() { "train" } else { name });
        let parts = names.zip(counts.iter().map(|&count| count as usize));
        let is_folder = matches!(format, Format::Hrm | Format::EasyToHard);
        let can_name_parts = path.is_some_and(|path| is_on_disk(path) && (is_folder || !path.is_dir()));
        match format {
            Format::NeuralAstar => output.add_neural_astar(path, parts)?,
            _ if splits.are_named() && !can_name_parts => {
                return Err(Error::usage("--split writes a file for each split; name them with -o FILE"));
            }
            _ => {
                for (name, count) in parts {
                    let store = match (format, path) {
                        (Format::Hrm, Some(root)) => output.hrm(root, name, count),
                        (Format::EasyToHard, Some(root)) => output.easy_to_hard(root, name, count),
                        (_, Some(path)) if splits.are_named() => output.file(Some(&with_suffix(path, name)), count),
                        _ => output.file(path, count),
                    };
                    output.routes.push((output.stores.len(), 0));
                    output.stores.push(store?);
                }
            }
        }
        if let Some(root) = path.filter(|_| is_folder) {
            output.refuse_stale_splits(root)?;
        }
        Ok(output)
    }

    /// Training code loads every split in a folder. One that another run left was divided by other shares, so its
    /// layouts may be among ours.
    fn refuse_stale_splits(&self, root: &Path) -> Result<(), Error> {
        let is_split = |folder: &PathBuf| match self.format {
            Format::Hrm => folder.join(hrm::ARRAYS[0]).is_file(),
            _ => easy_to_hard::SPLITS
                .iter()
                .any(|split| folder.ends_with(easy_to_hard::folder_name(split, self.schema.frame[0]))),
        };
        let is_ours = |folder: &PathBuf| self.stores.iter().any(|store| store.path.as_ref() == Some(folder));
        let mut folders = fs::read_dir(root).map_err(Error::io(root.display()))?.flatten().map(|entry| entry.path());
        folders.find(|folder| is_split(folder) && !is_ours(folder)).map_or(Ok(()), |stale| {
            Err(Error::unusable(
                stale.display(),
                "another run left this split, which may share mazes with the new ones; remove it, or write elsewhere",
            ))
        })
    }

    fn sink(&self, path: Option<&Path>, header: &[u8]) -> Result<Sink, Error> {
        let mut sink = Sink::create(path, self.inputs)?;
        sink.put(header).map(|()| sink)
    }

    fn file(&self, path: Option<&Path>, count: usize) -> Result<Store, Error> {
        let header = match self.format {
            Format::Npz => return self.archive(path, archive::members(self.schema, count)),
            Format::Png if count != 1 => {
                return Err(Error::usage(format!("a PNG holds one maze, not {count}; write another format")));
            }
            Format::Packed => packed::header(self.schema.frame, count),
            format => format.header(self.schema),
        };
        let sink = self.sink(path, &header)?;
        let name = sink.name().to_owned();
        let writer = match self.format {
            Format::Parquet => Writer::Parquet(ParquetFile::new(sink, self.schema).map_err(Error::io(&name))?.into()),
            _ => Writer::Files(vec![sink]),
        };
        Ok(Store { path: path.map(Path::to_owned), name, count, writer })
    }

    fn archive(&self, path: Option<&Path>, members: Vec<Member>) -> Result<Store, Error> {
        let (sink, count) = (Sink::create(path, self.inputs)?, members[0].shape[0]);
        let name = sink.name().to_owned();
        let archive = Archive::new(sink, members, &self.scratch).map_err(Error::io(&name))?;
        Ok(Store { path: path.map(Path::to_owned), name, count, writer: Writer::Archive(archive.into()) })
    }

    fn add_neural_astar<'n>(
        &mut self,
        path: Option<&Path>,
        parts: impl Iterator<Item = (&'n str, usize)>,
    ) -> Result<(), Error> {
        let mut counts = [0; neural_astar::SPLITS.len()];
        for (name, count) in parts {
            let place = place_among(&neural_astar::SPLITS, name)?;
            counts[place] = count;
            self.routes.push((0, place * neural_astar::ARRAYS_PER_SPLIT));
        }
        self.archive(path, neural_astar::members(self.schema.frame, counts)).map(|store| self.stores.push(store))
    }

    fn hrm(&mut self, root: &Path, split: &str, count: usize) -> Result<Store, Error> {
        if i32::try_from(count).is_err() {
            return Err(Error::usage("--layout hrm numbers its mazes in 32 bits; ask for fewer"));
        }
        let (folder, header) = (root.join(split), npy::header(npy::U8, &[count, self.schema.frame_area()]));
        let arrays = hrm::ARRAYS.map(|name| (folder.join(name), header.clone()));
        let csv = (root.join(format!("{split}.csv")), hrm::CSV_HEADER.into());
        self.folder(folder, count, arrays.into_iter().chain([csv]))
    }

    fn easy_to_hard(&mut self, root: &Path, split: &str, count: usize) -> Result<Store, Error> {
        place_among(&easy_to_hard::SPLITS, split)?;
        let side = self.schema.frame[0];
        let folder = root.join(easy_to_hard::folder_name(split, side));
        let files = easy_to_hard::arrays(side, count).map(|(name, header)| (folder.join(name), header));
        self.folder(folder, count, files)
    }

    fn folder(
        &mut self,
        folder: PathBuf,
        count: usize,
        files: impl IntoIterator<Item = (PathBuf, Vec<u8>)>,
    ) -> Result<Store, Error> {
        self.new_folders.create(&folder)?;
        let sinks: Result<_, _> = files.into_iter().map(|(path, header)| self.sink(Some(&path), &header)).collect();
        Ok(Store { name: folder.display().to_string(), path: Some(folder), count, writer: Writer::Files(sinks?) })
    }

    /// Adds one batch of one split.
    pub fn append(&mut self, columns: &Columns, encoded: &Encoded) -> Result<(), Error> {
        let (store, first_stream) = self.routes[columns.split()];
        let (Store { name, writer, .. }, streams) = (&mut self.stores[store], encoded.streams.iter());
        let written = match writer {
            Writer::Files(sinks) => return sinks.iter_mut().zip(streams).try_for_each(|(sink, bytes)| sink.put(bytes)),
            Writer::Archive(archive) if self.format == Format::Npz => archive.append_columns(columns),
            Writer::Archive(archive) => {
                (first_stream..).zip(streams).try_for_each(|(to, bytes)| archive.append(to, bytes))
            }
            Writer::Parquet(file) => file.append(columns.len(), encoded),
        };
        written.map_err(Error::io(name))
    }

    /// Completes every file, with `manifest` beside each, then puts them all in place. Returns the files and folders.
    pub fn finish(mut self, manifest: Option<&str>) -> Result<Vec<PathBuf>, Error> {
        let (mut sinks, mut paths) = (Vec::new(), Vec::new());
        for Store { path, name, count, writer } in std::mem::take(&mut self.stores) {
            match writer {
                Writer::Files(files) => sinks.extend(files),
                Writer::Archive(archive) => sinks.push(archive.close().map_err(Error::io(name))?),
                Writer::Parquet(file) => sinks.push(file.close().map_err(Error::io(name))?),
            }
            let Some(path) = path else { continue };
            if self.format == Format::Hrm {
                let create = |path: &Path| Sink::create(Some(path), self.inputs);
                sinks.extend(hrm::write_indices(&path, count, self.schema.frame_area(), create)?);
                sinks.push(self.sink(Some(&path.with_file_name(hrm::IDENTIFIERS.0)), hrm::IDENTIFIERS.1)?);
            }
            if let Some(manifest) = manifest.filter(|_| is_on_disk(&path)) {
                sinks.push(self.sink(Some(&path.with_added_extension(MANIFEST_EXTENSION)), manifest.as_bytes())?);
            }
            paths.push(path);
        }
        // An old manifest describes what is being replaced.
        let stale =
            paths.iter().filter(|_| manifest.is_none()).map(|path| path.with_added_extension(MANIFEST_EXTENSION));
        Sink::finish_together(sinks, &Vec::from_iter(stale)).map(|()| paths)
    }
}

/// `mazes.npz` becomes `mazes-train.npz`.
fn with_suffix(path: &Path, split: &str) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{split}"));
    path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default())
}

fn place_among(known: &[&str], split: &str) -> Result<usize, Error> {
    let unknown = || Error::usage(format!("this layout has no split called {split}; use {}", known.join(", ")));
    known.iter().position(|&name| name == split).ok_or_else(unknown)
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
