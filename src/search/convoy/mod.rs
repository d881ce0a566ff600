//! The engine for a run of small open mazes: each takes one lane of a vector, and all are searched at once.

mod detours;
mod fleet;
mod turn;

use self::detours::Detours;
use self::fleet::Fleet;
use super::{Engine, Solver};
use crate::grid::{Answer, Distance, Grid, Maze};

/// Flooding a maze that a fleet has left takes about as long as this many passes.
const STRAGGLER_PASSES: u32 = 3;
/// Flooding every maze of a fleet takes about as long as this many. Noise of up to 30% walls needs fewer.
const FLEET_PASSES: u32 = 18;
/// Once fleets have lost this many passes against floods, the convoy rests.
const MAX_DEBT: u32 = 32;
/// It then solves this many mazes one by one, so that trying again costs about a hundredth of the time.
const MAZES_OF_REST: usize = 4096;

/// Answers a run of mazes, holding small ones back until there are enough to fill a vector.
///
/// Every call takes the same list of answers. One that is held back has a stand-in there until [`Self::finish`].
pub(crate) struct Convoy<'a> {
    narrow: Fleet<16>,
    wide: Fleet<8>,
    pilot: Pilot<'a>,
}

/// What searches the fleets, and judges whether they pay.
struct Pilot<'a> {
    solver: &'a mut Solver,
    detours: Detours,
    straggler: Grid,
    debt: u32,
    /// How many more mazes to solve one by one.
    rest: usize,
}

impl<'a> Convoy<'a> {
    pub fn new(solver: &'a mut Solver) -> Self {
        let rest = if solver.takes_convoys() { 0 } else { usize::MAX };
        let pilot = Pilot { solver, detours: Detours::default(), straggler: Grid::default(), debt: 0, rest };
        Self { narrow: Fleet::default(), wide: Fleet::default(), pilot }
    }

    /// The solver, for a question that cannot wait.
    #[inline(always)]
    pub fn solver(&mut self) -> &mut Solver {
        self.pilot.solver
    }

    /// Appends the answer for `maze`, or a stand-in. A blocked maze is always answered at once.
    #[inline(always)]
    pub fn push(&mut self, maze: &Maze, answers: &mut Vec<impl From<Answer>>) {
        let (grid, side) = (&maze.grid, maze.grid.rows().max(maze.grid.cols()));
        let (0, true, &[target]) = (self.pilot.rest, side <= Fleet::<8>::MAX_SIDE, &maze.targets[..]) else {
            self.pilot.rest = self.pilot.rest.saturating_sub(1);
            return answers.push(self.pilot.solver.solve(maze).into());
        };
        if !(grid.is_open(maze.source) && grid.is_open(target)) {
            return answers.push(Answer::Blocked.into());
        }
        let (id, ends) = (answers.len(), [maze.source, target]);
        answers.push(Answer::Unreachable.into());
        if side <= Fleet::<16>::MAX_SIDE {
            if self.narrow.board(id, grid, ends) {
                self.pilot.answer_full(&mut self.narrow, grid, answers);
            }
        } else if self.wide.board(id, grid, ends) {
            self.pilot.answer_full(&mut self.wide, grid, answers);
        }
    }

    /// Replaces every stand-in that is left.
    pub fn finish(&mut self, answers: &mut [impl From<Answer>]) {
        self.pilot.answer(&mut self.narrow, answers);
        self.pilot.answer(&mut self.wide, answers);
    }
}

impl Pilot<'_> {
    /// As [`Self::answer`], and rests if floods would have been faster. `last` stands for all the mazes.
    #[inline(never)]
    fn answer_full<const LANES: usize>(
        &mut self,
        fleet: &mut Fleet<LANES>,
        last: &Grid,
        answers: &mut [impl From<Answer>],
    ) {
        self.debt = (self.debt + self.answer(fleet, answers)).saturating_sub(FLEET_PASSES);
        if self.debt > MAX_DEBT || Engine::prefers_rooms(last) {
            (self.debt, self.rest) = (0, MAZES_OF_REST);
        }
    }

    /// Answers a fleet's mazes and empties it. Returns what that cost, in passes.
    fn answer<const LANES: usize>(&mut self, fleet: &mut Fleet<LANES>, answers: &mut [impl From<Answer>]) -> u32 {
        let progress = fleet.search(self.solver.instruction_set(), self.solver.moves().corners(), &mut self.detours);
        for (lane, &id) in fleet.ids().iter().enumerate() {
            let answer = if progress.travelling >> lane & 1 == 1 {
                let [source, target] = fleet.copy_maze(lane, &mut self.straggler);
                self.solver.search(&self.straggler, source, &[target], None)
            } else {
                let distance = Distance::from_steps(Fleet::<LANES>::lane(&progress.steps, lane) as u32);
                (progress.arrived >> lane & 1 == 1).then_some(distance).into()
            };
            answers[id] = answer.into();
        }
        fleet.clear();
        progress.passes + STRAGGLER_PASSES * progress.travelling.count_ones()
    }
}

impl Solver {
    /// As [`Self::solve`] for each maze. Small open mazes are searched side by side, which is faster.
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
        let (mazes, mut convoy) = (mazes.into_iter(), Convoy::new(self));
        let mut answers = Vec::with_capacity(mazes.size_hint().0);
        mazes.for_each(|maze| convoy.push(maze, &mut answers));
        convoy.finish(&mut answers);
        answers
    }
}
