//! Writing the distances from each of some points to each of some others.

use std::ops::Range;

use super::points::OpenPoints;
use super::write_rows::write_rows;
use crate::context::{Context, Unit};
use crate::error::Error;
use crate::grid::DistanceType;
use crate::query::{Entries, Map, NoPath};
use crate::read::Shard;
use crate::table::{NamedArray, Style, numbers, shaped, table_of, texts};
use crate::write::{TableFormat, TableWriter};

/// How to write a [`matrix`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct MatrixOptions {
    /// The entry for a pair with no path. Without it, such a pair is an error.
    pub unreachable: Option<NoPath>,
    /// Multiplies each distance, and rounds it to a whole number.
    pub scale: Option<f64>,
    /// The part of the rows to write, if not all of them.
    pub shard: Option<Shard>,
    /// The threads, the memory, the progress and the way to stop.
    pub context: Context,
}

/// Writes a row for each source, with its distance to each target, and finishes `writer`.
///
/// ```
/// use mazemill::pipeline::{self, MatrixOptions, OpenPoints};
/// use mazemill::read::{Input, ReadOptions};
/// use mazemill::write::TableWriter;
/// use mazemill::{Map, Moves};
///
/// let (folder, read) = (tempfile::tempdir()?, ReadOptions::default());
/// let map = Map::new(Input::read_map("data/warehouse.txt".as_ref(), &read)?.maze.grid, Moves::Four);
/// let picks = OpenPoints::read("data/picks.csv".as_ref(), &read, &map, Some(1.0))?;
/// let writer = TableWriter::create(folder.path().join("distances.npy"))?;
/// pipeline::matrix(&map, &picks, &picks, &MatrixOptions::default(), writer)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn matrix(
    map: &Map,
    sources: &OpenPoints,
    targets: &OpenPoints,
    options: &MatrixOptions,
    writer: TableWriter,
) -> Result<(), Error> {
    /// The size of a batch follows from these alone, since some formats show where each ends.
    const BATCH_ENTRIES: usize = 1 << 16;
    const LEAST_BATCHES: usize = 64;
    let (entries, context) = (Entries::new(map, options.unreachable, options.scale)?, &options.context);
    entries.check_paths(map, [sources.cells(), targets.cells()], |side, index| {
        let points = [sources, targets][side];
        format!("point {} ({})", points.label(index), points.place(index))
    })?;
    let share = options.shard.unwrap_or(Shard::WHOLE).range(sources.cells().len() as u64);
    let (rows, width) = (share.start as usize..share.end as usize, targets.cells().len());
    let matrix = map.matrix(&sources.cells()[rows.clone()], targets.cells(), context)?;
    let (format, edge) = (writer.format().table(), Vec::from_iter((0..width).map(|index| targets.label(index))));
    let table = |some: Range<usize>| {
        let own = some.start - rows.start..some.end - rows.start;
        let distances = match entries.distance_type() {
            DistanceType::Int32 => numbers(entries.rows::<i32>(&matrix, own, context)?),
            DistanceType::Int64 => numbers(entries.rows::<i64>(&matrix, own, context)?),
            DistanceType::Float64 => numbers(entries.rows::<f64>(&matrix, own, context)?),
        };
        let style = if options.scale.is_some() { Style::Plain } else { Style::Distance };
        let distances = NamedArray::new("distance", shaped(distances, &[width])).styled(style);
        Ok(match format {
            TableFormat::Npy => table_of([distances]),
            TableFormat::Csv => table_of([labels(sources, some)?, distances.spread(&edge)]),
            _ => table_of([labels(sources, some.clone())?, sources.column(some), distances]),
        })
    };
    let mut writer = writer.with_rows(rows.len());
    let per_job = (BATCH_ENTRIES / width).clamp(1, rows.len().div_ceil(LEAST_BATCHES).max(1));
    write_rows(rows.clone(), (per_job, Unit::Points), table, &mut writer, context)?;
    writer.finish()
}

fn labels(points: &OpenPoints, rows: Range<usize>) -> Result<NamedArray, Error> {
    if !points.have_names() {
        return Ok(NamedArray::new("id", numbers(rows.map(|row| row as i64).collect())));
    }
    let names = Vec::from_iter(rows.map(|row| points.label(row)));
    Ok(NamedArray::new("name", texts(names.concat().into(), names.iter().map(String::len))?))
}
