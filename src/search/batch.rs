//! Solving a run of mazes, the small ones several at a time.

use std::hint::select_unpredictable;

use super::engines::lanes::{Detours, LaneBatch};
use super::{Engine, Solver};
use crate::grid::{Answer, Cost, Direction, Distance, Grid, Lists, Maze};

/// Finds the distances of a run of mazes, and is faster than a [`Solver`] alone where they are small.
///
/// Mazes of up to 64×64 are copied and held back until there are enough to fill a vector, so the caller may reuse one
/// [`Maze`] for them all. Give every call the same list of answers, and read it only after [`Self::finish`].
///
/// ```
/// use mazemill::{Answer, BatchSolver, Moves, Solver};
///
/// let (mut solver, mut answers) = (Solver::new(Moves::Four), Vec::<Answer>::new());
/// let mut batch = BatchSolver::new(&mut solver);
/// for text in ["S.#\n..T", "S#T"] {
///     batch.push(&text.parse()?, &mut answers);
/// }
/// batch.finish(&mut answers);
/// assert_eq!([answers[0].steps(), answers[1].steps()], [Some(3), None]);
/// # Ok::<(), mazemill::Error>(())
/// ```
pub struct BatchSolver<'a> {
    tiny: LaneBatch<32>,
    narrow: LaneBatch<16>,
    wide: LaneBatch<8>,
    search: LaneSearch<'a>,
}

/// What answers the mazes of a [`LaneBatch`].
struct LaneSearch<'a> {
    solver: &'a mut Solver,
    detours: Detours,
    /// A maze that the search of the lanes left unfinished, copied out to be solved alone.
    unfinished: Grid,
    backoff: Backoff,
}

/// Turns batching off for a while when it is slower than solving each maze alone. It counts in passes down the rows
/// of a batch.
struct Backoff {
    /// How many more passes the recent batches took than solving their mazes alone would have.
    passes_lost: u32,
    /// How many more mazes to solve alone before batching again.
    mazes_to_skip: usize,
}

impl Backoff {
    /// Solving one maze alone takes about as long as this many passes.
    const PASSES_PER_MAZE: u32 = 3;
    /// Solving all the mazes of a batch alone takes about this many. Noise of up to 30% walls needs fewer.
    const PASSES_PER_BATCH: u32 = 18;
    /// Batching stops once it has lost this many.
    const MOST_PASSES_LOST: u32 = 32;
    /// So many that trying again costs about a hundredth of the time.
    const MAZES_TO_SKIP: usize = 4096;

    fn note(&mut self, passes: u32, is_hopeless: bool) {
        self.passes_lost = (self.passes_lost + passes).saturating_sub(Self::PASSES_PER_BATCH);
        if self.passes_lost > Self::MOST_PASSES_LOST || is_hopeless {
            *self = Self { passes_lost: 0, mazes_to_skip: Self::MAZES_TO_SKIP };
        }
    }
}

impl<'a> BatchSolver<'a> {
    /// Follows the rules of `solver`, and uses it for the mazes that are solved alone.
    pub fn new(solver: &'a mut Solver) -> Self {
        solver.cost_batch.clear();
        let can_batch = solver.can_batch() && !solver.moves().is_octile();
        let backoff = Backoff { passes_lost: 0, mazes_to_skip: if can_batch { 0 } else { usize::MAX } };
        let search = LaneSearch { solver, detours: Detours::default(), unfinished: Grid::default(), backoff };
        Self { tiny: LaneBatch::default(), narrow: LaneBatch::default(), wide: LaneBatch::default(), search }
    }

    /// The solver, for a path or for an answer that is needed at once.
    #[inline(always)]
    pub fn solver(&mut self) -> &mut Solver {
        self.search.solver
    }

    /// Appends the answer for `maze`, or a placeholder that a later call replaces. [`Answer::Blocked`] is always
    /// given at once.
    #[inline(always)]
    pub fn push(&mut self, maze: &Maze, answers: &mut Vec<impl From<Answer>>) {
        let solver = &mut *self.search.solver;
        if !(solver.moves().is_octile() && maze.grid.costs().is_none() && solver.hold(maze, answers, None, in_steps)) {
            self.push_steps(maze, answers);
        }
    }

    #[inline(always)]
    fn push_steps(&mut self, maze: &Maze, answers: &mut Vec<impl From<Answer>>) {
        let (grid, side) = (&maze.grid, maze.grid.rows().max(maze.grid.cols()));
        let to_skip = &mut self.search.backoff.mazes_to_skip;
        let (0, true, &[target]) = (*to_skip, side <= LaneBatch::<8>::MAX_SIDE && grid.is_plain(), &maze.targets[..])
        else {
            *to_skip = to_skip.saturating_sub(1);
            return answers.push(self.search.solver.solve(maze).into());
        };
        if !(grid.is_open(maze.source) && grid.is_open(target)) {
            return answers.push(Answer::Blocked.into());
        }
        let (id, ends) = (answers.len(), [maze.source, target]);
        answers.push(Answer::Unreachable.into());
        if side <= LaneBatch::<32>::MAX_SIDE {
            if self.tiny.add(id, grid, ends) {
                self.search.answer_full(&mut self.tiny, grid, answers);
            }
        } else if side <= LaneBatch::<16>::MAX_SIDE {
            if self.narrow.add(id, grid, ends) {
                self.search.answer_full(&mut self.narrow, grid, answers);
            }
        } else if self.wide.add(id, grid, ends) {
            self.search.answer_full(&mut self.wide, grid, answers);
        }
    }

    /// As [`Self::push`], for the cost of a maze whose cells may have costs. If `paths` is given, it gets a list of
    /// steps for each maze, in order, from this call or a later one. End with [`Self::finish_cheapest`].
    #[inline(always)]
    pub fn push_cheapest<A>(&mut self, maze: &Maze, answers: &mut Vec<A>, mut paths: Option<&mut Lists<Direction>>)
    where
        A: From<Answer> + From<Answer<Cost>>,
    {
        let (solver, Maze { grid, source, targets }) = (&mut *self.search.solver, maze);
        let has_costs = grid.costs().is_some();
        if (has_costs || solver.moves().is_octile()) && solver.hold(maze, answers, paths.as_deref_mut(), A::from) {
            return;
        }
        match paths {
            None if has_costs => answers.push(solver.cheapest(grid, *source, targets, None).into()),
            None => self.push_steps(maze, answers),
            Some(paths) => solver.push_alone(maze, answers, paths),
        }
    }

    /// As [`Self::finish`] after [`Self::push_cheapest`], and adds the paths that are left. More mazes may follow.
    pub fn finish_cheapest<A>(&mut self, answers: &mut [A], paths: Option<&mut Lists<Direction>>)
    where
        A: From<Answer> + From<Answer<Cost>>,
    {
        self.search.solver.answer_held(answers, paths, A::from);
        self.finish(answers);
    }

    /// Replaces every placeholder that is left.
    ///
    /// # Panics
    /// If a maze with costs is still held from [`Self::push_cheapest`], which [`Self::finish_cheapest`] must follow.
    pub fn finish(&mut self, answers: &mut [impl From<Answer>]) {
        self.search.solver.answer_held(answers, None, in_steps);
        self.search.answer(&mut self.tiny, answers);
        self.search.answer(&mut self.narrow, answers);
        self.search.answer(&mut self.wide, answers);
    }
}

/// The answer for a maze without costs, in the form that [`BatchSolver::push`] gives.
fn in_steps<A: From<Answer>>(answer: Answer<Cost>) -> A {
    answer.map(|cost| cost.distance().expect("mazes with costs are ended by `finish_cheapest`")).into()
}

impl LaneSearch<'_> {
    /// As [`Self::answer`], and backs off if batching does not pay. The `last` maze is taken as typical.
    #[inline(never)]
    fn answer_full<const LANES: usize>(
        &mut self,
        batch: &mut LaneBatch<LANES>,
        last: &Grid,
        answers: &mut [impl From<Answer>],
    ) {
        let passes = self.answer(batch, answers);
        self.backoff.note(passes, Engine::prefers_rooms(last));
    }

    /// Answers the mazes of a batch and empties it. Returns what that cost, in passes.
    fn answer<const LANES: usize>(&mut self, batch: &mut LaneBatch<LANES>, answers: &mut [impl From<Answer>]) -> u32 {
        let outcome = batch.search(self.solver.instruction_set(), self.solver.moves().corners(), &mut self.detours);
        for (lane, &id) in batch.ids().iter().enumerate() {
            answers[id] = if outcome.unfinished >> lane & 1 == 1 {
                let [source, target] = batch.copy_maze(lane, &mut self.unfinished);
                self.solver.search(&self.unfinished, source, &[target], None).into()
            } else {
                let distance = Distance::from_steps(LaneBatch::<LANES>::lane(&outcome.steps, lane) as u32);
                select_unpredictable(
                    outcome.arrived >> lane & 1 == 1,
                    Answer::Found(distance).into(),
                    Answer::Unreachable.into(),
                )
            };
        }
        batch.clear();
        outcome.passes + Backoff::PASSES_PER_MAZE * outcome.unfinished.count_ones()
    }
}

impl Solver {
    /// As [`Self::solve`] for each maze, through a [`BatchSolver`].
    ///
    /// ```
    /// use mazemill::{Maze, Moves, Solver};
    ///
    /// let mazes: [Maze; 2] = ["S.#\n..T".parse()?, "S#T".parse()?];
    /// let answers = Solver::new(Moves::Four).solve_all(&mazes);
    /// assert_eq!([answers[0].steps(), answers[1].steps()], [Some(3), None]);
    /// # Ok::<(), mazemill::Error>(())
    /// ```
    pub fn solve_all<'m>(&mut self, mazes: impl IntoIterator<Item = &'m Maze>) -> Vec<Answer> {
        let (mazes, mut batch) = (mazes.into_iter(), BatchSolver::new(self));
        let mut answers = Vec::with_capacity(mazes.size_hint().0);
        mazes.for_each(|maze| batch.push(maze, &mut answers));
        batch.finish(&mut answers);
        answers
    }
}
