//! Finding the map that each query is on.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use crate::error::Error;
use crate::query::Map;
use crate::read::{Input, ReadOptions};

pub(super) struct Maps {
    /// The mazes of the inputs, by id.
    pub given: Vec<Arc<Map>>,
    /// Maps that queries have named, by the path that they gave.
    named: Mutex<HashMap<String, Arc<Map>>>,
    options: ReadOptions,
}

impl Maps {
    pub fn read(inputs: &[PathBuf], options: &ReadOptions) -> Result<Self, Error> {
        let options = ReadOptions { grids_only: true, ..options.clone() };
        let mut given = Vec::new();
        for path in inputs {
            given.extend(read_maps(path, &options)?);
        }
        Ok(Self { given, named: Mutex::default(), options })
    }

    /// The map that the file of queries `beside` calls `stated`, checked against the size that it states.
    pub fn named(&self, stated: &str, size: Option<(u32, u32)>, beside: &Path) -> Result<Arc<Map>, Error> {
        let mut named = self.named.lock().unwrap_or_else(PoisonError::into_inner);
        let map = match (named.get(stated), &self.given[..]) {
            (Some(map), _) => Arc::clone(map),
            // A scenario names its map, but the user has the last word.
            (None, [given]) if size.is_some() => Arc::clone(given),
            (None, _) => {
                let path = find(stated, size.is_some(), beside)?;
                let one = <[_; 1]>::try_from(read_maps(&path, &self.options)?);
                let [map] = one.map_err(|all| {
                    Error::unusable(path.display(), format!("a map is one grid, but this file has {}", all.len()))
                })?;
                named.insert(stated.into(), Arc::clone(&map));
                map
            }
        };
        let (rows, cols) = (map.grid.rows(), map.grid.cols());
        match size.filter(|&size| size != (rows, cols)) {
            None => Ok(map),
            Some((height, width)) => Err(Error::unusable(
                beside.display(),
                format!(
                    "{stated} should be {width} wide and {height} high, but is {cols} wide and {rows} high; use the map that it was made for"
                ),
            )),
        }
    }

    /// Lets go of the named maps, so that memory does not grow with their number.
    pub fn forget_named(&mut self) {
        self.named = Mutex::default();
    }
}

fn read_maps(path: &Path, options: &ReadOptions) -> Result<Vec<Arc<Map>>, Error> {
    let records = Input::open(path, options)?.read_all()?;
    Ok(records.into_iter().map(|record| Arc::new(Map::new(record.maze.grid))).collect())
}

/// A scenario's path is usually one on its author's machine, so its file name goes first. Any other path is taken at
/// its word, from the folder of the queries and then from the current one.
fn find(stated: &str, by_name_first: bool, beside: &Path) -> Result<PathBuf, Error> {
    let folder = beside.parent().unwrap_or(Path::new(""));
    let by_name = by_name_first.then(|| folder.join(stated.rsplit(['/', '\\']).next().unwrap_or(stated)));
    let mut places = by_name.into_iter().chain([folder.join(stated), Path::new(".").join(stated)]);
    let missing =
        || Error::unusable(beside.display(), format!("cannot find the map {stated}; put it beside this file"));
    places.find(|path| path.is_file()).ok_or_else(missing)
}
