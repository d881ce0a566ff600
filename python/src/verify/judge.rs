//! Handing each prediction to the scorer.

use mazemill::score::{Prediction, Reason, Scorer, Tensor, Verdict};
use mazemill::{Error, Grid, Maze};

use super::predictions::{Form, Item, Predictions};
use crate::array::{Array, Packer};
use crate::errors::Argument;

const NO_FORM: Reason = Reason::Malformed("a prediction is directions, an (L, 2) array of cells, or an (H, W) mask");
const NO_ACTIONS: Reason = Reason::Malformed("actions are (L,) or (L, A), and a policy is (H, W) or (A, H, W)");
const NOT_CELLS: Reason = Reason::Malformed("a row and a column are whole numbers");
const NOT_A_MASK: Reason = Reason::Malformed("a mask holds only 0 and 1, as `p > 0.5` does");

/// A scorer, and the buffers that arrays are read into.
pub(super) struct Judge {
    scorer: Solved,
    form: Form,
    cells: Vec<[i64; 2]>,
    values: Vec<f64>,
    packer: Packer,
    mask: Grid,
}

/// A scorer that searches once for all the predictions of a maze.
struct Solved {
    scorer: Scorer,
    knows_the_maze: bool,
}

impl Solved {
    fn score(&mut self, maze: &Maze, prediction: Prediction) -> Verdict {
        match std::mem::replace(&mut self.knows_the_maze, true) {
            true => self.scorer.score_another(maze, prediction),
            false => self.scorer.score(maze, prediction),
        }
    }
}

impl Judge {
    pub fn new(scorer: Scorer, form: Form) -> Self {
        let scorer = Solved { scorer, knows_the_maze: false };
        Self { scorer, form, cells: Vec::new(), values: Vec::new(), packer: Packer::default(), mask: Grid::default() }
    }

    /// Scores the prediction at `index`, which is the `sample`th in a row for this maze.
    pub fn score(&mut self, maze: &Maze, all: &Predictions, index: usize, sample: usize) -> Result<Verdict, Error> {
        self.scorer.knows_the_maze = sample > 0;
        match all {
            Predictions::Texts(texts) => Ok(self.scorer.score(maze, Prediction::Text(texts.get(index)))),
            Predictions::Each(items) => Ok(self.score_item(maze, &items[index], 0)),
            Predictions::Stack(stack, _) => match (self.score_item(maze, stack, index), stack) {
                // A whole array of probabilities is the caller's slip, and no model's answer.
                (Verdict { reason: Some(NOT_A_MASK), .. }, Item::Matrix(array)) if array.number.kind == b'f' => {
                    Err(Argument("predictions", Some(index))
                        .error("a cell is not 0 or 1; give a mask such as `p > 0.5`"))
                }
                (verdict, _) => Ok(verdict),
            },
        }
    }

    fn score_item(&mut self, maze: &Maze, item: &Item, matrix: usize) -> Verdict {
        let prediction = match item {
            Item::Directions(letters) => Prediction::Directions(letters),
            Item::Matrix(array) => return self.score_matrix(maze, array, matrix),
            Item::Tensor(array, shape) => {
                array.first_row(matrix, &mut self.values);
                match self.form {
                    Form::Actions => Prediction::Actions(Tensor::new(shape, &self.values)),
                    Form::Policies => Prediction::Policy(Tensor::new(shape, &self.values)),
                    Form::Paths | Form::Texts => Prediction::Classes(Tensor::new(shape, &self.values)),
                }
            }
            Item::NoPath => Prediction::Path(&[]),
            Item::Malformed => Prediction::Failed(if self.form == Form::Paths { NO_FORM } else { NO_ACTIONS }),
        };
        self.scorer.score(maze, prediction)
    }

    fn score_matrix(&mut self, maze: &Maze, array: &Array, matrix: usize) -> Verdict {
        let [_, rows, cols] = array.shape;
        if rows == 0 || cols == 0 {
            return self.scorer.score(maze, Prediction::Path(&[]));
        } else if cols != 2 || array.number.kind == b'b' {
            return self.score_mask(maze, array, matrix);
        }
        // In a maze two cells wide, a mask has the shape of a path. An array of 0 and 1 is then a mask if it holds
        // bytes, or is no legal path.
        let as_path = self.score_cells(maze, array, matrix);
        let covers_the_maze = maze.grid.cols() <= 2 && rows >= maze.grid.rows() as usize;
        let could_be_mask = covers_the_maze && (array.number.bytes == 1 || !as_path.is_valid());
        let as_mask = could_be_mask.then(|| self.score_mask(maze, array, matrix));
        as_mask.filter(|verdict| verdict.reason != Some(NOT_A_MASK)).unwrap_or(as_path)
    }

    fn score_mask(&mut self, maze: &Maze, array: &Array, matrix: usize) -> Verdict {
        let prediction = match Grid::check_size(array.shape[1] as u64, array.shape[2] as u64) {
            Err(_) => Prediction::Failed(Reason::Malformed("the mask is larger than any maze")),
            Ok(()) if self.packer.pack(array, matrix, &mut self.mask).is_err() => Prediction::Failed(NOT_A_MASK),
            Ok(()) => Prediction::Mask(&self.mask),
        };
        self.scorer.score(maze, prediction)
    }

    fn score_cells(&mut self, maze: &Maze, array: &Array, matrix: usize) -> Verdict {
        /// A path may wander this far even in a small maze. The limit bounds the copy that is made of it.
        const LONG_PATH: usize = 1 << 24;
        let rows = array.shape[1];
        if rows > LONG_PATH.max(maze.grid.area()) {
            return self.scorer.score(maze, Prediction::Failed(Reason::Malformed("the path is too long to read")));
        }
        self.cells.clear();
        self.cells.extend((0..rows).map_while(|row| array.pair(matrix, row)));
        if self.cells.len() < rows {
            return self.scorer.score(maze, Prediction::Failed(NOT_CELLS));
        }
        while self.cells.pop_if(|cell| array.ndim == 3 && *cell == [-1, -1]).is_some() {}
        self.scorer.score(maze, Prediction::Path(&self.cells))
    }
}
