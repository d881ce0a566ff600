//! Drawings in box-drawing characters. A post shows only where a wall turns, ends or meets another, so the size of a
//! cell is the greatest that puts a post at each of those places.
//!
//! ```text
//!   ┌───────┬───┐      ┌───┬─┐
//!   │ S     │ T │      ├─╴ ╵ │      with no lines for cells, the arms of the posts are the walls
//!   ├───╴   ╵   │      └─────┘
//!   │           │
//!   └───────────┘
//! ```

use std::ops::Range;

use crate::error::{Cause, message};
use crate::grid::{Grid, Point};
use crate::read::blocks::greatest_common_divisor;
use crate::read::fault::{Fault, offset_in};
use crate::read::legend::Legend;
use crate::read::pack::Draft;

const UP: u8 = 1;
const DOWN: u8 = 2;
const LEFT: u8 = 4;
const RIGHT: u8 = 8;
const UPRIGHT: u8 = UP | DOWN;
const LEVEL: u8 = LEFT | RIGHT;

/// The sides that the lines of a character reach, whether they are light, heavy, double or dashed.
pub(super) fn arms(symbol: char) -> u8 {
    match symbol {
        '─' | '━' | '┄' | '┅' | '┈' | '┉' | '╌' | '╍' | '═' | '╼' | '╾' => LEVEL,
        '│' | '┃' | '┆' | '┇' | '┊' | '┋' | '╎' | '╏' | '║' | '╽' | '╿' => UPRIGHT,
        '┌'..='┏' | '╒'..='╔' | '╭' => DOWN | RIGHT,
        '┐'..='┓' | '╕'..='╗' | '╮' => DOWN | LEFT,
        '└'..='┗' | '╘'..='╚' | '╰' => UP | RIGHT,
        '┘'..='┛' | '╛'..='╝' | '╯' => UP | LEFT,
        '├'..='┣' | '╞'..='╠' => UPRIGHT | RIGHT,
        '┤'..='┫' | '╡'..='╣' => UPRIGHT | LEFT,
        '┬'..='┳' | '╤'..='╦' => LEVEL | DOWN,
        '┴'..='┻' | '╧'..='╩' => LEVEL | UP,
        '┼'..='╋' | '╪'..='╬' => LEVEL | UPRIGHT,
        '╴' | '╸' => LEFT,
        '╵' | '╹' => UP,
        '╶' | '╺' => RIGHT,
        '╷' | '╻' => DOWN,
        _ => 0,
    }
}

/// Whether a line is box-drawing characters and spaces.
pub(super) fn is_border(line: &[u8]) -> bool {
    let is_drawn = |line: &str| line.chars().all(|symbol| symbol == ' ' || arms(symbol) != 0);
    matches!(line.trim_ascii(), line @ [0xe2, 0x94 | 0x95, ..] if str::from_utf8(line).is_ok_and(is_drawn))
}

/// The characters of each line, with their offsets.
struct Sketch(Vec<Vec<(usize, char)>>);

impl Sketch {
    fn get(&self, [row, col]: [usize; 2]) -> (usize, char) {
        let line = &self.0[row];
        line.get(col).copied().unwrap_or((line.last().map_or(0, |last| last.0), ' '))
    }

    /// Whether the wall at `place` has nothing to join on one side, along an axis.
    fn is_loose_end(&self, place: [usize; 2], axis: usize) -> bool {
        let joins = |step: isize, arm: u8| {
            let mut next = place;
            next[axis] = next[axis].wrapping_add_signed(step);
            next[0] < self.0.len() && arms(self.get(next).1) & arm != 0
        };
        let [onward, back] = [[DOWN, UP], [RIGHT, LEFT]][axis];
        !joins(1, back) || !joins(-1, onward)
    }

    /// Along an axis, the place of the first post, how far apart they are, and how many there are.
    fn posts(&self, axis: usize, has_loose_ends: bool) -> Option<[usize; 3]> {
        let is_post = |&(place, symbol): &([usize; 2], char)| match arms(symbol) {
            0 => false,
            arms if arms == [UPRIGHT, LEVEL][axis] => has_loose_ends && self.is_loose_end(place, axis),
            _ => true,
        };
        let places = || {
            let all = self
                .0
                .iter()
                .enumerate()
                .flat_map(|(row, line)| (0..).zip(line).map(move |(col, at)| ([row, col], at.1)));
            all.filter(is_post).map(|(place, _)| place[axis])
        };
        let (first, last) = (places().min()?, places().max()?);
        let pitch = places().fold(0, |pitch, place| greatest_common_divisor(pitch, place - first));
        Some([first, pitch, (last - first).checked_div(pitch)? + 1])
    }

    /// Whether there is a wall from the post at `from` to the next along an axis.
    fn has_wall(&self, from: [usize; 2], axis: usize, pitch: usize) -> Result<bool, Fault> {
        let at = |more: usize| self.get([from[0] + more * (1 - axis), from[1] + more * axis]);
        let [onward, back] = [[DOWN, UP], [RIGHT, LEFT]][axis];
        let ends = [arms(at(0).1) & onward != 0, arms(at(pitch).1) & back != 0];
        let is_wall = if pitch == 1 { ends[0] } else { at(1).1 != ' ' };
        let is_odd = |&(_, symbol): &(usize, char)| if is_wall { arms(symbol) != onward | back } else { symbol != ' ' };
        let odd = (1..pitch).map(at).find(is_odd).or((pitch == 1 && ends[0] != ends[1]).then(|| at(1)));
        odd.map_or(Ok(is_wall), |(offset, _)| Err(misplaced().at(offset)))
    }
}

fn misplaced() -> Cause {
    Cause::other(message! {
        "the walls of this drawing do not join here, or a mark is not inside a cell; if each character is a cell, name the walls with " [Wall]
    })
}

fn crowded() -> Cause {
    Cause::other(
        "no corner or end of a wall lies between these marks, so they are in one cell; draw each post as `┼` or `┬`",
    )
}

/// Reads the drawing that is all of `text`, which starts at `start`.
pub(super) fn read(legend: &Legend, text: &[u8], start: usize, draft: &mut Draft) -> Result<(), Fault> {
    let text = str::from_utf8(text).map_err(|error| misplaced().at(start + error.valid_up_to()))?;
    let line = |line: &str| {
        let first = start + offset_in(text.as_bytes(), line.as_bytes());
        Vec::from_iter(line.trim_end().char_indices().map(|(offset, symbol)| (first + offset, symbol)))
    };
    let sketch = Sketch(text.lines().map(line).collect());
    // Many drawings end a wall on its post with a whole `│` or `─`. Others stop short of the post, so this comes second.
    read_cells(legend, &sketch, false, start..start + text.len(), draft).or_else(|fault| {
        draft.sources.clear();
        draft.record.maze.targets.clear();
        read_cells(legend, &sketch, true, start..start + text.len(), draft).map_err(|_| fault)
    })
}

fn read_cells(
    legend: &Legend,
    sketch: &Sketch,
    has_loose_ends: bool,
    text: Range<usize>,
    draft: &mut Draft,
) -> Result<(), Fault> {
    let (start, [down, across]) = (text.start, [0, 1].map(|axis| sketch.posts(axis, has_loose_ends)));
    let posts = down.zip(across).ok_or_else(|| Cause::NoCells.at(start))?;
    let ([top, height, rows], [left, width, cols]) = posts;
    // Short lines would otherwise stand for far more cells than the text has bytes.
    if (rows * height).saturating_mul(cols * width) > 64 * text.len() {
        return Err(misplaced().at(start));
    }
    let is_inside = |row: usize, col: usize| {
        (top..=top + (rows - 1) * height).contains(&row) && (left..=left + (cols - 1) * width).contains(&col)
    };
    for (row, line) in sketch.0.iter().enumerate() {
        if let Some((_, &(offset, _))) = (0..).zip(line).find(|&(col, at)| at.1 != ' ' && !is_inside(row, col)) {
            return Err(misplaced().at(offset));
        }
    }
    let size = [rows, cols].map(|posts| u32::try_from(2 * posts - 1).unwrap_or(u32::MAX));
    let (mut lattice, mut inside) =
        (Grid::new(size[0], size[1]).map_err(|size| Cause::from(size).at(start))?, String::new());
    for point @ Point { row, col } in lattice.points() {
        let post = [top + row as usize / 2 * height, left + col as usize / 2 * width];
        let is_open = match (row % 2, col % 2) {
            (0, 0) if matches!(sketch.get(post).1, ' ' | '·') || arms(sketch.get(post).1) != 0 => false,
            (0, 0) => return Err(misplaced().at(sketch.get(post).0)),
            (0, _) => !sketch.has_wall(post, 1, width)?,
            (_, 0) => !sketch.has_wall(post, 0, height)?,
            _ => {
                let places =
                    (1..height).flat_map(|down| (1..width).map(move |right| [post[0] + down, post[1] + right]));
                let mut marks = places.map(|place| sketch.get(place)).filter(|at| at.1 != ' ').peekable();
                let offset = marks.peek().map(|at| at.0);
                inside.clear();
                inside.extend(marks.map(|at| at.1));
                let is_crowded = inside.chars().nth(1).is_some();
                let cell = |offset| {
                    legend
                        .cell(inside.as_bytes())
                        .map_err(|cause| if is_crowded { crowded() } else { cause }.at(offset))
                };
                let cell = offset.map(cell).transpose()?;
                cell.is_none_or(|cell| {
                    cell.note(point.out_of_lattice(), &mut draft.sources, &mut draft.record.maze.targets)
                })
            }
        };
        lattice.set_open(point, is_open);
    }
    draft.record.maze.grid = Grid::with_walls_between(lattice);
    Ok(())
}
