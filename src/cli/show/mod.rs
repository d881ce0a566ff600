mod ids;
mod typed;
mod view;

use std::io::{self, IsTerminal};
use std::ops::Range;
use std::path::PathBuf;

use self::view::View;
use super::options::{self, MoveArgs, ReadArgs, RunArgs};
use super::{Status, report};
use crate::pipeline::{Shard, pick};
use crate::read::ReadOptions;
use crate::render::Scene;
use crate::write::{Sink, results};
use crate::{Error, Moves, Record};

/// Draw a maze and its search: in the terminal, or as a .png, a .gif or an .html player
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  mazemill show mazes.txt --id 41\n  \
    mazemill show mazes.txt --id 0..36 -o sheet.png\n  mazemill show mazes.txt --moves 8 -o search.html")]
pub(super) struct Args {
    /// Files of mazes; - is standard input [default: ask for a maze to be typed]
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Which maze or query to draw, by its id in the results of solve; or a range such as 0..36
    #[arg(long, value_name = "N", default_value = "0", value_parser = ids::parse)]
    id: Range<u64>,
    /// Colour each cell by its distance from the source
    #[arg(long)]
    field: bool,
    /// Compare with the distances that the input states, and exit with 3 if any differs
    #[arg(long)]
    check: bool,
    /// Draw part I, from 1, of N of the range of ids
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    moves: MoveArgs,
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    run: RunArgs,
}

pub(super) fn run(args: Args) -> Result<Status, Error> {
    let ids = args.ids()?;
    let view = View::new(args.run.output.as_deref(), ids.end - ids.start > 1)?;
    let read = args.read.options(args.moves.instruction_set());
    let is_typed = args.inputs.is_empty() && io::stdin().is_terminal();
    if is_typed && (ids.start > 0 || args.check) {
        return Err(Error::Usage("no input; name a file of mazes, or pipe one in".into()));
    }
    let inputs = if is_typed { Vec::new() } else { options::inputs_or_stdin(args.inputs.clone())? };
    let mut sink = Sink::create(args.run.output.as_deref(), &inputs)?;

    let mut flaws = Vec::new();
    let (mut solver, records) = if is_typed {
        let (maze, solver) = typed::ask_for_maze(&args.moves, &read)?;
        (solver, vec![(0, Record { maze, ..Record::default() })])
    } else {
        (args.moves.solver(Moves::Four)?, args.pick(&inputs, &read, ids, &mut flaws)?)
    };
    if args.check && records.iter().all(|(_, record)| record.expected.is_none()) {
        return Err(Error::Usage("--check found no stated distance to compare with".into()));
    }

    let (name, mut summary, mut typed_path) = (sink.name().to_owned(), String::new(), None);
    let drawn = |scene: &Scene| {
        let outcome = format!("id {}: distance {}", scene.id, scene.distance());
        if let Some(stated) = scene.record.expected.filter(|stated| args.check && !stated.matches(scene.answer)) {
            flaws.push(format!("{outcome}, but the input states {stated}"));
        }
        typed_path = (is_typed && scene.answer.distance().is_some()).then(|| path_line(scene));
        summary = outcome;
    };
    view.write(&records, &mut solver, args.field, &mut sink, drawn).map_err(Error::io(&name))?;
    sink.finish()?;

    flaws.iter().for_each(report::say);
    if args.run.output.is_some_and(|output| output.as_os_str() != "-") && !args.run.quiet {
        let several = report::counted(records.len() as u64, ["maze", "mazes"]);
        report::say(format_args!(
            "{} with {}; wrote {name}",
            if records.len() > 1 { several } else { summary },
            solver.moves()
        ));
    }
    if let Some(line) = typed_path {
        io::Write::write_all(&mut io::stdout(), &line).map_err(Error::io("<stdout>"))?;
    }
    Ok(if flaws.is_empty() { Status::Done } else { Status::Flawed })
}

impl Args {
    /// This run's share of `--id`.
    fn ids(&self) -> Result<Range<u64>, Error> {
        let share = self.shard.unwrap_or(Shard::WHOLE).range(self.id.end - self.id.start);
        if share.is_empty() {
            return Err(Error::Usage("this part has no ids; give --id a range with at least one for each part".into()));
        }
        Ok(self.id.start + share.start..self.id.start + share.end)
    }

    /// The valid records among `ids`, with their ids. What is wrong with the others goes to `flaws`.
    fn pick(
        &self,
        inputs: &[PathBuf],
        read: &ReadOptions,
        ids: Range<u64>,
        flaws: &mut Vec<String>,
    ) -> Result<Vec<(u64, Record)>, Error> {
        let bar = report::progress_in_bytes(inputs, self.run.quiet);
        let picked = pick::mazes(inputs, read, ids.clone(), self.run.threads, |bytes| bar.set_position(bytes))?;
        let (mut records, mut problems) = (Vec::new(), Vec::new());
        for (id, record) in ids.clone().zip(picked.records) {
            match record {
                Ok(record) => records.push((id, record)),
                Err(problem) => problems.push(problem),
            }
        }
        if records.is_empty() {
            let count = report::counted(picked.passed, ["maze", "mazes"]);
            let past_end = Error::Usage(format!("there is no id {}; the input has {count}, counted from 0", ids.start));
            return Err(problems.into_iter().next().map_or(past_end, Error::Invalid));
        }
        flaws.extend(problems.iter().map(ToString::to_string));
        Ok(records)
    }
}

/// `path [[0,0],[0,1]]`.
fn path_line(scene: &Scene) -> Vec<u8> {
    let mut line = b"path ".to_vec();
    results::push_path(&mut line, scene.record.maze.source, &scene.path);
    line.push(b'\n');
    line
}
