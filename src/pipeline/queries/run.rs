use std::ops::Range;

use super::distances::distances;
use super::files::{QueryFiles, Sizes};
use super::rows::Rows;
use crate::error::Error;
use crate::grid::{Maze, Record};
use crate::pipeline::batch::Tally;
use crate::pipeline::ordered::Work;
use crate::pipeline::{Batch, SolveOptions, Summary, thread_count};
use crate::query::{Answers, Map, Searcher, SharedEnds};
use crate::write::{Needs, ResultsCsv};

const JOB_ROWS: usize = 1 << 15;

impl Sizes {
    fn for_distances(map: Option<&Map>) -> Self {
        Self { job_rows: JOB_ROWS, block_jobs: map.map_or(4 << 20, Map::block_queries).div_ceil(JOB_ROWS) }
    }

    /// Each path is its own search, and may be as long as its map is large.
    fn for_paths(map: Option<&Map>) -> Self {
        const JOB_CELLS: usize = 1 << 22;
        Self {
            job_rows: map.map_or(16, |map| JOB_CELLS / map.grid.area().max(1)).clamp(1, 1 << 10),
            block_jobs: 1 << 12,
        }
    }
}

pub fn solve(
    files: QueryFiles,
    options: &SolveOptions,
    mut emit: impl FnMut(&Batch, &Summary) -> Result<(), Error> + Send,
) -> Result<Summary, Error> {
    let (threads, needs) = (thread_count(options.threads), Needs::of(&options.columns));
    let sizes = if needs.paths { Sizes::for_paths } else { Sizes::for_distances }(files.maps.typical());
    rayon::ThreadPoolBuilder::new().num_threads(threads).build()?.install(|| {
        let wanted = options.shard.map_or(Ok(0..u64::MAX), |shard| files.count().map(|count| shard.range(count)))?;
        let (mut tally, csv) = (Tally::starting_at(wanted.start), options.csv_writer());
        let mut answer_block = |block: Vec<Rows>| {
            let plan = if needs.paths {
                let runs = block.iter().flat_map(|rows| rows.runs.iter().map(|(map, run)| (&**map, rows.queries(run))));
                Plan::Paths(SharedEnds::among(runs, options.solver.moves()))
            } else {
                Plan::Distances(distances(&options.solver, &block)?)
            };
            let (threads, mut next_answer) = (threads.min(block.len()), 0);
            let mut jobs = block.into_iter().map(|rows| {
                let first_answer = next_answer;
                next_answer += rows.runs.iter().map(|run| run.1.len()).sum::<usize>();
                (rows, first_answer)
            });
            tally.run(threads, &Answering { options, needs, csv: csv.as_ref(), plan }, || Ok(jobs.next()), &mut emit)
        };
        files.each(wanted, sizes, &mut answer_block)?;
        // A file with no rows still gets its header.
        answer_block(Vec::new())?;
        Ok(tally.summary)
    })
}

pub fn pick(files: QueryFiles, ids: Range<u64>) -> Result<Vec<Record>, Error> {
    let mut records = Vec::new();
    let mut keep = |rows: Rows| {
        if let Some(fault) = rows.first_fault() {
            return Err(rows.job.problem_at(fault.offset, fault.cause.to_string()).into());
        }
        for (map, run) in &rows.runs {
            records.extend(run.clone().zip(rows.queries(run)).map(|(row, query)| Record {
                maze: Maze::new(map.grid.clone(), query.source, query.target),
                name: String::from_utf8_lossy(rows.name(row)).into_owned(),
                expected: rows.read.expected.get(row).copied().flatten(),
            }));
        }
        Ok(())
    };
    let read = || {
        files.each(ids, Sizes { job_rows: JOB_ROWS, block_jobs: 16 }, |block| block.into_iter().try_for_each(&mut keep))
    };
    rayon::ThreadPoolBuilder::new().build()?.install(read)?;
    Ok(records)
}

struct Answering<'a> {
    options: &'a SolveOptions,
    needs: Needs,
    csv: Option<&'a ResultsCsv>,
    plan: Plan,
}

/// What is known of a block before its rows are filled in.
enum Plan {
    Distances(Answers),
    Paths(SharedEnds),
}

impl Work for Answering<'_> {
    /// Some rows, and the place of their first answer in the block's.
    type Job = (Rows, usize);
    type Batch = Batch;
    type Worker = Searcher;

    fn worker(&self) -> Searcher {
        Searcher::new(&self.options.solver)
    }

    fn work(&self, searcher: &mut Searcher, (rows, mut next): (Rows, usize), batch: &mut Batch) -> Result<(), Error> {
        rows.fill(batch, self.needs, self.options.check, |map, queries, table| match &self.plan {
            Plan::Paths(shared) => {
                for &query in queries {
                    table.answers.push(Some(shared.path(searcher, map, query, &mut table.paths.items)));
                    table.paths.close();
                }
            }
            Plan::Distances(distances) => {
                table.answers.extend((next..next + queries.len()).map(|place| Some(distances.get(place))));
                next += queries.len();
            }
        });
        Ok(())
    }

    fn encode(&self, batch: &mut Batch) -> Result<(), Error> {
        batch.encode(self.csv);
        Ok(())
    }

    fn bytes(batch: &Batch) -> usize {
        batch.bytes()
    }
}
