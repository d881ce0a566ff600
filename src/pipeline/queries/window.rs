//! The mazes of the inputs that are in memory: a window that moves forward with the queries.
//!
//! ```text
//!   0               first           reader.count
//!   |    dropped    |   in memory   |    not yet read    |
//! ```
//!
//! A query that goes back to a maze that was dropped makes the window cover them all, to the end of the run. So no maze is read more
//! than twice, and scattered queries on one maze still share their work.

use std::collections::VecDeque;
use std::path::PathBuf;

use super::reader::{Found, MapReader, MapRecord};
use super::spill::Spill;
use crate::context::Context;
use crate::error::Error;
use crate::query::Map;
use crate::read::ReadOptions;
use crate::search::Rules;
use crate::stream;

/// The window is filled to this size: thousands of small mazes, which outweigh starting the threads for them.
const WINDOW_BYTES: usize = 16 << 20;
/// Where the caller sets the size of a job, the window is this many times that.
const WINDOW_JOBS: usize = 64;

pub(super) struct Window {
    reader: MapReader,
    held: VecDeque<Found>,
    /// The id of the first maze in memory.
    first: u64,
    bytes: usize,
    full_bytes: usize,
    /// The mazes that were dropped, if they cannot be read again and may be needed.
    spill: Option<Spill>,
}

impl Window {
    /// Fills the window, so mazes that fit it all stay in memory from here on, whatever the order of the queries.
    pub fn open(inputs: &[PathBuf], options: &ReadOptions, rules: Rules, context: &Context) -> Result<Self, Error> {
        let mut window = Self {
            reader: MapReader::open(inputs, options, rules, context)?,
            held: VecDeque::new(),
            first: 0,
            bytes: 0,
            full_bytes: options.job_bytes.map_or(WINDOW_BYTES, |bytes| bytes.saturating_mul(WINDOW_JOBS)),
            spill: inputs.iter().any(|path| stream::is_stream(path)).then(Spill::default),
        };
        window.move_to(0).map(|()| window)
    }

    /// The number of mazes, once the last has been read. That is from the start if there are fewer than two.
    pub fn total(&self) -> Option<u64> {
        self.reader.has_ended.then_some(self.reader.count)
    }

    pub fn holds_all(&self) -> bool {
        self.first == 0 && self.reader.has_ended
    }

    /// The maze, if there is just one.
    pub fn only(&self) -> Option<&Found> {
        self.held.front().filter(|_| self.total() == Some(1))
    }

    /// The first map, which stands for them all when sizes are chosen.
    pub fn first_map(&self) -> Option<&Map> {
        self.held.iter().find_map(|found| Some(&found.as_ref().ok()?.map))
    }

    /// Whether the maze is in memory, or is known not to exist.
    pub fn covers(&self, id: u64) -> bool {
        id >= self.first && (id < self.reader.count || self.reader.has_ended)
    }

    /// The answer holds only for an id that the window [covers](Self::covers).
    pub fn by_id(&self, id: u64) -> Found {
        let held = id.checked_sub(self.first).and_then(|place| self.held.get(place as usize));
        held.cloned().unwrap_or_else(|| match self.reader.count {
            0 => Err("this row names no map; give one in its map column".into()),
            mazes => Err(format!("there is no maze {id}; the input has {mazes}, counted from 0").into()),
        })
    }

    /// Covers `id`, and as many of the mazes after it as fit. This reads on the current rayon pool.
    pub fn move_to(&mut self, id: u64) -> Result<(), Error> {
        if id < self.first {
            return self.hold_all();
        }
        // Once the last maze has been read, dropping any would make room for nothing.
        while !self.reader.has_ended {
            self.drop_before(id)?;
            // It takes two to tell one map from several.
            if self.bytes >= self.full_bytes && self.held.len() >= 2 {
                break;
            }
            let mazes = self.reader.read()?;
            self.hold(mazes);
        }
        Ok(())
    }

    /// Promises that no query will go back.
    pub fn only_forward(&mut self) {
        self.spill = None;
    }

    /// Reads to the end, so that a broken input fails the run wherever the queries stop.
    pub fn finish(&mut self) -> Result<(), Error> {
        self.only_forward();
        self.move_to(u64::MAX)
    }

    fn hold(&mut self, mazes: Vec<Found>) {
        self.bytes += mazes.iter().map(bytes_of).sum::<usize>();
        self.held.extend(mazes);
    }

    fn drop_before(&mut self, id: u64) -> Result<(), Error> {
        while self.first < id
            && let Some(maze) = self.held.pop_front()
        {
            (self.first, self.bytes) = (self.first + 1, self.bytes - bytes_of(&maze));
            self.spill.as_mut().map_or(Ok(()), |spill| spill.push(maze))?;
        }
        Ok(())
    }

    fn hold_all(&mut self) -> Result<(), Error> {
        let held = std::mem::take(&mut self.held);
        (self.first, self.bytes, self.full_bytes) = (0, 0, usize::MAX);
        if let Some(spill) = self.spill.take() {
            self.hold(spill.read_back(self.reader.rules)?);
            self.hold(held.into());
        } else {
            drop(held);
            self.reader.restart()?;
        }
        self.move_to(0)
    }
}

/// About the memory that a maze holds.
fn bytes_of(maze: &Found) -> usize {
    /// A grid's least storage, and the map around it.
    const LEAST: usize = 512 + size_of::<MapRecord>();
    LEAST + maze.as_ref().map_or(0, |record| record.map.grid().bytes())
}
