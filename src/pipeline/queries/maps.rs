//! Finding the map that each query is on.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use super::files::QueryFiles;
use super::reader::{Found, MapRecord};
use super::window::Window;
use crate::context::Context;
use crate::error::{Error, Message, message};
use crate::read::{Input, ReadOptions};
use crate::search::Rules;

pub(super) struct Maps {
    /// The mazes of the inputs, by id.
    pub given: Window,
    /// Maps that the queries of one file have named, by the path that they gave.
    named: Mutex<HashMap<String, Found>>,
    /// The file that the run will replace.
    output: Option<PathBuf>,
    options: ReadOptions,
    rules: Rules,
}

impl Maps {
    pub fn open(files: &QueryFiles, rules: Rules, context: &Context) -> Result<Self, Error> {
        let (output, options) = (files.output.clone(), &files.map_options);
        let given = Window::open(&files.maps, options, rules, context)?;
        match given.only() {
            Some(Err(cause)) => Err(Error::unusable("the map is invalid", cause)),
            _ => Ok(Self { given, named: Mutex::default(), output, options: options.clone(), rules }),
        }
    }

    /// The map that the file of queries `beside` calls `stated`. Only a scenario states a `size`, and it is of no use
    /// without that very map, so there a wrong map ends the run.
    pub fn named(&self, stated: &str, size: Option<(u32, u32)>, beside: &Path) -> Result<Found, Error> {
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
                    let cause = message! { "the output is also a map; give " [Output] " another name" };
                    return Err(Error::unusable(output.display(), cause));
                }
                let record =
                    path.and_then(|path| Input::read_map(&path, &self.options).map_err(|error| error.message()));
                named
                    .entry(stated.into())
                    .or_insert(record.and_then(|record| Ok(MapRecord::new(&record, self.rules)?)))
                    .clone()
            }
        };
        let Some((height, width)) = size else { return Ok(found) };
        let record = found.map_err(|cause| Error::unusable(beside.display(), cause))?;
        let (rows, cols) = (record.map.grid().rows(), record.map.grid().cols());
        if (rows, cols) != (height, width) {
            let sizes =
                format!("{stated} should be {width} wide and {height} high, but is {cols} wide and {rows} high");
            return Err(Error::unusable(beside.display(), sizes + "; use the map that it was made for"));
        }
        Ok(Ok(record))
    }

    /// Drops the named maps, so that memory does not grow with their number.
    pub fn forget_named(&mut self) {
        self.named = Mutex::default();
    }
}

/// A scenario's path is usually one on its author's machine, so its file name goes first. Any other path is taken at
/// its word, from the folder of the queries and then from the current one.
fn find(stated: &str, by_name_first: bool, beside: &Path) -> Result<PathBuf, Message> {
    let folder = beside.parent().unwrap_or(Path::new(""));
    let by_name = by_name_first.then(|| folder.join(stated.rsplit(['/', '\\']).next().unwrap_or(stated)));
    let mut places = by_name.into_iter().chain([folder.join(stated), Path::new(".").join(stated)]);
    places.find(|path| path.is_file()).ok_or_else(|| message!("cannot find the map {stated}; put it beside this file"))
}
