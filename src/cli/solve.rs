use std::path::PathBuf;
use std::time::Instant;

use super::options::{self, InputArgs, MemoryArgs, MoveArgs, RunArgs, TableArgs, keyword};
use super::{Status, report};
use crate::Error;
use crate::pipeline::{Questions, Shard, SolveOptions};
use crate::table::Column;

/// Write one row for each maze or query, in input order
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  mazemill solve mazes.txt --moves 8 --columns id,distance,path -o results.csv\n  \
    mazemill solve city.map --queries pairs.csv --moves octile")]
pub(super) struct Args {
    /// Files of mazes, or Moving AI scenarios; - is standard input
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Many source and target pairs for the map in INPUT: a table in any format, or a Moving AI scenario
    #[arg(long, value_name = "FILE")]
    queries: Option<PathBuf>,
    /// The columns to write [default: id,distance,status, and file if there are several inputs]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = keyword::<Column>())]
    columns: Vec<Column>,
    /// Columns of the input table to copy to the results
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    keep: Vec<String>,
    /// Compare with the distances that the input states, and exit with 3 if any differs
    #[arg(long)]
    check: bool,
    /// Do only part I of N, counting from 1; together the parts have the rows of the whole run
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    moves: MoveArgs,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    table: TableArgs,
    #[command(flatten)]
    run: RunArgs,
    #[command(flatten)]
    memory: MemoryArgs,
}

pub(super) fn run(args: Args) -> Result<Status, Error> {
    let start = Instant::now();
    // Queries may name their own maps, and then there is no input.
    let inputs = if args.queries.is_some() { args.inputs } else { options::inputs_or_stdin(args.inputs)? };
    let [read, table] = args.input.options(&args.moves, args.keep, args.queries.is_some())?;
    let mut writer = args.table.writer(&args.run, &[&inputs, args.queries.as_slice()].concat())?;
    let questions = Questions::open_with(&inputs, args.queries.as_deref(), &read, &table)?;
    let questions = questions.writing_to(args.run.output.as_deref());
    let noun = if questions.are_queries() { report::QUERIES } else { report::MAZES };
    let columns = if args.columns.is_empty() { questions.usual_columns() } else { args.columns };
    let options = SolveOptions {
        rules: args.moves.rules(questions.usual_moves())?,
        read,
        columns,
        check: args.check,
        shard: args.shard,
        context: args.memory.bound(args.run.context()),
        ..SolveOptions::default()
    };
    let summary = questions.write(&options, &mut writer)?;
    report::clear_progress();
    let is_empty_shard = args.shard.is_some() && summary.rows() == 0;
    if args.check && summary.checked == 0 && summary.is_clean() && !is_empty_shard {
        return Err(options::nothing_to_check());
    }
    writer.finish()?;
    report::problems(&summary);
    if !args.run.quiet {
        report::summary(&summary, noun, options.rules.moves, start.elapsed());
    }
    Ok(if summary.is_clean() { Status::Done } else { Status::Flawed })
}
