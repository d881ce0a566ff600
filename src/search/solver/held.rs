//! Small mazes with costs or octile moves, which a [`BatchSolver`](crate::BatchSolver) holds back to fill a vector.

use super::Solver;
use crate::grid::{Answer, Cost, Direction, Lists, Maze};
use crate::search::choice::Engine;
use crate::search::engines::relax::Outcome;

impl Solver {
    /// Holds `maze` back and appends a placeholder for its answer, if a batch suits it. Returns whether it does.
    #[inline(always)]
    pub(in crate::search) fn hold<A>(
        &mut self,
        maze: &Maze,
        answers: &mut Vec<A>,
        paths: Option<&mut Lists<Direction>>,
        convert: impl Fn(Answer<Cost>) -> A + Copy,
    ) -> bool {
        let pays = maze.grid.costs().is_some() || maze.grid.is_plain() && Engine::prefers_batch(&maze.grid);
        if !(self.can_batch() && pays) {
            return false;
        }
        let Some(weights) = self.cost_batch.weights_for(maze, self.moves) else { return false };
        if self.cost_batch.must_be_emptied_for(weights) {
            self.answer_held(answers, paths, convert);
        }
        self.cost_batch.add(self.bits.set, answers.len(), maze, weights);
        answers.push(convert(Answer::Unreachable));
        true
    }

    /// Replaces the placeholders of the mazes that are held, and appends their paths.
    #[inline(never)]
    pub(in crate::search) fn answer_held<A>(
        &mut self,
        answers: &mut [A],
        mut paths: Option<&mut Lists<Direction>>,
        convert: impl Fn(Answer<Cost>) -> A + Copy,
    ) {
        if self.cost_batch.is_empty() {
            return;
        }
        let mut batch = std::mem::take(&mut self.cost_batch);
        batch.answer(self.bits.set, self.preference, paths.is_some(), &mut |id, outcome| {
            let path = paths.as_deref_mut().map(|paths| &mut paths.items);
            answers[id] = convert(match outcome {
                Outcome::Solved(cost, steps) => {
                    path.into_iter().for_each(|path| path.extend_from_slice(steps));
                    cost.into()
                }
                Outcome::Unsolved(maze) => self.cheapest(&maze.grid, maze.source, &maze.targets, path),
            });
            paths.as_deref_mut().into_iter().for_each(Lists::close);
        });
        self.cost_batch = batch;
    }

    /// Appends the answer and the path of a maze that is not held, after the paths of those that are.
    #[inline]
    pub(in crate::search) fn push_alone<A>(&mut self, maze: &Maze, answers: &mut Vec<A>, paths: &mut Lists<Direction>)
    where
        A: From<Answer<Cost>>,
    {
        if !self.cost_batch.is_empty() {
            self.answer_held(answers, Some(paths), A::from);
        }
        answers.push(A::from(match maze.grid.costs() {
            None => self.path(maze, &mut paths.items).into(),
            Some(_) => self.cheapest(&maze.grid, maze.source, &maze.targets, Some(&mut paths.items)),
        }));
        paths.close();
    }
}
