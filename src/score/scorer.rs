use super::prediction::{Claim, Reader};
use super::{Conventions, Prediction, Reason, Verdict};
use crate::grid::{Answer, Cost, CostCells, Direction, Distance, DistanceType, Grid, Maze, Moves, Point};
use crate::search::Solver;

/// Scores predictions. It owns its buffers and reuses them, so keep one for each thread.
///
/// ```
/// use mazemill::score::{Prediction, Scorer};
/// use mazemill::{Maze, Moves, Solver};
///
/// let (maze, mut scorer) = ("S.#\n..T".parse::<Maze>()?, Scorer::new(Solver::new(Moves::Four)));
/// let verdict = scorer.score(&maze, Prediction::Directions(b"RDR"));
/// assert!(verdict.is_optimal() && !verdict.is_exact());
/// assert_eq!(scorer.score(&maze, Prediction::Text(b"Up is a dead end.\nAnswer: down right right")).reward(), 1.0);
/// # Ok::<(), mazemill::Error>(())
/// ```
#[derive(Clone)]
pub struct Scorer {
    solver: Solver,
    reader: Reader,
    finds_remaining: bool,
    /// The least cost in the last maze, and the preferred path that has it.
    least: Answer<Cost>,
    preferred: Vec<Direction>,
    /// With octile moves, the path that a dataset holds.
    label: Vec<Direction>,
}

/// How far the steps of a prediction are legal.
struct Walk {
    end: Point,
    steps: usize,
    fault: Option<Reason>,
}

impl Scorer {
    /// A scorer under the move rule and the preference of `solver`.
    pub fn new(solver: Solver) -> Self {
        let (reader, least) = (Reader::default(), Answer::Unreachable);
        Self { solver, reader, finds_remaining: false, least, preferred: Vec::new(), label: Vec::new() }
    }

    /// Reads the predictions from now on by these conventions.
    pub fn set_conventions(&mut self, conventions: Conventions) {
        self.reader.conventions = conventions;
    }

    /// Whether to find [`Verdict::remaining`], which takes a second search for a path that goes wrong.
    pub fn find_remaining(&mut self, is_wanted: bool) {
        self.finds_remaining = is_wanted;
    }

    /// Solves `maze`, and compares `prediction` with the answer.
    pub fn score(&mut self, maze: &Maze, prediction: Prediction) -> Verdict {
        self.preferred.clear();
        self.least = self.solver.cheapest(&maze.grid, maze.source, &maze.targets, Some(&mut self.preferred));
        self.score_another(maze, prediction)
    }

    /// As [`Self::score`], with no new search. `maze` must be the one that was scored last.
    pub fn score_another(&mut self, maze: &Maze, prediction: Prediction) -> Verdict {
        let (moves, least) = (self.solver.moves(), self.least.distance());
        let answer =
            self.least.map(|cost| cost.distance().unwrap_or_else(|| Distance::of_path(moves, &self.preferred)));
        let claim = self.reader.read(&mut self.solver, maze, answer.steps(), prediction);
        let (steps, mut walk) = (&self.reader.steps[..], Walk { end: maze.source, steps: 0, fault: None });
        let (mut length, mut cost) = (None, None);
        let reason = match claim {
            Err(reason) => Some(reason),
            Ok(Claim::NoPath) => least.map(|_| Reason::GaveUp),
            Ok(Claim::Distance(stated)) => least.is_none_or(|least| !agrees(stated, least)).then_some(Reason::Distance),
            Ok(Claim::Faulty(reason)) => {
                walk = Walk::along(maze, moves, steps);
                walk.fault.or(Some(reason))
            }
            Ok(Claim::Path) => {
                walk = Walk::along(maze, moves, steps);
                let measured = walk.fault.map_or_else(|| measure(maze, moves, steps, walk.end), Err);
                (length, cost) = measured.ok().unzip();
                measured.err().or_else(|| (!is_least(&maze.grid, cost, least)).then_some(Reason::Longer))
            }
        };
        let exact = reason.is_none() && (cost.is_none() || steps == self.preferred || self.is_octile_label(maze));
        let remaining = match () {
            () if !self.finds_remaining => None,
            () if cost.is_some() => Some(Cost::default()),
            () if walk.end == maze.source => least,
            () => self.solver.cheapest(&maze.grid, walk.end, &maze.targets, None).distance(),
        };
        let prefix = walk.steps as u32;
        Verdict { answer, length, reason, least_cost: least, cost, prefix, remaining, exact }
    }

    /// Whether the prediction is the path that a dataset holds. With octile moves that need not be the preferred one.
    fn is_octile_label(&mut self, maze: &Maze) -> bool {
        self.solver.moves().is_octile() && maze.grid.costs().is_none() && {
            self.label.clear();
            self.solver.any_path(maze, &mut self.label);
            self.reader.steps == self.label
        }
    }
}

impl Walk {
    fn along(maze: &Maze, moves: Moves, steps: &[Direction]) -> Self {
        let (grid, mut at) = (&maze.grid, maze.source);
        if steps.len() > i32::MAX as usize {
            return Self { end: at, steps: 0, fault: Some(Reason::Malformed("a path has fewer than 2^31 steps")) };
        } else if !grid.is_open(at) {
            return Self { end: at, steps: 0, fault: Some(Reason::Wall(at)) };
        }
        for (taken, &step) in steps.iter().enumerate() {
            let next = at.step(step);
            if !moves.allow(grid, at, step) {
                let fault = match (grid.contains(next), grid.is_open(next)) {
                    (false, _) => Reason::Outside(at),
                    (true, false) => Reason::Wall(next),
                    (true, true) if step.is_diagonal() => Reason::Diagonal(at),
                    (true, true) => Reason::WallBetween(at, next),
                };
                return Self { end: at, steps: taken, fault: Some(fault) };
            }
            at = next;
        }
        Self { end: at, steps: steps.len(), fault: None }
    }
}

/// The length and the cost of legal steps, if their `end` is a target.
fn measure(maze: &Maze, moves: Moves, steps: &[Direction], end: Point) -> Result<(Distance, Cost), Reason> {
    let (grid, length) = (&maze.grid, Distance::of_path(moves, steps));
    if !maze.targets.contains(&end) {
        return Err(Reason::End);
    } else if grid.costs().is_none() {
        return Ok((length, length.into()));
    }
    let costs = maze.source.follow(steps).zip(steps).filter_map(|(at, &step)| grid.step_cost(moves, at, step));
    match costs.fold(Cost::default(), |sum, cost| sum + cost) {
        Cost::Real(sum) if sum.is_infinite() || grid.distance_type(moves) == DistanceType::Int64 => {
            Err(Reason::Malformed("the path costs more than a distance can hold"))
        }
        cost => Ok((length, cost)),
    }
}

/// Whether a path's `cost` is the `least`: exactly, unless they are sums of floats.
fn is_least(grid: &Grid, cost: Option<Cost>, least: Option<Cost>) -> bool {
    let (Some(cost), Some(Cost::Real(least))) = (cost, least) else { return cost == least };
    let is_single = grid.costs().is_some_and(|costs| matches!(costs.cells(), CostCells::F32(_)));
    cost.to_f64() - least <= least * if is_single { 1e-5 } else { 1e-9 }
}

/// Whether a model states the `least` cost: exactly if that is whole, and otherwise to two decimals.
fn agrees(stated: f64, least: Cost) -> bool {
    (stated - least.to_f64()).abs() <= if least.whole().is_some() { 0.0 } else { 0.005 }
}
