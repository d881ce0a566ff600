//! What to draw: a typed maze, or the mazes or queries that `--id` names.

use super::args::Args;
use super::typed;
use crate::cli::report::{self, MAZES, Noun, QUERIES};
use crate::pipeline::{Questions, pick};
use crate::read::Units;
use crate::{Cause, Error, Problem, Record, Solver};

pub(super) struct Subjects {
    /// At least one, each with its id.
    pub records: Vec<(u64, Record)>,
    pub solver: Solver,
    /// What a record is.
    pub noun: Noun,
    /// What is wrong with the records that were left out.
    pub problems: Vec<Problem>,
}

impl Subjects {
    pub fn typed(args: &Args) -> Result<Self, Error> {
        let [read, _] = args.read_options()?;
        if read.format.is_some() || read.delimiter.is_some() || read.header.is_some() || read.units == Units::Map {
            return Err(Error::usage(
                "--input-format, --delimiter, --header and --units describe a file; name one, or leave them out",
            ));
        }
        let (maze, solver) = typed::ask_for_maze(&args.moves, &read)?;
        Ok(Self { records: vec![(0, Record { maze, ..Record::default() })], solver, noun: MAZES, problems: Vec::new() })
    }

    pub fn picked(args: &Args) -> Result<Self, Error> {
        let (ids, [read, table]) = (args.id.clone(), args.read_options()?);
        let questions = Questions::open_with(&args.inputs, args.queries.as_deref(), &read, &table)?
            .writing_to(args.run.output.as_deref());
        let solver = Solver::new(args.moves.rules(questions.usual_moves())?);
        let (found, noun, extent) = if questions.are_queries() {
            let records = questions.pick_queries(ids.clone(), &args.run.context())?;
            (records.into_iter().map(Ok).collect(), QUERIES, "fewer queries".into())
        } else {
            let picked = pick(&args.inputs, &read, ids.clone(), &args.run.context())?;
            report::clear_progress();
            (picked.records, MAZES, report::counted(picked.passed, MAZES))
        };

        let (mut records, mut problems) = (Vec::new(), Vec::new());
        for (id, record) in ids.zip(found) {
            match record {
                Ok(record) => records.push((id, record)),
                Err(problem) => problems.push(problem),
            }
        }
        if records.is_empty() {
            let past_end = format!("there is no id {}; the input has {extent}, counted from 0", args.id.start);
            return Err(problems.into_iter().next().map_or(Error::usage(past_end), Error::from));
        }
        if !records.iter().all(|(_, record)| record.maze.grid.suits(solver.moves())) {
            return Err(Error::usage(Cause::DiagonalInDrawing));
        }
        // Like solve, it gives a cause that repeats only once.
        problems.dedup_by(|later, earlier| later.cause == earlier.cause);
        Ok(Self { records, solver, noun, problems })
    }
}
