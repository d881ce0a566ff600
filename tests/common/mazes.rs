//! Seeded grids of every kind that an engine treats differently.

use fastrand::Rng;
use mazemill::{Direction, Grid, Maze, Point, Preference};

#[derive(Clone, Copy, Debug)]
pub enum Kind {
    /// Walls at random, in this many cells of 100.
    Noise(u8),
    /// A depth-first maze without loops.
    Tree,
    /// A lattice whose doors are open in this many cases of 100.
    Doors(u8),
    /// A tree with a few more doors.
    FewLoops,
    /// A tree with some rooms walled up, leaving their doors.
    ClosedRooms,
    /// A tree with a single post missing.
    MissingPost,
    /// Thin corridors with no loop, off any lattice. Whether cells may touch at a corner alone.
    Branches(bool),
    Spiral,
    /// One corridor that winds between walls this many rows apart.
    Serpentine(u32),
    Checkerboard,
}

use Kind::*;

pub const KINDS: [Kind; 16] = [
    Noise(0),
    Noise(10),
    Noise(30),
    Noise(40),
    Noise(58),
    Tree,
    Doors(52),
    Doors(80),
    FewLoops,
    ClosedRooms,
    MissingPost,
    Branches(true),
    Spiral,
    Serpentine(2),
    Serpentine(3),
    Checkerboard,
];

pub fn grid(kind: Kind, rows: u32, cols: u32, rng: &mut Rng) -> Grid {
    // With or without a border, on each axis.
    let first_room = Point::new(rng.u32(..rows.min(2)), rng.u32(..cols.min(2)));
    let off_room = |at: Point| ((at.row ^ first_room.row) & 1) + ((at.col ^ first_room.col) & 1);
    let mut tree_with = |count: usize, off: u32, open: bool| {
        let mut grid = tree(rows, cols, first_room, rng);
        let cells: Vec<Point> = grid.points().filter(|&at| off_room(at) == off).collect();
        rng.choose_multiple(cells, count).into_iter().for_each(|cell| grid.set_open(cell, open));
        grid
    };
    match kind {
        Tree => tree_with(0, 0, true),
        FewLoops => tree_with(3, 1, true),
        ClosedRooms => tree_with(4, 0, false),
        MissingPost => tree_with(1, 2, true),
        Noise(walls) => Grid::from_fn(rows, cols, |_| rng.u8(..100) >= walls).unwrap(),
        Doors(open) => {
            Grid::from_fn(rows, cols, |at| [true, rng.u8(..100) < open, false][off_room(at) as usize]).unwrap()
        }
        Checkerboard => Grid::from_fn(rows, cols, |at| off_room(at) != 1).unwrap(),
        Branches(has_gaps) => branches(rows, cols, has_gaps, rng),
        Spiral => spiral(rows, cols),
        Serpentine(pitch) => {
            let gap = |row: u32| if (row / pitch).is_multiple_of(2) { cols - 1 } else { 0 };
            Grid::from_fn(rows, cols, |at| at.row % pitch == 0 || at.col == gap(at.row)).unwrap()
        }
    }
}

/// Carves two cells at a time, in the first of `order`'s directions that leads to a new room.
fn carve(rows: u32, cols: u32, first: Point, mut order: impl FnMut(Direction) -> [Direction; 4]) -> Grid {
    let (mut grid, mut stack) = (Grid::new(rows, cols).unwrap(), vec![(first, Direction::Right)]);
    grid.set_open(first, true);
    while let Some(&(at, heading)) = stack.last() {
        let is_new =
            |&step: &Direction| grid.contains(at.step(step).step(step)) && !grid.is_open(at.step(step).step(step));
        let Some(step) = order(heading).into_iter().find(is_new) else {
            stack.pop();
            continue;
        };
        at.follow(&[step; 2]).for_each(|cell| grid.set_open(cell, true));
        stack.push((at.step(step).step(step), step));
    }
    grid
}

const CLOCKWISE: [Direction; 4] = [Direction::Right, Direction::Down, Direction::Left, Direction::Up];

fn tree(rows: u32, cols: u32, first_room: Point, rng: &mut Rng) -> Grid {
    carve(rows, cols, first_room, |_| {
        let mut order = CLOCKWISE;
        rng.shuffle(&mut order);
        order
    })
}

/// Grows from a corner, by cells that touch only the one that they grow from.
fn branches(rows: u32, cols: u32, has_gaps: bool, rng: &mut Rng) -> Grid {
    let (mut grid, mut stack) = (Grid::new(rows, cols).unwrap(), vec![(Point::default(), Direction::Right)]);
    while let Some((at, heading)) = stack.pop() {
        let (ahead, mut sides) = (at.step(heading), CLOCKWISE.map(|side| (at.step(side), side)));
        let touches = |&(cell, side): &(Point, Direction)| {
            side != heading.reverse() && (grid.is_open(cell) || !has_gaps && grid.is_open(ahead.step(side)))
        };
        if grid.contains(at) && !grid.is_open(at) && !sides.iter().any(touches) {
            grid.set_open(at, true);
            rng.shuffle(&mut sides);
            stack.extend(sides);
        }
    }
    grid
}

fn spiral(rows: u32, cols: u32) -> Grid {
    carve(rows, cols, Point::default(), |heading| {
        let mut order = CLOCKWISE;
        order.rotate_left(CLOCKWISE.iter().position(|&step| step == heading).unwrap());
        order
    })
}

/// Nearly always an open cell, if there is one.
pub fn point(grid: &Grid, rng: &mut Rng) -> Point {
    let mut draws = std::iter::repeat_with(|| Point::new(rng.u32(..grid.rows()), rng.u32(..grid.cols())));
    draws.by_ref().take(4).find(|&point| grid.is_open(point)).or_else(|| draws.next()).unwrap()
}

/// The default order, or one that shuffles the straight steps, or one that shuffles them all.
pub fn preference(rng: &mut Rng) -> Preference {
    let mut letters = *b"UDLRQEZC";
    let shuffled = rng.choice([0, 4, 8]).unwrap();
    rng.shuffle(&mut letters[..shuffled]);
    str::from_utf8(&letters).unwrap().parse().unwrap()
}

pub fn maze(kind: Kind, rows: u32, cols: u32, rng: &mut Rng) -> Maze {
    let grid = grid(kind, rows, cols, rng);
    let (source, target) = (point(&grid, rng), point(&grid, rng));
    Maze::new(grid, source, target)
}

/// A maze that text can hold: its ends are distinct and open.
pub fn marked(kind: Kind, rows: u32, cols: u32, rng: &mut Rng) -> Maze {
    let mut maze =
        std::iter::repeat_with(|| maze(kind, rows, cols, rng)).find(|maze| maze.source != maze.targets[0]).unwrap();
    [maze.source, maze.targets[0]].into_iter().for_each(|end| maze.grid.set_open(end, true));
    maze
}

/// Marked mazes of mixed kinds and sizes, in runs of one size.
pub fn mixed(count: usize, max_side: u32, rng: &mut Rng) -> Vec<Maze> {
    let mut size = (2, 2);
    let mut next = |_| {
        if rng.u8(..4) == 0 {
            size = (rng.u32(1..=max_side), rng.u32(2..=max_side));
        }
        marked(rng.choice(KINDS).unwrap(), size.0, size.1, rng)
    };
    (0..count).map(&mut next).collect()
}

/// The rows of a marked maze, in `S T . #`.
pub fn rows_of(maze: &Maze) -> Vec<String> {
    let cell = |at: Point| match () {
        () if at == maze.source => 'S',
        () if maze.targets.contains(&at) => 'T',
        () if maze.grid.is_open(at) => '.',
        () => '#',
    };
    (0..maze.grid.rows()).map(|row| (0..maze.grid.cols()).map(|col| cell(Point { row, col })).collect()).collect()
}

/// Marked mazes, with a blank line after each.
pub fn text_of(mazes: &[Maze]) -> String {
    mazes.iter().map(|maze| rows_of(maze).join("\n") + "\n\n").collect()
}
