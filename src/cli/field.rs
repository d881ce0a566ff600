use std::io::{BufWriter, Write};
use std::time::Instant;

use super::one_map::{OneMapArgs, POINTS};
use super::options::length;
use super::{Status, report};
use crate::pipeline::{self, FieldOptions, Shard};
use crate::read::NO_SOURCE;
use crate::render::{self, Scene, Subject};
use crate::write::Sink;
use crate::{Answer, Error, Maze, Record, Rules, Solver};

/// Write each cell's distance to the nearest of some points, or to each
///
/// An .npz has the arrays field and nearest, an .npy has field alone, and a .png draws it. Other formats have a row for
/// each cell.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  mazemill field city.map --points depots.csv -o field.npz\n  \
    mazemill field city.map --points goals.csv --each -o fields.npy")]
pub(super) struct Args {
    /// Give each point a field of its own
    #[arg(long)]
    each: bool,
    /// Give -1 to the cells that are farther than this
    #[arg(long, value_name = "D", value_parser = length)]
    within: Option<f64>,
    /// With --each, write only part I of N, counting from 1
    #[arg(long, value_name = "I/N", requires = "each")]
    shard: Option<Shard>,
    #[command(flatten)]
    on: OneMapArgs,
}

pub(super) fn run(Args { each, within, shard, on }: Args) -> Result<Status, Error> {
    let extension = on.run.output.as_ref().and_then(|path| path.extension()).filter(|_| on.table.format.is_none());
    if extension.is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
        return if each { Err(Error::usage("a PNG draws one field; leave out --each")) } else { draw(&on, within) };
    }
    let start = Instant::now();
    let (writer, map) = (on.table.writer(&on.run, &on.inputs(None)?)?, on.map()?);
    let points = on.points(&on.points, &map)?;
    pipeline::field(&map, &points, &FieldOptions { each, within, shard, context: on.context() }, writer)?;
    if !on.run.quiet {
        let count = shard.unwrap_or(Shard::WHOLE).size(points.cells().len());
        let (to, cells) =
            if each { ("each", count * map.grid().area() as u64) } else { ("the nearest", map.grid().area() as u64) };
        let (points, pace) = (report::counted(count, POINTS), report::pace(cells, start.elapsed()));
        report::say(format_args!("distances to {to} of {points} with {}; {pace}", map.rules().moves));
    }
    Ok(Status::Done)
}

fn draw(on: &OneMapArgs, within: Option<f64>) -> Result<Status, Error> {
    let (mut sink, map) = (Sink::create(on.run.output.as_deref(), &on.inputs(None)?)?, on.map()?);
    let (targets, Rules { moves, preference, .. }) = (on.points(&on.points, &map)?.cells().to_vec(), map.rules());
    let maze = Maze { grid: map.grid().clone(), source: NO_SOURCE, targets };
    let record = Record { maze, frame: map.frame().copied(), ..Record::default() };
    let subject = &Subject::drawn(0, &record);
    let Maze { grid, targets, .. } = &subject.record.maze;
    let mut field = Solver::new(map.rules()).field(grid, targets).clone();
    within
        .into_iter()
        .for_each(|limit| field.stop_at(if subject.is_lattice { 2.0 * limit } else { map.in_cells(limit) }));
    let scene = Scene { subject, moves, preference, answer: Answer::Blocked, path: Vec::new(), field: Some(&field) };
    let (name, mut out) = (sink.name().to_owned(), BufWriter::new(&mut sink));
    render::write_field_png(&scene, &mut out).and_then(|()| out.flush()).map_err(Error::io(name))?;
    drop(out);
    sink.finish().map(|()| Status::Done)
}
