//! The engines, and the choice among them.

use super::engines::lattice::Lattice;
use super::engines::relax::SumType;
use crate::grid::Grid;
use crate::simd::InstructionSet;

/// Whether every other cell of every other row is a wall, as in a maze of corridors.
pub fn is_lattice(grid: &Grid) -> bool {
    Lattice::find(grid).is_some()
}

/// A way to search. Every engine gives the same answers, and tests and benchmarks force each in turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    /// The whole grid in registers, up to 64×64.
    Flood,
    /// Windows that follow the front, steered towards the other end.
    Sweep,
    /// [`Self::Flood`] on the rooms of a lattice maze.
    RoomFlood,
    /// [`Self::Sweep`] on the rooms of a lattice maze.
    RoomSweep,
    /// Whole corridors at a time, in a maze without loops.
    Corridors,
    /// A whole field, one cell at a time.
    Queue,
    /// A* on the corners of walls, for octile moves.
    JumpPoints,
    /// Tiles in the lanes of a vector, for costs, octile fields and octile moves among scattered walls.
    /// Its sums are of this type or a wider one.
    Tiles(SumType),
    /// Dijkstra's algorithm, for the same in corridors.
    Heap,
}

impl Engine {
    /// The first choice, from the size alone. Testing for a lattice takes a few words unless it is one.
    #[inline]
    pub(super) fn for_grid(grid: &Grid) -> Self {
        // Up to this side, a flood of the cells is over before a lattice could be shrunk.
        if grid.rows().max(grid.cols()) <= 16 { Self::Flood } else { Self::RoomFlood }
    }

    /// Whether a small grid is a corridor maze, whose rooms are flooded sooner than it is searched in a batch.
    #[inline]
    pub(super) fn prefers_rooms(grid: &Grid) -> bool {
        Self::for_grid(grid).takes_rooms() && Lattice::find(grid).is_some()
    }

    /// A flood costs by the level, and a field of a corridor maze has many, each of a few cells.
    #[inline]
    pub(super) fn for_field(grid: &Grid) -> Self {
        if grid.rows().max(grid.cols()) > 32 && Lattice::find(grid).is_some() { Self::Queue } else { Self::Flood }
    }

    /// Whether a grid with costs is mostly corridors, which the heap follows sooner than tiles settle. Few of its open
    /// cells are then the corner of an open square. It looks at a sample, so that a short search stays short.
    pub(super) fn prefers_heap(grid: &Grid) -> bool {
        let [open, squares] = sample(grid, |upper, lower| upper & lower & (upper & lower) >> 1);
        16 * squares <= open
    }

    /// Whether an octile search of at least so many `steps` may be sooner by tiles than by jump points, which cost by
    /// the corners of walls. The more corners there are, the more a path winds, and the more of them a search must
    /// pass. With 10% of walls scattered at random, tiles won from 300 steps on, and with 20% from 100.
    #[inline]
    pub(super) fn prefers_tiles(grid: &Grid, steps: u32) -> bool {
        const LEAST_STEPS: u32 = 64;
        steps >= LEAST_STEPS && {
            let [open, corners] = sample(grid, |upper, lower| upper & lower << 1 & !lower);
            u64::from(steps) * corners.pow(2) > 2 * open.pow(2)
        }
    }

    /// Whether an octile maze is solved sooner in a batch than by jump points, which cost by the corners of walls.
    #[inline]
    pub(super) fn prefers_batch(grid: &Grid) -> bool {
        let edges = || grid.words().iter().map(|word| (word ^ word >> 1).count_ones() as usize).sum::<usize>();
        grid.stride() == 1 && grid.rows() <= 64 && 8 * edges() > grid.area() && Lattice::find(grid).is_none()
    }

    /// Whether a lattice maze with no loop is large enough to be run by its corridors. With diagonals, a flood must
    /// spread its cells and not just its rooms. The widest vectors flood up to 64×64 rooms sooner, unless paths are
    /// long.
    #[inline]
    pub(super) fn prefers_corridors(set: InstructionSet, lattice: Lattice, diagonals: bool) -> bool {
        match lattice.grid.rows().max(lattice.grid.cols()) {
            side if diagonals => side > 48,
            ..=64 => false,
            65..=128 => !(set.has_line_vectors() && lattice.is_bushy()),
            _ => true,
        }
    }

    /// Whether to look for rooms: those of a lattice, or the cells of thin corridors.
    #[inline]
    pub(super) fn takes_rooms(self) -> bool {
        matches!(self, Self::RoomFlood | Self::RoomSweep | Self::Corridors)
    }

    #[inline]
    pub(super) fn floods(self) -> bool {
        !matches!(self, Self::Sweep | Self::RoomSweep)
    }
}

/// In a few words spread over `grid`: the open cells, and the bits that `find` gives for a word and the one below it.
#[inline]
fn sample(grid: &Grid, find: impl Fn(u64, u64) -> u64) -> [u64; 2] {
    const SAMPLE_WORDS: usize = 61;
    let (words, step) = (grid.words(), (grid.words().len() / SAMPLE_WORDS) | 1);
    let pairs = words.iter().step_by(step).zip(words.iter().skip(grid.stride()).step_by(step));
    let counts = pairs.map(|(&upper, &lower)| [upper, find(upper, lower)].map(|bits| u64::from(bits.count_ones())));
    counts.fold([0; 2], |[open, found], [more_open, more_found]| [open + more_open, found + more_found])
}
