//! Solving the queries of some files, or picking some of them out.

use std::collections::VecDeque;
use std::num::NonZero;
use std::ops::Range;
use std::sync::Arc;

use super::answers::{distances, prepare_paths};
use super::blocks::Blocks;
use super::files::QueryFiles;
use super::placed::Placed;
use crate::context::{Context, thread_pool};
use crate::error::Error;
use crate::grid::{DistanceType, Maze, Query, Record};
use crate::pipeline::batch::{Batch, Plan, Tally};
use crate::pipeline::ordered::Work;
use crate::pipeline::progress::{InputProgress, never_back};
use crate::pipeline::run_type::run_type;
use crate::pipeline::{SolveOptions, Summary};
use crate::query::{Answers, Map, Searcher, SharedPaths};
use crate::read::{Portion, Shard};
use crate::search::Rules;
use crate::stream;
use crate::table::results::Question;

pub fn solve(
    files: QueryFiles,
    plan: Plan,
    emit: impl FnMut(&Batch, &Summary) -> Result<(), Error> + Send,
) -> Result<Summary, Error> {
    let (options, shard) = (plan.options, plan.options.shard.unwrap_or(Shard::WHOLE));
    // Settled once, since finding the default reads files.
    let context = &never_back(&options.context).with_threads(NonZero::new(options.context.threads()));
    let first_id = match options.first_id {
        Some(id) => id,
        None if shard.index() == 0 => 0,
        None => files.count(Portion::Before(shard), context)?,
    };
    let kept = files.opened.kept_fields().to_vec();
    let (plan, progress) =
        (plan.keeping(&kept)?.in_units(files.map_options.units)?, InputProgress::of(&files.paths, shard));
    // A block is read and answered on this pool, while the run's own threads wait for its jobs.
    let (pool, mut jobs, mut bytes_read) = (thread_pool(context.threads())?, VecDeque::new(), 0);
    let foreseen = distance_type(&files, options, true);
    let mut blocks = pool.install(|| Blocks::open(files, shard, first_id, options.rules, context))?;
    let plan = plan.with_type(
        blocks.first_map().map(Map::distance_type).filter(|&own| own == DistanceType::Float64).unwrap_or(foreseen),
    );
    let mut answer = |block: Vec<Placed>| {
        let (before, bytes) =
            (bytes_read, block.iter().map(|placed| placed.parsed.bytes_of(&placed.rows)).sum::<u64>());
        bytes_read += bytes;
        // The last of a block's progress is left for writing it. Paths are found as they are written, and take it all.
        let answered = if plan.needs.paths { before } else { bytes_read - bytes / 8 };
        jobs_of(block, plan, &progress.during(before..answered, context))
    };
    let next_job = || {
        while jobs.is_empty()
            && let Some(more) = pool.install(|| blocks.next()?.map(&mut answer).transpose())?
        {
            jobs = more;
        }
        Ok(jobs.pop_front())
    };
    let mut tally = Tally::new(first_id, progress);
    tally.run(context, &Answering(plan), next_job, emit)?;
    Ok(tally.summary)
}

/// As [`run_type`] for the maps. Of maps that the queries name, the first stands for all.
pub fn distance_type(files: &QueryFiles, options: &SolveOptions, is_read_whole: bool) -> DistanceType {
    let given = run_type(&files.maps, &files.map_options, options.rules.moves, is_read_whole);
    let first_named = || {
        let again = QueryFiles::open(&files.paths, &files.table, &[], &files.map_options).ok()?;
        Some(pick(again, 0..1, &options.context).ok()?.first()?.maze.grid.distance_type(options.rules.moves))
    };
    let can_look = files.opened.names_maps() && !files.paths.iter().any(|path| stream::is_stream(path));
    (given == DistanceType::Int64 && can_look).then(first_named).flatten().unwrap_or(given)
}

/// Some rows to fill in.
struct Job {
    placed: Arc<Placed>,
    rows: Range<usize>,
    /// The answers of the block, and the place of the first row among them. Paths are found as rows are filled in.
    distances: Option<(Arc<Answers>, usize)>,
    /// For paths, what those of each stretch share.
    shared: Vec<SharedPaths>,
}

fn jobs_of(block: Vec<Placed>, plan: Plan, context: &Context) -> Result<VecDeque<Job>, Error> {
    let (answers, job_rows) = match plan.needs.paths {
        true => (None, prepare_paths(&block, plan.options.rules, context)?),
        false => (Some(Arc::new(distances(&block, plan.options.rules, context)?)), u32::MAX as usize),
    };
    let (mut jobs, mut first) = (VecDeque::new(), 0);
    for placed in block.into_iter().map(Arc::new) {
        let Range { start, end } = placed.rows;
        for start in (start..end.max(start + 1)).step_by(job_rows) {
            let (rows, distances) = (start..end.min(start + job_rows), answers.clone().map(|all| (all, first)));
            first += rows.len();
            let stretches = placed.stretches_in(rows.clone()).take_while(|_| answers.is_none());
            let shared = stretches.map(|(on, _)| on.map(|record| record.map.shared_paths()).unwrap_or_default());
            jobs.push_back(Job { shared: shared.collect(), placed: Arc::clone(&placed), rows, distances });
        }
    }
    Ok(jobs)
}

struct Answering<'a>(Plan<'a>);

impl Work for Answering<'_> {
    type Job = Job;
    type Batch = Batch;
    type Worker = Searcher;

    fn worker(&self) -> Searcher {
        Searcher::new(self.0.options.rules)
    }

    fn work(&self, searcher: &mut Searcher, job: Job, batch: &mut Batch) -> Result<(), Error> {
        let (Job { placed, rows: all, distances, shared }, plan) = (job, self.0);
        let (parsed, first) = (Arc::clone(&placed.parsed), all.start);
        batch.start(plan, parsed.job.input_name(), parsed.bytes_of(&all));
        batch.kept.extend(parsed.kept.iter().map(|column| column.slice(first, all.len())));
        for (stretch, (on, rows)) in placed.stretches_in(all.clone()).enumerate() {
            let Ok(record) = on.map_err(|fault| batch.push_invalid(fault.clone(), parsed.name(rows.start))) else {
                continue;
            };
            let (queries, results) = (placed.queries(rows.clone()), &mut batch.rows);
            match &distances {
                Some((answers, at)) => {
                    results
                        .answers
                        .extend(record.map.read(answers, at + rows.start - first..at + rows.end - first).map(Some));
                }
                None => record.map.for_each_path(searcher, &shared[stretch], queries, |answer, steps| {
                    results.push_with_path(Some(answer), steps.iter().copied());
                }),
            }
            record.map.frame().into_iter().for_each(|frame| results.put_in_frame(rows.start - first, frame));
            let grid = record.map.grid();
            for (row, &Query { source, target }) in
                rows.clone().zip(queries).take_while(|_| !plan.needs.are_only_answers())
            {
                let (rows, cols, expected) = (grid.rows(), grid.cols(), parsed.expected(row));
                results.describe(Question { rows, cols, source, target, expected }, parsed.name(row));
            }
            for row in rows.take_while(|_| plan.options.check) {
                if let Some((expected, answer)) = parsed.expected(row).zip(batch.rows.answers[row - first]) {
                    batch.check(expected.for_grid(grid), answer, parsed.offset(row));
                }
            }
            batch.has_floats |= grid.cost_kind().is_some_and(|kind| !kind.is_whole);
        }
        batch.finish(parsed.job.input_bytes(), move |offset, cause| parsed.job.problem_at(offset, cause));
        Ok(())
    }

    fn encode(&self, batch: &mut Batch) -> Result<(), Error> {
        batch.encode(self.0)
    }

    fn bytes(batch: &Batch) -> usize {
        batch.bytes()
    }
}

/// The queries with these ids, each as its map with the query's ends. One that is invalid is an error.
pub fn pick(files: QueryFiles, ids: Range<u64>, context: &Context) -> Result<Vec<Record>, Error> {
    context.install(|| {
        let (mut blocks, mut records) = (Blocks::open(files, Shard::WHOLE, 0, Rules::default(), context)?, Vec::new());
        // The shortest blocks, so that little is read past the last query that is wanted.
        blocks.size = 0;
        while (records.len() as u64) < ids.end - ids.start
            && let Some(block) = context.check().and_then(|()| blocks.next())?
        {
            block.iter().try_for_each(|placed| pick_from(placed, &ids, &mut records))?;
        }
        Ok(records)
    })
}

fn pick_from(placed: &Placed, ids: &Range<u64>, records: &mut Vec<Record>) -> Result<(), Error> {
    let (parsed, row_of) = (&placed.parsed, |id: u64| id.saturating_sub(placed.parsed.first_id) as usize);
    for (on, rows) in placed.stretches_in(row_of(ids.start)..row_of(ids.end)) {
        let map = &on.map_err(|fault| parsed.job.problem_at(fault.offset, fault.cause.clone()))?.map;
        records.extend(rows.clone().zip(placed.queries(rows)).map(|(row, query)| Record {
            maze: Maze::new(map.grid().clone(), query.source, query.target),
            name: String::from_utf8_lossy(parsed.name(row)).into_owned(),
            expected: parsed.expected(row),
            frame: map.frame().copied(),
            ..Record::default()
        }));
    }
    Ok(())
}
