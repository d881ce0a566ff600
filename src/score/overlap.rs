use crate::dataset::{LayoutScratch, layout_hash, maze_hash};
use crate::grid::Maze;

/// What tells the mazes of a dataset apart: two 128-bit hashes for each.
#[derive(Clone, Debug, Default)]
pub(crate) struct Fingerprints {
    mazes: Vec<u128>,
    layouts: Vec<u128>,
}

/// How a dataset repeats itself and another. Each number counts its own mazes.
///
/// Two mazes are the same if their walls and endpoints are. They have the same layout if their walls are the same
/// after any turn or mirroring.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Overlap {
    /// All of them.
    pub mazes: u64,
    /// Those that are the same as an earlier one.
    pub repeated_mazes: u64,
    /// Those that have the layout of an earlier one.
    pub repeated_layouts: u64,
    /// Those that are in the other dataset.
    pub shared_mazes: u64,
    /// Those whose layout is in the other dataset.
    pub shared_layouts: u64,
}

impl Fingerprints {
    /// Adds a maze.
    pub fn push(&mut self, maze: &Maze, scratch: &mut LayoutScratch) {
        self.mazes.push(maze_hash(maze));
        self.layouts.push(layout_hash(&maze.grid, scratch));
    }

    /// Moves every maze of `other` here.
    pub fn append(&mut self, other: &mut Self) {
        self.mazes.append(&mut other.mazes);
        self.layouts.append(&mut other.layouts);
    }

    /// The overlap of this dataset with `other`, then that of `other` with this one.
    pub fn compare(mut self, mut other: Self) -> [Overlap; 2] {
        for hashes in [&mut self.mazes, &mut self.layouts, &mut other.mazes, &mut other.layouts] {
            hashes.sort_unstable();
        }
        [(&self, &other), (&other, &self)].map(|(own, other)| Overlap {
            mazes: own.mazes.len() as u64,
            repeated_mazes: count_repeats(&own.mazes),
            repeated_layouts: count_repeats(&own.layouts),
            shared_mazes: count_shared(&own.mazes, &other.mazes),
            shared_layouts: count_shared(&own.layouts, &other.layouts),
        })
    }
}

fn count_repeats(sorted: &[u128]) -> u64 {
    sorted.array_windows().filter(|[first, second]| first == second).count() as u64
}

fn count_shared(sorted: &[u128], other_sorted: &[u128]) -> u64 {
    let mut others = other_sorted.iter().peekable();
    let is_shared = |hash: &&u128| {
        while others.next_if(|other| other < hash).is_some() {}
        others.peek() == Some(hash)
    };
    sorted.iter().filter(is_shared).count() as u64
}
