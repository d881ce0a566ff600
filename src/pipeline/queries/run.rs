//! Solving the queries of some files, or picking some of them out.

use std::ops::Range;

use super::distances::{distances, prepare_paths};
use super::files::QueryFiles;
use super::rows::Rows;
use super::sizes::Sizes;
use crate::context::Context;
use crate::error::Error;
use crate::grid::{Maze, Record};
use crate::pipeline::batch::{self, Tally};
use crate::pipeline::ordered::Work;
use crate::pipeline::progress::InputProgress;
use crate::pipeline::{Batch, Shard, Summary};
use crate::query::{Answers, Searcher};

pub fn solve(
    mut files: QueryFiles,
    results: batch::Plan,
    mut emit: impl FnMut(&Batch, &Summary) -> Result<(), Error> + Send,
) -> Result<Summary, Error> {
    let (options, context, needs) = (results.options, &results.options.context, results.needs);
    files.maps.given.set_rules(options.rules);
    let sizes = if needs.paths { Sizes::for_paths } else { Sizes::for_distances }(files.maps.given.typical());
    context.install(|| {
        let wanted = options.shard.map_or(Ok(0..u64::MAX), |shard| files.count().map(|count| shard.range(count)))?;
        let mut tally = Tally::new(
            options.first_id.unwrap_or(wanted.start),
            InputProgress::of(&files.paths, options.shard.unwrap_or(Shard::WHOLE)),
        );
        let mut answer_block = |block: Vec<Rows>| {
            let plan = if needs.paths {
                prepare_paths(options.rules, &block, context)?;
                Plan::Paths
            } else {
                Plan::Distances(distances(options.rules, &block, context)?)
            };
            let (context, mut next_answer) = (&context.for_jobs(block.len()), 0);
            let mut jobs = block.into_iter().map(|rows| {
                let first_answer = next_answer;
                next_answer += rows.runs.iter().map(|(_, run)| run.len()).sum::<usize>();
                (rows, first_answer)
            });
            tally.run(context, &Answering { results, plan }, || Ok(jobs.next()), &mut emit)
        };
        files.each(wanted, sizes, &mut answer_block)?;
        // A file with no rows still gets its header.
        answer_block(Vec::new())?;
        Ok(tally.summary)
    })
}

pub fn pick(files: QueryFiles, ids: Range<u64>, context: &Context) -> Result<Vec<Record>, Error> {
    let mut records = Vec::new();
    let mut keep = |rows: Rows| {
        if let Some(fault) = rows.first_fault() {
            return Err(rows.parsed.job.problem_at(fault.offset, fault.cause.clone()).into());
        }
        for (map, run) in &rows.runs {
            records.extend(run.clone().zip(rows.queries(run)).map(|(row, query)| Record {
                maze: Maze::new(map.grid().clone(), query.source, query.target),
                name: String::from_utf8_lossy(rows.name(row)).into_owned(),
                expected: rows.parsed.read.expected.get(row).copied().flatten(),
                ..Record::default()
            }));
        }
        Ok(())
    };
    let read = || files.each(ids, Sizes::FOR_PICKING, |block| block.into_iter().try_for_each(&mut keep));
    context.install(read)?;
    Ok(records)
}

struct Answering<'a> {
    results: batch::Plan<'a>,
    plan: Plan,
}

/// What is known of a block before its rows are filled in.
enum Plan {
    Distances(Answers),
    Paths,
}

impl Work for Answering<'_> {
    /// Some rows, and the place of their first answer in the block's.
    type Job = (Rows, usize);
    type Batch = Batch;
    type Worker = Searcher;

    fn worker(&self) -> Searcher {
        Searcher::new(self.results.options.rules)
    }

    fn work(&self, searcher: &mut Searcher, (rows, first): (Rows, usize), batch: &mut Batch) -> Result<(), Error> {
        rows.fill(batch, self.results, |map, queries, place, rows| match &self.plan {
            Plan::Paths => map.for_each_path(searcher, queries, |answer, steps| {
                rows.push_with_path(Some(answer), steps.iter().copied());
            }),
            Plan::Distances(distances) => {
                rows.answers
                    .extend((first + place..first + place + queries.len()).map(|place| Some(distances.get(place))));
            }
        });
        Ok(())
    }

    fn encode(&self, batch: &mut Batch) -> Result<(), Error> {
        batch.encode(self.results)
    }

    fn bytes(batch: &Batch) -> usize {
        batch.bytes()
    }
}
