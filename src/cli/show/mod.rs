mod args;
mod ids;
mod subjects;
mod typed;
mod view;

use std::io::{self, IsTerminal, Write};

pub(super) use self::args::Args;
use self::subjects::Subjects;
use self::view::View;
use super::options;
use super::{Status, report};
use crate::render::Scene;
use crate::write::Sink;
use crate::{Error, stream};

pub(super) fn run(mut args: Args) -> Result<Status, Error> {
    let output = args.run.output.clone().filter(|path| !stream::is_standard(path));
    let view = View::new(output.as_deref(), args.id.end - args.id.start > 1)?;
    let needs_file = args.queries.is_some() || args.id != (0..1) || args.check;
    let is_typed = args.inputs.is_empty() && !needs_file && io::stdin().is_terminal();
    if !is_typed && args.queries.is_none() {
        args.inputs = options::inputs_or_stdin(args.inputs)?;
    }
    let mut sink = Sink::create(output.as_deref(), &[&args.inputs, args.queries.as_slice()].concat())?;
    let Subjects { records, mut solver, noun, problems } =
        if is_typed { Subjects::typed(&args)? } else { Subjects::picked(&args)? };
    if args.check && records.iter().all(|(_, record)| record.expected.is_none()) {
        return Err(options::nothing_to_check());
    }

    let mut flaws: Vec<String> = problems.iter().map(|problem| report::worded(&problem.message())).collect();
    let (mut outcome, mut typed_path) = (String::new(), Vec::new());
    let drawn = |scene: &Scene| {
        outcome = format!("id {}: distance {}", scene.subject.id, scene.distance());
        if let Some(stated) = scene.contradicted().filter(|_| args.check) {
            flaws.push(format!("{outcome}, but the input states {stated}"));
        }
        if is_typed && scene.answer.distance().is_some() {
            typed_path = path_line(scene);
        }
    };
    let name = sink.name().to_owned();
    view.write(&records, &mut solver, args.field, &mut sink, drawn).map_err(Error::io(&name))?;
    sink.finish()?;

    flaws.iter().for_each(report::say);
    if output.is_some() && !args.run.quiet {
        let subject = if records.len() > 1 { report::counted(records.len() as u64, noun) } else { outcome };
        report::say(format_args!("{subject} with {}; wrote {name}", solver.moves()));
    }
    io::stdout().write_all(&typed_path).map_err(Error::io("<stdout>"))?;
    Ok(if flaws.is_empty() { Status::Done } else { Status::Flawed })
}

/// `path [[0,0],[0,1]]`.
fn path_line(scene: &Scene) -> Vec<u8> {
    let cells = Vec::from_iter(scene.subject.record.maze.source.follow(&scene.path).map(|cell| format!("[{cell}]")));
    format!("path [{}]\n", cells.join(",")).into()
}
