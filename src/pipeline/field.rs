//! Writing every cell's distance to the nearest of some points, or to each.
//!
//! numpy formats get arrays in the shape of the map. The others get a row for each cell.

use std::ops::Range;

use arrow_array::ArrayRef;

use super::points::OpenPoints;
use super::write_rows::write_rows;
use crate::context::{Context, Unit};
use crate::error::{Error, message};
use crate::grid::{DistanceType, Length, Point};
use crate::query::Map;
use crate::read::Shard;
use crate::table::{NamedArray, Number, Style, numbers, shaped, table_of};
use crate::write::{TableFormat, TableWriter};

/// A batch has about this many cells, where it can be that small.
const BATCH_CELLS: usize = 1 << 16;

/// How to write a [`field`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct FieldOptions {
    /// Whether each point gets a field of its own.
    pub each: bool,
    /// The greatest distance to give.
    pub within: Option<f64>,
    /// With `each`, the part of the points to do, if not all of them.
    pub shard: Option<Shard>,
    /// The threads, the memory, the progress and the way to stop.
    pub context: Context,
}

/// Writes each cell's distance to the nearest of `points` and that point's index, or a field for each point, and
/// finishes `writer`.
pub fn field(map: &Map, points: &OpenPoints, options: &FieldOptions, writer: TableWriter) -> Result<(), Error> {
    if options.shard.is_some() && !options.each {
        return Err(Error::Usage(message! { [Shard] " divides the fields of " [Each] "; give both" }));
    }
    let [nearest, each] = match map.length_type() {
        DistanceType::Int32 => [nearest::<i32>, each::<i32>],
        DistanceType::Int64 => [nearest::<i64>, each::<i64>],
        DistanceType::Float64 => [nearest::<f64>, each::<f64>],
    };
    if options.each { each(map, points, options, writer) } else { nearest(map, points, options, writer) }
}

fn nearest<T: Length + Number>(
    map: &Map,
    points: &OpenPoints,
    FieldOptions { within, context, .. }: &FieldOptions,
    writer: TableWriter,
) -> Result<(), Error> {
    let (grid, format, cols) = (map.grid(), writer.format().table(), map.grid().cols() as usize);
    let (mut field, mut nearest) = (vec![T::default(); grid.area()], vec![0; grid.area()]);
    map.nearest(points.cells(), within.map(|limit| map.in_cells(limit)), &mut field, &mut nearest, context)?;
    map.frame().into_iter().for_each(|frame| frame.scale_all(&mut field));
    let (field, nearest) = (numbers(field), numbers(nearest));
    let columns = |rows: Range<usize>| {
        let cells = rows.start * cols..rows.end * cols;
        let [field, nearest] = [&field, &nearest].map(|all| all.slice(cells.start, cells.len()));
        let plane = |name, cells| NamedArray::new(name, shaped(cells, &[cols]));
        match format {
            TableFormat::Npy => vec![plane("field", field)],
            TableFormat::Npz => vec![plane("field", field), plane("nearest", nearest)],
            _ => cell_rows(map, cells, field).chain([NamedArray::new("nearest", nearest)]).collect(),
        }
    };
    let mut writer = writer.with_rows(if format.is_numpy() { grid.rows() as usize } else { grid.area() });
    if format == TableFormat::Npz {
        writer.write(&table_of(columns(0..0).into_iter().chain([points.column(0..0)])))?;
        writer.write(&table_of([points.column(0..points.cells().len())]))?;
    }
    let job = (BATCH_CELLS.div_ceil(cols), Unit::Rows);
    write_rows(0..grid.rows() as usize, job, |rows| Ok(table_of(columns(rows))), &mut writer, context)?;
    writer.finish()
}

fn each<T: Length + Number>(
    map: &Map,
    points: &OpenPoints,
    FieldOptions { within, shard, context, .. }: &FieldOptions,
    writer: TableWriter,
) -> Result<(), Error> {
    let (grid, area, format) = (map.grid(), map.grid().area(), writer.format().table());
    let share = shard.unwrap_or(Shard::WHOLE).range(points.cells().len() as u64);
    let share = share.start as usize..share.end as usize;
    // A thread's memory is for finding fields together, and for a few batches of them that wait to be written.
    let alone = &context.unobserved().for_jobs(1).with_memory(Some(context.memory() / context.threads() as u64 / 8));
    let table = |some: Range<usize>| {
        let (targets, mut fields) = (&points.cells()[some.clone()], vec![T::default(); some.len() * area]);
        map.fields(targets, within.map(|limit| map.in_cells(limit)), &mut fields, alone)?;
        map.frame().into_iter().for_each(|frame| frame.scale_all(&mut fields));
        let planes = |cells| NamedArray::new("field", shaped(cells, &[grid.rows() as usize, grid.cols() as usize]));
        Ok(match format {
            TableFormat::Npy => table_of([planes(numbers(fields))]),
            TableFormat::Npz => table_of([planes(numbers(fields)), points.column(some)]),
            _ => {
                let ids = some.clone().flat_map(|id| std::iter::repeat_n(id as i64, area));
                let ids = NamedArray::new("id", numbers(ids.collect()));
                table_of([ids].into_iter().chain(cell_rows(map, 0..some.len() * area, numbers(fields))))
            }
        })
    };
    // Only the numpy formats have the same bytes wherever batches end.
    let together = if format.is_numpy() { map.fields_at_once(alone) } else { 1 };
    let mut writer = writer.with_rows(share.len() * if format.is_numpy() { 1 } else { area });
    write_rows(share, (BATCH_CELLS.div_ceil(area).max(together), Unit::Points), table, &mut writer, context)?;
    writer.finish()
}

/// The columns `row`, `col`, `x` and `y` if the map has a frame, and `field`. `cells` count on from one field to the next.
fn cell_rows(map: &Map, cells: Range<usize>, field: ArrayRef) -> impl Iterator<Item = NamedArray> {
    let (rows, cols) = (map.grid().rows() as usize, map.grid().cols() as usize);
    let positions = map.frame().map(|frame| {
        let position = |cell: usize| frame.position(Point::new((cell / cols % rows) as u32, (cell % cols) as u32));
        let (x, y): (Vec<_>, Vec<_>) = cells.clone().map(position).map(|at| (at.x, at.y)).unzip();
        [NamedArray::new("x", numbers(x)), NamedArray::new("y", numbers(y))]
    });
    let lines = cells.start / cols..cells.end / cols;
    [
        NamedArray::new(
            "row",
            numbers(lines.clone().flat_map(|line| std::iter::repeat_n((line % rows) as i32, cols)).collect()),
        ),
        NamedArray::new("col", numbers(lines.flat_map(|_| 0..cols as i32).collect())),
    ]
    .into_iter()
    .chain(positions.into_iter().flatten())
    .chain([NamedArray::new("field", field).styled(Style::Distance)])
}
