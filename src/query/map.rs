//! The public face of a map.

use std::fmt;
use std::num::NonZero;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;

use super::answers::Answers;
use super::block::{Block, LIST_QUERIES};
use super::plan::{LOCAL_WORK, Planner};
use super::prepared::{Kept, Method, Prepared};
use super::run::Run;
use super::searcher::Searcher;
use super::shared::SharedEnds;
use crate::context::{Context, Unit};
use crate::error::Error;
use crate::grid::{Answer, Cost, Direction, Distance, DistanceType, Grid, MapFrame, Path, Paths, Point, Query};
use crate::search::Rules;

/// A grid and its rules, for any number of questions. Threads may share it.
///
/// Making a map costs nothing. It prepares itself only as far as its use repays, within a bound on memory, and no
/// answer or path depends on what it has prepared, except that a [`Cost::Real`] may move within its tolerance. Ends
/// outside the grid count as walls.
///
/// ```
/// use mazemill::{Context, Cost, Map, Maze, Moves, Point, Query};
///
/// let map = Map::new("S.#\n..T".parse::<Maze>()?.grid, Moves::Four);
/// let (source, target) = (Point::new(0, 0), Point::new(1, 2));
/// assert_eq!(map.distance(source, target).distance().and_then(Cost::whole), Some(3));
/// assert_eq!(map.path(source, target).unwrap().to_string(), "DRR");
///
/// let answers = map.solve(&[Query { source, target }; 1000], &Context::new())?;
/// assert_eq!(answers[999], map.distance(source, target));
/// # Ok::<(), mazemill::Error>(())
/// ```
pub struct Map {
    pub(super) prepared: Prepared,
    memory: Option<u64>,
    frame: Option<MapFrame>,
    /// Searchers that no thread is using, kept for their buffers.
    #[expect(clippy::vec_box, reason = "a searcher is too large to move at each call")]
    idle: Mutex<Vec<Box<Searcher>>>,
}

impl Map {
    /// A map with these [`Rules`], or with plain [`Moves`](crate::Moves).
    pub fn new(grid: Grid, rules: impl Into<Rules>) -> Self {
        Self { prepared: Prepared::new(grid, rules.into()), memory: None, frame: None, idle: Mutex::default() }
    }

    /// Spends at most this many bytes on speed. With `None`, each call takes the bound from its [`Context`]. A smaller
    /// bound is slower, and never fails or changes an answer.
    #[must_use]
    pub fn with_memory(self, memory: Option<u64>) -> Self {
        Self { memory, ..self }
    }

    /// Says where the grid lies in a map that has units of its own. The methods here still count in cells, and whole
    /// runs and [`Entries`](super::Entries) convert.
    #[must_use]
    pub fn with_frame(self, frame: Option<MapFrame>) -> Self {
        Self { frame, ..self }
    }

    /// The frame that [`Self::with_frame`] gave.
    pub fn frame(&self) -> Option<&MapFrame> {
        self.frame.as_ref()
    }

    /// A radius or a limit in the units of the frame, if there is one, in cells.
    pub fn in_cells(&self, length: f64) -> f64 {
        self.frame.map_or(length, |frame| frame.in_cells(length))
    }

    /// The type of number that holds the distances once they are in the units of the frame, if there is one.
    pub fn length_type(&self) -> DistanceType {
        self.frame.map_or(self.distance_type(), |_| DistanceType::Float64)
    }

    /// The cells.
    #[inline]
    pub fn grid(&self) -> &Grid {
        &self.prepared.grid
    }

    /// The moves, and the order that settles ties.
    pub fn rules(&self) -> Rules {
        self.prepared.rules
    }

    /// The type of number that holds the distances.
    pub fn distance_type(&self) -> DistanceType {
        self.grid().distance_type(self.rules().moves)
    }

    /// The bound that [`Self::with_memory`] set.
    pub fn memory(&self) -> Option<u64> {
        self.memory
    }

    /// The length of a shortest path, which is its cost where cells have [costs](Grid::with_costs).
    pub fn distance(&self, source: Point, target: Point) -> Answer<Cost> {
        self.keep_what_is_due(false);
        self.with_searcher(|searcher| self.answer(searcher, Query { source, target }))
    }

    /// The preferred shortest path, if there is one.
    pub fn path(&self, source: Point, target: Point) -> Option<Path> {
        self.keep_what_is_due(true);
        self.with_searcher(|searcher| {
            let distance = searcher.answer(&self.prepared, None, Query { source, target }, true).distance()?;
            Some(Path { source, steps: searcher.steps.clone(), distance })
        })
    }

    /// The distance for each query, in order. It fails only if it is stopped, or if threads cannot be started.
    pub fn solve(&self, queries: &[Query], context: &Context) -> Result<Vec<Answer<Cost>>, Error> {
        let (run, mut all) = (self.run(context, queries.len(), Unit::Queries), Vec::with_capacity(queries.len()));
        let block_queries = if queries.len() > LIST_QUERIES { self.block_queries() } else { LIST_QUERIES };
        for block in queries.chunks(block_queries) {
            let lists = Vec::from_iter(block.chunks(LIST_QUERIES));
            let answers = self.with_searcher(|searcher| self.answer_block(searcher, &Block::new(&lists), &run))?;
            all.extend(self.read(&answers, 0..block.len()));
        }
        Ok(all)
    }

    /// As [`Self::solve`], with the preferred shortest path for each query.
    pub fn paths(&self, queries: &[Query], context: &Context) -> Result<Paths, Error> {
        /// Paths are found for this many jobs on each thread, and then gathered.
        const JOBS_PER_ROUND: usize = 32;
        let (run, mut all) = (self.run(context, queries.len(), Unit::Queries), Paths::default());
        if !self.is_brief(queries.len()) {
            Planner::new(&self.prepared, &run).keep_what_is_due(true)?;
        }
        let (rest, job_queries) = self.with_searcher(|searcher| {
            let (mut rest, start, shared) = (queries, searcher.work, self.shared_paths());
            while self.prepared.forced.is_none()
                && searcher.work - start < LOCAL_WORK
                && let Some(first) = rest.split_off(..1)
            {
                self.for_each_path(searcher, &shared, first, |answer, steps| all.push(answer, steps));
            }
            run.advance(queries.len() - rest.len())?;
            Ok::<_, Error>((rest, self.plan_paths(searcher, &Block::new(&[rest]), &run)?))
        })?;
        let shared = self.shared_paths();
        let job = |queries: &[Query]| {
            let mut paths = Paths::default();
            let push = |answer, steps: &[Direction]| paths.push(answer, steps);
            self.with_searcher(|searcher| self.for_each_path(searcher, &shared, queries, push));
            run.advance(queries.len()).map(|()| paths)
        };
        let mut gather = |paths: Paths| paths.iter().for_each(|(answer, steps)| all.push(answer, steps));
        if rest.len() <= job_queries {
            gather(job(rest)?);
            return Ok(all);
        }
        context.install(|| {
            for round in rest.chunks(job_queries * JOBS_PER_ROUND * rayon::current_num_threads()) {
                let jobs: Result<Vec<_>, _> = round.par_chunks(job_queries).with_max_len(1).map(job).collect();
                jobs?.into_iter().for_each(&mut gather);
            }
            Ok(())
        })?;
        Ok(all)
    }

    /// Uses `method` wherever it applies, and otherwise a search for each query.
    #[doc(hidden)]
    #[must_use]
    pub fn force(mut self, method: Method) -> Self {
        self.prepared.forced = Some(method);
        self
    }

    /// How many times `method` has answered a query, in the calls that have ended.
    #[doc(hidden)]
    pub fn answered_by(&self, method: Method) -> u64 {
        let idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        idle.iter().map(|searcher| searcher.answered[method as usize]).sum()
    }
}

/// The ends that a block of paths shares. Its jobs hold on to them, so that no path depends on how soon the next block
/// is prepared.
#[derive(Default)]
pub(crate) struct SharedPaths(Option<Arc<SharedEnds>>);

/// For runs that read their own queries. Each thread keeps a [`Searcher`].
impl Map {
    /// How many queries to take at a time. The map is divided anew for each block, so a block should outweigh that;
    /// a query takes about 50 bytes while it is in one.
    pub(crate) fn block_queries(&self) -> usize {
        const QUERIES_PER_CELL: usize = 256;
        const LEAST: usize = 1 << 19;
        const MOST: usize = 10 << 20;
        (QUERIES_PER_CELL * self.grid().open_cells()).clamp(LEAST, MOST)
    }

    /// Whether so many queries are too little work to plan for. [`Self::answer`] then allocates nothing.
    pub(crate) fn is_brief(&self, queries: usize) -> bool {
        self.prepared.is_brief(queries)
    }

    /// One distance, by whatever the map is prepared for.
    pub(crate) fn answer(&self, searcher: &mut Searcher, query: Query) -> Answer<Cost> {
        searcher.answer(&self.prepared, None, query, false)
    }

    /// The distances of a block that is given as consecutive lists, best of [`LIST_QUERIES`] each.
    pub(crate) fn answer_lists(
        &self,
        searcher: &mut Searcher,
        lists: &[&[Query]],
        context: &Context,
    ) -> Result<Answers, Error> {
        let block = Block::new(lists);
        self.answer_block(searcher, &block, &self.run(context, block.len, Unit::Queries))
    }

    /// The `answers` that have these numbers, which are all on this map.
    #[inline(always)]
    pub(crate) fn read<'a>(
        &'a self,
        answers: &'a Answers,
        numbers: Range<usize>,
    ) -> impl Iterator<Item = Answer<Cost>> {
        answers.on(&self.prepared, numbers)
    }

    /// Prepares for the paths of a block.
    pub(crate) fn prepare_paths(
        &self,
        searcher: &mut Searcher,
        lists: &[&[Query]],
        context: &Context,
    ) -> Result<(), Error> {
        let block = Block::new(lists);
        self.plan_paths(searcher, &block, &self.run(context, block.len, Unit::Queries)).map(drop)
    }

    /// What the block that was prepared last shares.
    pub(crate) fn shared_paths(&self) -> SharedPaths {
        SharedPaths(self.prepared.kept_so_far().map(Kept::shared).filter(|shared| shared.len() > 0))
    }

    /// Gives `visit` the answer and the preferred path of each query in turn, by whatever the map is prepared for.
    pub(crate) fn for_each_path(
        &self,
        searcher: &mut Searcher,
        SharedPaths(shared): &SharedPaths,
        queries: &[Query],
        mut visit: impl FnMut(Answer<Cost>, &[Direction]),
    ) {
        for &query in queries {
            visit(searcher.answer(&self.prepared, shared.as_deref(), query, true), &searcher.steps);
        }
    }
}

impl Map {
    pub(super) fn run<'a>(&self, context: &'a Context, total: usize, unit: Unit) -> Run<'a> {
        Run::new(context, self.memory, total, unit)
    }

    pub(super) fn with_searcher<T>(&self, work: impl FnOnce(&mut Searcher) -> T) -> T {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let spare = idle().pop();
        let mut searcher = spare.unwrap_or_else(|| Box::new(Searcher::new(self.rules())));
        let result = work(&mut searcher);
        idle().push(searcher);
        result
    }

    /// For a call that has no context, and so keeps to one thread.
    fn keep_what_is_due(&self, wants_paths: bool) {
        if self.prepared.kept_so_far().is_some() || self.prepared.forced.is_some() {
            let context = Context::new().with_threads(Some(NonZero::<usize>::MIN));
            // If no thread can be started for it, the map goes on searching.
            Planner::new(&self.prepared, &self.run(&context, 0, Unit::Queries)).keep_what_is_due(wants_paths).ok();
        }
    }
}

impl fmt::Debug for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size = (self.grid().rows(), self.grid().cols());
        f.debug_struct("Map").field("size", &size).field("rules", &self.rules()).finish_non_exhaustive()
    }
}

/// How to [`answer`] queries.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct QueryOptions {
    /// The moves, and the order that settles ties.
    pub rules: Rules,
    /// The threads, the memory, the progress and the way to stop.
    pub context: Context,
}

/// Answers one list of queries on a grid, in order. To ask more than once, keep a [`Map`] and call [`Map::solve`].
///
/// Where cells have costs, this counts the steps of a cheapest path, and [`Map::solve`] gives its cost.
///
/// ```
/// use mazemill::query::{self, QueryOptions};
/// use mazemill::{Maze, Point, Query};
///
/// let grid = "S.#\n..T".parse::<Maze>()?.grid;
/// let queries = [(0, 1), (1, 2)].map(|(row, col)| Query { source: Point::new(0, 0), target: Point::new(row, col) });
/// let answers = query::answer(&grid, &queries, &QueryOptions::default())?;
/// assert_eq!([answers[0].steps(), answers[1].steps()], [Some(1), Some(3)]);
/// # Ok::<(), mazemill::Error>(())
/// ```
pub fn answer(grid: &Grid, queries: &[Query], options: &QueryOptions) -> Result<Vec<Answer>, Error> {
    let (map, moves, context) = (Map::new(grid.clone(), options.rules), options.rules.moves, &options.context);
    if grid.costs().is_some() {
        let steps = |(answer, path): (Answer<Cost>, &[Direction])| answer.map(|_| Distance::of_path(moves, path));
        return Ok(map.paths(queries, context)?.iter().map(steps).collect());
    }
    let steps = |answer: Answer<Cost>| answer.map(|cost| cost.distance().unwrap_or_default());
    Ok(map.solve(queries, context)?.into_iter().map(steps).collect())
}
