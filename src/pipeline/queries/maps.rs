//! Finding the map that each query is on.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::window::Window;
use crate::error::Error;
use crate::error::message;
use crate::query::Map;
use crate::read::{Input, ReadOptions};

/// A map, or why the queries on it are invalid.
pub(super) type Found = Result<Arc<Map>, String>;

pub(in crate::pipeline) struct Maps {
    /// The mazes of the inputs, by id.
    pub(super) given: Window,
    /// Maps that queries have named, by the path that they gave.
    named: Mutex<HashMap<String, Found>>,
    /// The file that the run will replace.
    pub output: Option<PathBuf>,
    options: ReadOptions,
}

impl Maps {
    pub fn open(inputs: &[PathBuf], options: &ReadOptions) -> Result<Self, Error> {
        let options = ReadOptions { grids_only: true, ..options.clone() };
        let given = Window::open(inputs, &options)?;
        match given.only() {
            Some(Err(cause)) => Err(Error::unusable("the map is invalid", cause.as_str())),
            _ => Ok(Self { given, named: Mutex::default(), output: None, options }),
        }
    }

    /// The map that the file of queries `beside` calls `stated`. Only a scenario states a `size`, and it is of no use
    /// without that very map, so there a wrong map ends the run.
    pub(super) fn named(&self, stated: &str, size: Option<(u32, u32)>, beside: &Path) -> Result<Found, Error> {
        let mut named = self.named.lock().unwrap_or_else(PoisonError::into_inner);
        let found = match (named.get(stated), self.given.only()) {
            (Some(found), _) => found.clone(),
            // A scenario names its map, but the user has the last word.
            (None, Some(given)) if size.is_some() => given.clone(),
            (None, _) => {
                let path = find(stated, size.is_some(), beside);
                if let (Ok(path), Some(output)) = (&path, &self.output)
                    && same_file::is_same_file(path, output).unwrap_or(false)
                {
                    return Err(Error::unusable(
                        output.display(),
                        message! { "the output is also a map; give " [Output] " another name" },
                    ));
                }
                named.entry(stated.into()).or_insert(path.and_then(|path| self.read_one(&path))).clone()
            }
        };
        let Some((height, width)) = size else { return Ok(found) };
        let map = found.map_err(|cause| Error::unusable(beside.display(), cause))?;
        let (rows, cols) = (map.grid().rows(), map.grid().cols());
        if (rows, cols) != (height, width) {
            let sizes =
                format!("{stated} should be {width} wide and {height} high, but is {cols} wide and {rows} high");
            return Err(Error::unusable(beside.display(), sizes + "; use the map that it was made for"));
        }
        Ok(Ok(map))
    }

    fn read_one(&self, path: &Path) -> Found {
        let records = Input::open(path, &self.options).and_then(Input::read_all).map_err(|error| error.to_string())?;
        let [record] = <[_; 1]>::try_from(records)
            .map_err(|all| format!("a map is one grid, but {} has {}", path.display(), all.len()))?;
        Ok(Arc::new(Map::new(record.maze.grid, self.given.rules())))
    }

    /// Lets go of the named maps, so that memory does not grow with their number.
    pub fn forget_named(&mut self) {
        self.named = Mutex::default();
    }
}

/// A scenario's path is usually one on its author's machine, so its file name goes first. Any other path is taken at
/// its word, from the folder of the queries and then from the current one.
fn find(stated: &str, by_name_first: bool, beside: &Path) -> Result<PathBuf, String> {
    let folder = beside.parent().unwrap_or(Path::new(""));
    let by_name = by_name_first.then(|| folder.join(stated.rsplit(['/', '\\']).next().unwrap_or(stated)));
    let mut places = by_name.into_iter().chain([folder.join(stated), Path::new(".").join(stated)]);
    places.find(|path| path.is_file()).ok_or_else(|| format!("cannot find the map {stated}; put it beside this file"))
}
