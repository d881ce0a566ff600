//! Seeded mazes and queries. They are made here, so that mazemill is not timed only on mazes of its own.

use fastrand::Rng;
use rayon::prelude::*;

use crate::grid::Grid;
use crate::output::Chunks;

#[derive(Clone, Copy)]
pub enum Kind {
    Dfs,
    Kruskal {
        loop_percent: u8,
    },
    Cave,
    Noise {
        wall_percent: u8,
    },
    /// A wall or a cost from 1 to 9 in each cell, all equally likely.
    Costs,
    Terrain,
}

impl Kind {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "dfs" => Self::Dfs,
            "kruskal" => Self::Kruskal { loop_percent: 0 },
            "braid" => Self::Kruskal { loop_percent: 15 },
            "cave" => Self::Cave,
            "costs" => Self::Costs,
            "terrain" => Self::Terrain,
            _ => Self::Noise { wall_percent: name.strip_prefix("random")?.parse().ok()? },
        })
    }

    fn draw(self, rows: usize, cols: usize, rng: &mut Rng) -> Vec<u8> {
        match self {
            Self::Dfs => dfs(rows, cols, rng),
            Self::Kruskal { loop_percent } => kruskal(rows, cols, loop_percent, rng),
            Self::Cave => cave(rows, cols, rng),
            Self::Noise { wall_percent } => noise(rows * cols, wall_percent, rng),
            Self::Costs => (0..rows * cols).map(|_| b"#123456789"[rng.usize(..10)]).collect(),
            Self::Terrain => terrain(rows, cols, rng),
        }
    }
}

/// Mazes as text, each with `S` and `T` on random open cells and a blank line after it.
pub fn mazes(kind: Kind, rows: usize, cols: usize, count: usize, seed: u64) -> Chunks {
    let maze = |index: usize| {
        let mut rng = Rng::with_seed(Rng::with_seed((seed << 32) + index as u64).u64(..));
        let mut cells = kind.draw(rows, cols, &mut rng);
        for mark in *b"ST" {
            let is_floor = |&at: &usize| cells[at] == b'.' || cells[at].is_ascii_digit();
            let floor = std::iter::repeat_with(|| rng.usize(..rows * cols)).take(10_000).find(is_floor);
            // A small cave may have no floor left.
            let at = floor.unwrap_or(usize::from(cells[0] == b'S'));
            cells[at] = mark;
        }
        let mut text = cells.chunks(cols).collect::<Vec<_>>().join(&b'\n');
        text.extend(b"\n\n");
        text
    };
    (0..count).into_par_iter().map(maze).collect()
}

pub fn queries(grid: &Grid, count: usize, seed: u64) -> Chunks {
    open_cells::<2>(grid, "source_row,source_col,target_row,target_col", count, seed)
}

pub fn points(grid: &Grid, count: usize, seed: u64) -> Chunks {
    open_cells::<1>(grid, "row,col", count, seed)
}

/// A CSV with `N` random open cells on each line.
fn open_cells<const N: usize>(grid: &Grid, header: &str, count: usize, seed: u64) -> Chunks {
    let open = (0..grid.open.len()).filter(|&cell| grid.open[cell] == 1).map(|cell| grid.position(cell));
    let open: Vec<String> = open.map(|(row, col)| format!("{row},{col}")).collect();
    let (mut text, mut rng) = (format!("{header}\n"), Rng::with_seed(seed));
    for _ in 0..count {
        text += &[(); N].map(|()| open[rng.usize(..open.len())].as_str()).join(",");
        text.push('\n');
    }
    vec![text.into_bytes()]
}

/// Patches of water, marsh, forest, grass and road, from heights drawn every eight cells.
fn terrain(rows: usize, cols: usize, rng: &mut Rng) -> Vec<u8> {
    let width = cols / 8 + 2;
    let heights: Vec<usize> = (0..(rows / 8 + 2) * width).map(|_| rng.usize(..10)).collect();
    let cell = |i: usize| {
        let (r, c) = (i / cols, i % cols);
        let across = |at: usize| heights[at] * (8 - c % 8) + heights[at + 1] * (c % 8);
        let corner = r / 8 * width + c / 8;
        b"##95321249"[(across(corner) * (8 - r % 8) + across(corner + width) * (r % 8)) / 64]
    };
    (0..rows * cols).map(cell).collect()
}

fn noise(cells: usize, wall_percent: u8, rng: &mut Rng) -> Vec<u8> {
    (0..cells).map(|_| if rng.u8(..100) < wall_percent { b'#' } else { b'.' }).collect()
}

/// Noise, smoothed three times: a cell becomes what most of the nine around it are.
fn cave(rows: usize, cols: usize, rng: &mut Rng) -> Vec<u8> {
    (0..3).fold(noise(rows * cols, 43, rng), |cells, _| {
        let wall = |r: usize, c: usize| r >= rows || c >= cols || cells[r * cols + c] == b'#';
        let walls_around = |i: usize| {
            (0..9).filter(|k| wall((i / cols + k / 3).wrapping_sub(1), (i % cols + k % 3).wrapping_sub(1))).count()
        };
        (0..rows * cols).map(|i| if walls_around(i) >= 5 { b'#' } else { b'.' }).collect()
    })
}

/// A perfect maze of long corridors. Its rooms are the cells whose row and column are odd.
fn dfs(rows: usize, cols: usize, rng: &mut Rng) -> Vec<u8> {
    let (mut cells, mut stack) = (vec![b'#'; rows * cols], vec![cols + 1]);
    cells[cols + 1] = b'.';
    while let Some(&at) = stack.last() {
        let (r, c) = (at / cols, at % cols);
        let near = [
            (r > 1, at.wrapping_sub(2 * cols)),
            (r + 3 < rows, at + 2 * cols),
            (c > 1, at - 2),
            (c + 3 < cols, at + 2),
        ];
        let unseen: Vec<usize> =
            near.iter().filter(|&&(inside, to)| inside && cells[to] == b'#').map(|&(_, to)| to).collect();
        match rng.choice(unseen) {
            Some(to) => {
                (cells[to], cells[(at + to) / 2]) = (b'.', b'.');
                stack.push(to);
            }
            None => stack.truncate(stack.len() - 1),
        }
    }
    cells
}

/// A maze of short dead ends, in which `loop_percent` of the doors that would close a loop are opened too.
fn kruskal(rows: usize, cols: usize, loop_percent: u8, rng: &mut Rng) -> Vec<u8> {
    let (mut cells, mut doors) = (vec![b'#'; rows * cols], Vec::new());
    for r in (1..rows - 1).step_by(2) {
        for c in (1..cols - 1).step_by(2) {
            let at = r * cols + c;
            cells[at] = b'.';
            doors.extend((c + 3 < cols).then_some((at, at + 2)));
            doors.extend((r + 3 < rows).then_some((at, at + 2 * cols)));
        }
    }
    rng.shuffle(&mut doors);
    let mut parent: Vec<usize> = (0..rows * cols).collect();
    for (a, b) in doors {
        let [x, y] = [a, b].map(|mut i| {
            while parent[i] != i {
                parent[i] = parent[parent[i]];
                i = parent[i];
            }
            i
        });
        if x != y || rng.u8(..100) < loop_percent {
            parent[x] = y;
            cells[(a + b) / 2] = b'.';
        }
    }
    cells
}
