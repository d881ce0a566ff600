//! Reading the mazes of one job, and settling their costs and their ends.

use super::detect::Content;
use super::table::TableMazes;
use crate::error::Cause;
use crate::grid::{CostKind, Point, Record};
use crate::read::ends;
use crate::read::fault::Fault;
use crate::read::format::Format;
use crate::read::options::ReadOptions;
use crate::read::pack::Draft;
use crate::read::source::Piece;
use crate::read::table::{Key, Value};

/// Reads the records of a [`Job`](super::Job), each into the same buffers.
pub struct Records<'a> {
    reader: Reader<'a>,
    options: &'a ReadOptions,
    costs: Option<CostKind>,
    draft: Draft,
}

enum Reader<'a> {
    Grids { format: &'a dyn Format, bytes: &'a [u8], start: usize, at: usize },
    Table(Box<TableMazes<'a>>),
}

impl<'a> Records<'a> {
    pub(super) fn new(piece: &'a Piece<Content>, options: &'a ReadOptions, costs: Option<CostKind>) -> Self {
        let reader = match &piece.content {
            Content::Grids(format) => Reader::Grids { format: &**format, bytes: piece.text.load(), start: 0, at: 0 },
            Content::Table(table) => Reader::Table(TableMazes::new(table.rows.reader(piece), &table.decoder).into()),
        };
        Self { reader, options, costs, draft: Draft::default() }
    }

    /// The next record, or what is wrong with it, or nothing at the end of the job.
    #[inline(always)]
    pub fn read(&mut self) -> Option<Result<&Record, Fault>> {
        self.draft.clear();
        if let Some(kind) = self.costs {
            self.draft.costs.start(kind);
        }
        let read = match &mut self.reader {
            Reader::Grids { format, bytes, start, at } => {
                *at = format.skip_gap(bytes, *at);
                if *at == bytes.len() {
                    return None;
                }
                *start = *at;
                format.read(bytes, at, &mut self.draft)
            }
            Reader::Table(mazes) => mazes.read(&mut self.draft)?,
        };
        if let Err(fault) = read {
            return Some(Err(fault));
        }
        if let Some(kind) = self.costs
            && let Err(cause) = self.finish_costs(kind)
        {
            return Some(Err(cause.at(self.offset())));
        }
        let settled = ends::settle(&mut self.draft, self.options);
        Some(settled.map(|()| &self.draft.record).map_err(|cause| self.fault_of_ends(cause)))
    }

    /// Gives the grid its costs, or else the walls that they stand for if they are side bits.
    #[inline]
    fn finish_costs(&mut self, kind: CostKind) -> Result<(), Cause> {
        let (grid, side_bits) = (&mut self.draft.record.maze.grid, self.options.side_bits);
        if side_bits.is_some() && grid.lattice().is_some() {
            return Ok(());
        }
        self.draft.costs.finish(self.options.instruction_set, kind, grid)?;
        side_bits.map_or(Ok(()), |bits| bits.decode_costs(grid).map_err(|(_, cause)| cause))
    }

    /// An end below a maze whose floor cannot be seen may lie on a blank line, or past one.
    #[cold]
    fn fault_of_ends(&self, cause: Cause) -> Fault {
        let grid = &self.draft.record.maze.grid;
        match (&cause, &self.reader) {
            (&Cause::Outside { end, point, rows, cols }, &Reader::Grids { format, bytes, start, at })
                if format.is_of_characters()
                    && point.col < cols
                    && !grid.is_open(Point::new(point.col, point.row))
                    && !bytes[start..at].iter().any(|byte| b".0".contains(byte)) =>
            {
                Cause::other(format_args!(
                    "the {end} {point} is outside the {rows}x{cols} grid; rows count from 0, and a blank line ends a \
                     maze, so fill a row of floor with spaces"
                ))
            }
            _ => cause,
        }
        .at(self.offset())
    }

    /// The last record, which must have been valid.
    #[inline]
    pub(crate) fn last(&self) -> &Record {
        &self.draft.record
    }

    /// The text in the column `rules` of the last record, if the input is [of prompts](super::Input::of_prompts).
    #[inline]
    pub(crate) fn prompt_rules(&self) -> &[u8] {
        let Reader::Table(mazes) = &self.reader else { return &[] };
        if let Ok(Value::Text(rules)) = mazes.rows.last_row().get(Key::Rules) { rules } else { &[] }
    }

    /// Where in the job the last record began.
    pub fn offset(&self) -> usize {
        match &self.reader {
            Reader::Grids { start, .. } => *start,
            Reader::Table(mazes) => mazes.rows.offset(),
        }
    }
}
