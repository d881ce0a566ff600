//! The arrays that networks emit, as moves or as a mask. Scores have an axis of classes, and the greatest counts.

use super::{ActionOrder, Reason};
use crate::grid::{Direction, Grid, Maze, Point};

/// The most classes that a cell has: eight moves and "stay".
const MAX_CLASSES: usize = 9;
/// HRM's tokens for the source and for the path. That of the target lies between them.
const HRM_SOURCE: f64 = 3.0;
const HRM_PATH: f64 = 5.0;

/// The numbers that a model gives for one maze.
#[derive(Clone, Copy, Debug)]
pub struct Tensor<'a> {
    shape: &'a [usize],
    values: &'a [f64],
}

/// A class for each of some places: given outright, or as a score for each class.
struct Classes<'a> {
    values: &'a [f64],
    /// How far apart in `values` two places are.
    stride: usize,
    /// How many scores a place has, and how far apart they are.
    scores: Option<(usize, usize)>,
}

impl Classes<'_> {
    /// The class at `place`, or -1 where all score the same.
    #[inline]
    fn get(&self, place: usize) -> Result<f64, Reason> {
        let first = place * self.stride;
        let Some((count, apart)) = self.scores else { return Ok(self.values[first]) };
        let (mut best, mut most, mut are_equal) = (0, self.values[first], true);
        for (class, &score) in self.values[first..].iter().step_by(apart).take(count).enumerate() {
            if score.is_nan() {
                return Err(Reason::Malformed("a score is NaN"));
            }
            are_equal &= score == most;
            (best, most) = if score > most { (class, score) } else { (best, most) };
        }
        Ok(if are_equal { -1.0 } else { best as f64 })
    }
}

impl<'a> Tensor<'a> {
    /// `values` are in C order.
    ///
    /// # Panics
    /// If there is not a value for each place of `shape`.
    pub fn new(shape: &'a [usize], values: &'a [f64]) -> Self {
        assert_eq!(shape.iter().product::<usize>(), values.len(), "a tensor has a value for each place");
        Self { shape, values }
    }

    /// `(L,)` or `(L,K)`, and its length.
    fn sequence(self) -> Option<(Classes<'a>, usize)> {
        let (length, stride, scores) = match *self.shape {
            [length] | [length, 1] => (length, 1, None),
            [length, classes @ 2..=usize::MAX] => (length, classes, Some((classes, 1))),
            _ => return None,
        };
        Some((Classes { values: self.values, stride, scores }, length))
    }

    /// `(H,W)`, `(K,H,W)` or `(H,W,K)` that covers `grid`, and its size.
    fn plane(self, grid: &Grid) -> Option<(Classes<'a>, [usize; 2])> {
        let size = [grid.rows() as usize, grid.cols() as usize];
        let covers = |rows, cols| rows >= size[0] && cols >= size[1];
        let fits = |classes, rows, cols| (1..=MAX_CLASSES).contains(&classes) && covers(rows, cols);
        let (shape, stride, scores) = match *self.shape {
            [rows, cols] if covers(rows, cols) => ([rows, cols], 1, (1, 1)),
            [rows, cols, classes]
                if fits(classes, rows, cols)
                    && [cols, classes] != size
                    && ([rows, cols] == size || !fits(rows, cols, classes)) =>
            {
                ([rows, cols], classes, (classes, 1))
            }
            [classes, rows, cols] | [classes, 1, rows, cols] if fits(classes, rows, cols) => {
                ([rows, cols], 1, (classes, rows * cols))
            }
            _ => return None,
        };
        Some((Classes { values: self.values, stride, scores: Some(scores).filter(|scores| scores.0 > 1) }, shape))
    }

    /// Appends the moves before the first action that is none.
    pub(super) fn read_actions(self, order: ActionOrder, steps: &mut Vec<Direction>) -> Result<(), Reason> {
        let (actions, length) = self.sequence().ok_or(Reason::Malformed("actions are (L,), or scores of (L,A)"))?;
        for place in 0..length {
            let Some(step) = order.get(actions.get(place)?) else { break };
            steps.push(step);
        }
        Ok(())
    }

    /// Appends the moves from the source on, up to a target, a wall or a cell with no move.
    pub(super) fn follow_policy(
        self,
        maze: &Maze,
        order: ActionOrder,
        visited: &mut Grid,
        steps: &mut Vec<Direction>,
    ) -> Result<(), Reason> {
        let (grid, mut at) = (&maze.grid, maze.source);
        let wrong = Reason::Malformed("a policy is (H,W), or scores of (A,H,W), and covers its maze");
        let (policy, [_, cols]) = self.plane(grid).ok_or(wrong)?;
        clear(visited, [grid.rows() as usize, grid.cols() as usize])?;
        while grid.is_open(at) && !maze.targets.contains(&at) {
            if visited.is_open(at) {
                return Err(Reason::Loop(at));
            }
            visited.set_open(at, true);
            let Some(step) = order.get(policy.get(at.row as usize * cols + at.col as usize)?) else { break };
            steps.push(step);
            at = at.step(step);
        }
        Ok(())
    }

    /// Marks the cells of the path, from two classes for each cell or from HRM's tokens.
    pub(super) fn read_mask(self, grid: &Grid, is_one_step: bool, mask: &mut Grid) -> Result<(), Reason> {
        if let Some((tokens, _)) = self.sequence().filter(|&(_, length)| length == grid.area()) {
            let mut has_path = is_one_step;
            mark(mask, [grid.rows() as usize, grid.cols() as usize], |place| {
                let token = tokens.get(place)?;
                has_path |= token == HRM_PATH;
                Ok((HRM_SOURCE..=HRM_PATH).contains(&token))
            })?;
            // The two ends are marked even where there is no path. A model that marks nothing has not said so.
            return match (has_path, mask.open_cells()) {
                (false, 0) => Err(Reason::Start),
                (false, 2) => clear(mask, [grid.rows() as usize, grid.cols() as usize]),
                _ => Ok(()),
            };
        }
        let plane = self.plane(grid).filter(|(classes, _)| matches!(classes.scores, Some((2, _))));
        let wrong = Reason::Malformed("an array is a mask, scores of (2,H,W), or a token or its scores for each cell");
        let (classes, size) = plane.ok_or(wrong)?;
        mark(mask, size, |place| Ok(classes.get(place)? == 1.0))
    }
}

fn clear(mask: &mut Grid, [rows, cols]: [usize; 2]) -> Result<(), Reason> {
    let words = mask.reshape(rows as u64, cols as u64);
    words.map(|words| words.fill(0)).map_err(|_| Reason::Malformed("the mask is larger than any maze"))
}

fn mark(
    mask: &mut Grid,
    size: [usize; 2],
    mut is_marked: impl FnMut(usize) -> Result<bool, Reason>,
) -> Result<(), Reason> {
    clear(mask, size)?;
    for (place, cell) in mask.points().enumerate() {
        if is_marked(place)? {
            mask.set_open(cell, true);
        }
    }
    Ok(())
}

/// Reads `mask` into `cells` if it is a picture of easy-to-hard's, where a cell is 2×2 pixels and one more goes all
/// round. Its models are not trained on the walls, so those are left out.
pub(super) fn shrink_picture(maze: &Maze, mask: &Grid, cells: &mut Grid) -> bool {
    let grid = &maze.grid;
    let pixels = |cell: Point| {
        let is_marked = |&[down, right]: &[u32; 2]| mask.is_open(Point::new(2 * cell.row + down, 2 * cell.col + right));
        [[1, 1], [1, 2], [2, 1], [2, 2]].into_iter().filter(is_marked).count()
    };
    // A padded mask may have the same size, but its marks lie within the maze, and make no squares.
    let is_picture = [mask.rows(), mask.cols()] == [2 * grid.rows() + 2, 2 * grid.cols() + 2]
        && grid.contains(maze.source)
        && (pixels(maze.source) == 4 || mask.points().any(|pixel| !grid.contains(pixel) && mask.is_open(pixel)));
    if is_picture {
        cells.reshape(grid.rows().into(), grid.cols().into()).expect("the maze has this size").fill(0);
        grid.for_each_open(|cell| cells.set_open(cell, pixels(cell) >= 2));
    }
    is_picture
}
