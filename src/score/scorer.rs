use super::trace::Tracer;
use super::{Reason, Verdict};
use crate::grid::{Answer, Direction, Distance, Grid, Maze, Moves, Point};
use crate::search::Solver;

/// A predicted path. An empty one claims that there is no path, unless it is the directions from a cell to itself.
#[derive(Clone, Copy, Debug)]
pub enum Prediction<'a> {
    /// A letter for each step, in either case. Spaces, commas, brackets and quotes between them are ignored.
    Directions(&'a [u8]),
    /// The row and column of every cell, both ends included.
    Path(&'a [[i64; 2]]),
    /// A grid whose open cells are those of the path, both ends included. It may be padded below and to the right.
    Mask(&'a Grid),
    /// Something that failed before it could be scored.
    Failed(Reason),
}

/// Scores predictions. It owns its buffers and reuses them, so keep one for each thread.
///
/// ```
/// use mazemill::score::{Prediction, Scorer};
/// use mazemill::{Maze, Moves, Solver};
///
/// let maze: Maze = "S.#\n..T".parse()?;
/// let verdict = Scorer::new(Solver::new(Moves::Four)).score(&maze, Prediction::Directions(b"RDR"));
/// assert!(verdict.is_optimal() && !verdict.is_exact());
/// # Ok::<(), mazemill::Error>(())
/// ```
#[derive(Clone)]
pub struct Scorer {
    solver: Solver,
    preferred: Vec<Direction>,
    predicted: Vec<Direction>,
    tracer: Tracer,
}

impl Scorer {
    /// A scorer under the move rule and the preference of `solver`.
    pub fn new(solver: Solver) -> Self {
        Self { solver, preferred: Vec::new(), predicted: Vec::new(), tracer: Tracer::default() }
    }

    /// Solves `maze`, and compares `prediction` with the answer.
    pub fn score(&mut self, maze: &Maze, prediction: Prediction) -> Verdict {
        self.preferred.clear();
        self.predicted.clear();
        let answer = self.solver.path(maze, &mut self.preferred);
        let measured = self.measure(maze, prediction, answer);
        let reason = match measured {
            Ok(length) if length == answer.distance() => None,
            Ok(None) => Some(Reason::GaveUp),
            Ok(Some(_)) => Some(Reason::Longer),
            Err(reason) => Some(reason),
        };
        let exact = reason.is_none() && (self.predicted == self.preferred || self.is_octile_label(maze));
        Verdict { answer, length: measured.ok().flatten(), reason, exact }
    }

    /// Whether the prediction is the path that a dataset holds. With octile moves that need not be the preferred one.
    fn is_octile_label(&mut self, maze: &Maze) -> bool {
        self.solver.moves().is_octile() && {
            self.preferred.clear();
            self.solver.any_path(maze, &mut self.preferred);
            self.predicted == self.preferred
        }
    }

    /// The length of the predicted path, or nothing if the claim is that there is none.
    fn measure(&mut self, maze: &Maze, prediction: Prediction, answer: Answer) -> Result<Option<Distance>, Reason> {
        let (moves, steps) = (self.solver.moves(), &mut self.predicted);
        // What comes before a jump is walked too, since the reason is the first thing that is wrong.
        let read = match prediction {
            Prediction::Directions(letters) => {
                read_letters(letters, steps)?;
                if steps.is_empty() && answer.steps() != Some(0) {
                    return Ok(None);
                }
                Ok(())
            }
            Prediction::Path([]) => return Ok(None),
            Prediction::Path(cells) if cells[0] != [maze.source.row, maze.source.col].map(i64::from) => {
                return Err(Reason::Start);
            }
            Prediction::Path(cells) => read_cells(maze.source, cells, steps),
            Prediction::Mask(mask) if mask.rows() < maze.grid.rows() || mask.cols() < maze.grid.cols() => {
                return Err(Reason::Malformed("the mask is smaller than the maze"));
            }
            Prediction::Mask(mask) if mask.words().iter().all(|&word| word == 0) => return Ok(None),
            Prediction::Mask(mask) => Ok(self.tracer.trace(maze, moves, mask, steps)?),
            Prediction::Failed(reason) => return Err(reason),
        };
        let (end, length) = walk(maze, moves, steps)?;
        read?;
        if maze.targets.contains(&end) { Ok(Some(length)) } else { Err(Reason::End) }
    }
}

fn read_letters(letters: &[u8], steps: &mut Vec<Direction>) -> Result<(), Reason> {
    for &letter in letters {
        match Direction::from_letter(letter) {
            Some(step) => steps.push(step),
            None if letter.is_ascii_whitespace() || b",[]\"'".contains(&letter) => {}
            None => return Err(Reason::Malformed("directions are letters from UDLRQEZC")),
        }
    }
    Ok(())
}

fn read_cells(mut at: Point, cells: &[[i64; 2]], steps: &mut Vec<Direction>) -> Result<(), Reason> {
    for &[[row, col], next] in cells.array_windows() {
        let leads_there = |step: &Direction| {
            let (down, right) = step.offset();
            [row + i64::from(down), col + i64::from(right)] == next
        };
        let step = Direction::ALL.into_iter().find(leads_there).ok_or(Reason::Jump(at))?;
        steps.push(step);
        at = at.step(step);
    }
    Ok(())
}

/// Where the steps end and their length, if each is legal.
fn walk(maze: &Maze, moves: Moves, steps: &[Direction]) -> Result<(Point, Distance), Reason> {
    let (grid, mut at, mut diagonal) = (&maze.grid, maze.source, 0);
    let count = u32::try_from(steps.len()).map_err(|_| Reason::Malformed("a path has fewer than 2^32 steps"))?;
    if !grid.is_open(at) {
        return Err(Reason::Wall(at));
    }
    for &step in steps {
        let next = at.step(step);
        if !moves.allow(grid, at, step) {
            return Err(match (grid.contains(next), grid.is_open(next)) {
                (false, _) => Reason::Outside(at),
                (true, false) => Reason::Wall(next),
                (true, true) => Reason::Diagonal(at),
            });
        }
        diagonal += u32::from(moves.is_octile() && step.is_diagonal());
        at = next;
    }
    Ok((at, Distance { unit: count - diagonal, diagonal }))
}
