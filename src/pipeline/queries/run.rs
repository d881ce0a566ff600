use std::ops::Range;
use std::path::{Path, PathBuf};

use super::block;
use super::blocks::{Blocks, Sizes};
use super::rows::Rows;
use crate::error::Error;
use crate::grid::{Corners, Maze, Moves, Record};
use crate::pipeline::batch::Tally;
use crate::pipeline::ordered::Work;
use crate::pipeline::{Batch, SolveOptions, Summary, thread_count};
use crate::query::{Answers, Searcher};
use crate::read::ReadOptions;
use crate::read::queries::is_scenario;
use crate::write::{Needs, ResultsCsv};

const FOR_DISTANCES: Sizes = Sizes { job: 1 << 15, block: None };
/// Each path is its own search, and is hundreds of times the size of its query.
const FOR_PATHS: Sizes = Sizes { job: 1 << 8, block: Some(1 << 17) };

/// Whether `inputs` are Moving AI scenarios, which name their own maps.
pub fn are_scenarios(inputs: &[PathBuf]) -> bool {
    inputs.first().is_some_and(|path| is_scenario(path))
}

/// The move rule for files of queries or mazes, if the user names none: scenarios state octile lengths.
pub fn usual_moves(files: &[PathBuf]) -> Moves {
    if are_scenarios(files) { Moves::Octile(Corners::Avoid) } else { Moves::Four }
}

/// Answers every query of the file `queries` on the mazes of `inputs`, and hands the results to `emit` in order, with
/// the summary so far. With no such file, `inputs` are the files of queries, and name their own maps.
pub fn solve(
    inputs: &[PathBuf],
    queries: Option<&Path>,
    options: &SolveOptions,
    mut emit: impl FnMut(&Batch, &Summary) -> Result<(), Error> + Send,
) -> Result<Summary, Error> {
    let (threads, needs) = (thread_count(options.threads), Needs::of(&options.columns));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
    let mut blocks = Blocks::new(inputs, queries, &options.read)?;
    pool.install(|| {
        let wanted = options.shard.map_or(Ok(0..u64::MAX), |shard| blocks.count().map(|count| shard.range(count)))?;
        let (mut tally, csv) = (Tally::starting_at(wanted.start), options.csv_writer());
        let mut answer_block = |block: Vec<Rows>| {
            let distances = (!needs.paths).then(|| block::distances(&options.solver, &block)).transpose()?;
            let (threads, mut next_answer) = (threads.min(block.len()), 0);
            let mut jobs = block.into_iter().map(|rows| {
                let first_answer = next_answer;
                next_answer += rows.runs.iter().map(|run| run.1.len()).sum::<usize>();
                (rows, first_answer)
            });
            tally.run(
                threads,
                &Answering { options, needs, csv: csv.as_ref(), distances },
                || Ok(jobs.next()),
                &mut emit,
            )
        };
        blocks.each(wanted, if needs.paths { FOR_PATHS } else { FOR_DISTANCES }, &mut answer_block)?;
        // A file with no rows still gets its header.
        answer_block(Vec::new())?;
        Ok(tally.summary)
    })
}

/// The queries with these ids, each as its map with the query's ends. The inputs are those of [`solve`].
pub fn pick(
    inputs: &[PathBuf],
    queries: Option<&Path>,
    options: &ReadOptions,
    ids: Range<u64>,
) -> Result<Vec<Record>, Error> {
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
    let sizes = Sizes { block: Some(1 << 19), ..FOR_DISTANCES };
    Blocks::new(inputs, queries, options)?.each(ids, sizes, |block| block.into_iter().try_for_each(&mut keep))?;
    Ok(records)
}

struct Answering<'a> {
    options: &'a SolveOptions,
    needs: Needs,
    csv: Option<&'a ResultsCsv>,
    /// The answers for the whole block, unless each query is to be searched for its path.
    distances: Option<Answers>,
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
        rows.fill(batch, self.needs, self.options.check, |map, queries, table| match &self.distances {
            None => searcher.paths(map, queries, &mut table.answers, &mut table.paths),
            Some(distances) => {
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
