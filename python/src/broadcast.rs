//! Grids, sources and targets, broadcast against each other.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use mazemill::read::ReadOptions;
use mazemill::{Cause, CostKind, DistanceType, Error, Maze, Moves};
use pyo3::prelude::*;

use crate::Object;
use crate::array::{Borrows, Packer};
use crate::ends::{self, BadEnd, Ends};
use crate::errors::{Argument, exception, warn_of_ends_on_zero};
use crate::grids::{GridReader, Grids, Item};
use crate::options::Reading;

/// The cells of one job: enough to outweigh handing it out, and few enough for Ctrl-C to be prompt.
const JOB_CELLS: usize = 1 << 18;
/// A grid costs about as much as this many cells, however small it is.
const LEAST_CELLS: usize = 256;
/// A cell with a cost takes about as long as this many without.
const COST_WEIGHT: usize = 4;
/// Small grids are searched side by side, as many as this at a time.
const LANES: usize = 16;
/// Searching this many cells takes about as long as starting threads.
pub(crate) const SMALL_CALL_CELLS: usize = 4 * JOB_CELLS;

/// The questions of one call. An argument that has one item serves them all.
pub(crate) struct Broadcast<'a> {
    grids: Grids<'a>,
    /// A field has none.
    sources: Option<Ends<'a>>,
    targets: Ends<'a>,
    pub reading: Reading,
    /// How many there are, unless this is a single question.
    pub count: Option<usize>,
    /// Whether 0 is wall only by default, and every end that was loaded lies on it.
    are_ends_on_zero: AtomicBool,
}

/// One thread's current question.
pub(crate) struct Loaded {
    pub maze: Maze,
    /// Which grid `maze` holds, so that one map is packed once for all its queries.
    pub grid_index: Option<usize>,
    packer: Packer,
}

impl Loaded {
    pub fn new(reading: &Reading) -> Self {
        Self { maze: Maze::default(), grid_index: None, packer: Packer::new(&reading.options) }
    }

    /// Whether it takes each number for the same cell as `reading` does.
    pub fn reads_as(&self, reading: &Reading) -> bool {
        let (own, other) = (&self.packer.options, &reading.options);
        (own.costs, own.side_bits) == (other.costs, other.side_bits) && own.open == other.open && own.wall == other.wall
    }
}

impl<'a> Broadcast<'a> {
    pub fn new<'py>(
        grids: &Object<'py>,
        sources: Option<Ends<'a>>,
        targets: Ends<'a>,
        reading: Reading,
        borrows: &'a Borrows<'py>,
    ) -> PyResult<Self> {
        let set_ends = &|options: &mut ReadOptions| {
            options.source = sources.as_ref().map_or(Some(ends::ANY_CORNER), Ends::for_text);
            options.target = targets.for_text();
        };
        let end_counts = [sources.as_ref().and_then(Ends::count), targets.count()];
        let grids = GridReader { borrows, reading: &reading, set_ends, end_counts }.read("grids", grids)?;
        let counts = [("grids", grids.count()), ("sources", end_counts[0]), ("targets", end_counts[1])];
        let count = ends::broadcast(counts).map_err(exception)?;
        let assumes_one_is_open = !reading.names_cells && reading.clearance.is_none();
        let are_ends_on_zero = AtomicBool::new(count != Some(0) && assumes_one_is_open);
        Ok(Self { grids, sources, targets, reading, count, are_ends_on_zero })
    }

    pub fn len(&self) -> usize {
        self.count.unwrap_or(1)
    }

    /// Whether every question is about the same grid.
    #[inline]
    pub fn share_a_grid(&self) -> bool {
        self.grids.count().is_none_or(|count| count == 1)
    }

    #[inline]
    fn grid_index(&self, index: usize) -> usize {
        if self.share_a_grid() { 0 } else { index }
    }

    /// The rows and columns of the grid of question `index`.
    #[inline]
    pub fn size(&self, index: usize) -> [usize; 2] {
        self.grids.item(self.grid_index(index)).size()
    }

    /// The size of every grid, if they have the same.
    pub fn common_size(&self) -> Option<[usize; 2]> {
        let first = self.items().first().map_or([0; 2], Item::size);
        self.items().iter().all(|item| item.size() == first).then_some(first)
    }

    /// The most rows and the most columns of any grid.
    pub fn greatest_size(&self) -> [usize; 2] {
        let sizes = self.items().iter().map(Item::size);
        sizes.fold([0; 2], |[rows, cols], size| [rows.max(size[0]), cols.max(size[1])])
    }

    /// The type of number that holds every distance: a float, if the costs of any grid are floats.
    pub fn distance_type(&self, moves: Moves) -> DistanceType {
        let is_whole = |item: &Item| match item {
            Item::Numbers(array) => array.number.kind != b'f',
            Item::Read(maze) => maze.grid.cost_kind().is_none_or(|kind| kind.is_whole),
        };
        let kind = |rule| CostKind { rule, is_whole: self.items().iter().all(is_whole) };
        DistanceType::of(moves, self.reading.options.costs.map(kind))
    }

    /// Refuses diagonals where walls lie between cells.
    pub fn check_moves(&self, moves: Moves) -> PyResult<()> {
        let suits = |item: &Item| match item {
            Item::Numbers(_) => self.reading.options.side_bits.is_none(),
            Item::Read(maze) => maze.grid.suits(moves),
        };
        let is_fine = moves == Moves::Four || self.items().iter().all(suits);
        if is_fine { Ok(()) } else { Err(exception(Error::usage(Cause::DiagonalInDrawing))) }
    }

    fn items(&self) -> &[Item<'a>] {
        match &self.grids {
            Grids::One(item) => std::slice::from_ref(item),
            Grids::Each(items) => items,
        }
    }

    /// The cells of the grids of some questions.
    pub fn cells(&self, questions: Range<usize>) -> usize {
        questions.map(|index| self.size(index).iter().product::<usize>()).sum()
    }

    /// Whether it all takes less time than starting threads would.
    pub fn is_small(&self) -> bool {
        let mut cells = 0;
        (0..self.len()).all(|index| {
            cells += self.work(index);
            cells <= SMALL_CALL_CELLS
        })
    }

    /// Runs of questions that take about equally long.
    pub fn jobs(&self) -> impl Iterator<Item = Range<usize>> + Send {
        let mut end = 0;
        std::iter::from_fn(move || {
            let (start, mut cells) = (end, 0);
            while end < self.len() && cells < JOB_CELLS * if (end - start) % LANES == 0 { 1 } else { 2 } {
                (cells, end) = (cells + self.work(end), end + 1);
            }
            (start < end).then_some(start..end)
        })
    }

    fn work(&self, index: usize) -> usize {
        self.cells(index..index + 1).max(LEAST_CELLS)
            * if self.reading.options.costs.is_some() { COST_WEIGHT } else { 1 }
    }

    /// Puts question `index` in `loaded`.
    #[inline]
    pub fn load(&self, index: usize, loaded: &mut Loaded) -> Result<(), Error> {
        let (Loaded { maze, grid_index, packer }, wanted) = (loaded, self.grid_index(index));
        let (item, which) = (self.grids.item(wanted), Argument("grids", self.grids.count().map(|_| wanted)));
        if grid_index.take() != Some(wanted) {
            item.load(wanted, which, packer, maze)?;
            if let Some(radius) = self.reading.clearance {
                maze.grid = maze.grid.with_clearance(radius);
            }
        }
        *grid_index = Some(wanted);
        let end_of = |ends: &Ends| {
            let end = match ends.get(index, &maze.grid) {
                Ok(None) if matches!(item, Item::Numbers(_)) => Err(BadEnd::Missing),
                end => end,
            };
            end.map_err(|bad| ends.error(index, bad, &maze.grid, which))
        };
        let (source, target) = (self.sources.as_ref().map_or(Ok(None), end_of)?, end_of(&self.targets)?);
        maze.source = source.unwrap_or(maze.source);
        if let Some(target) = target {
            maze.targets.clear();
            maze.targets.push(target);
        }
        if let Some(radius) = self.reading.snap {
            for end in maze.targets.iter_mut().chain([&mut maze.source]) {
                *end = maze.grid.snap(*end, radius).unwrap_or(*end);
            }
        }
        if self.are_ends_on_zero.load(Relaxed) {
            let is_open = |&end| maze.grid.is_open(end);
            let has_open_end = maze.targets.iter().any(is_open) || self.sources.is_some() && is_open(&maze.source);
            if has_open_end || !matches!(item, Item::Numbers(_)) {
                self.are_ends_on_zero.store(false, Relaxed);
            }
        }
        Ok(())
    }

    /// Warns if the questions that were loaded suggest that 0 was meant to be open.
    pub fn warn(&self, py: Python<'_>) -> PyResult<()> {
        if self.are_ends_on_zero.load(Relaxed) { warn_of_ends_on_zero(py, "the ends all lie", 1) } else { Ok(()) }
    }
}
