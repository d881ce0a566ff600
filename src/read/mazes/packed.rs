//! Packed mazes: records of a size, two endpoints and a bit or a cost for each cell, read straight from the mapping.

use std::io;

use npyz::DType;

use super::numbers::NumberGrids;
use crate::error::{Cause, message};
use crate::grid::{Grid, Point};
use crate::read::NO_SOURCE;
use crate::read::fault::{refusal, unusable};
use crate::read::legend::{Cell, Values};
use crate::read::options::ReadOptions;
use crate::read::pack::{Draft, PREFETCH_BYTES};
use crate::read::table::Element;
use crate::simd::{InstructionSet, prefetch, with_simd};

/// `rows`, `cols`, `source` and `target` come before the cells.
const FIELD_BYTES: usize = 24;

pub(super) struct PackedGrids {
    /// The rows that a record has room for, and the columns and the bytes of each.
    rows: usize,
    cols: usize,
    row_bytes: usize,
    /// Reads the cells, if they are costs and not bits.
    pub costs: Option<NumberGrids>,
    set: InstructionSet,
}

impl PackedGrids {
    const DTYPE: &str =
        "[('rows','<u4'),('cols','<u4'),('source','<i4',(2,)),('target','<i4',(2,)),('cells','|u1',(H,B))]";

    pub fn new(dtype: &DType, options: &ReadOptions) -> io::Result<Self> {
        let other = || unusable(format_args!("packed mazes have the type {}, or costs in place of cells", Self::DTYPE));
        let packed = Self::of(dtype, options).ok_or_else(other)?;
        let bits = [0.0, 1.0].map(|bit| Values::new(options).find(bit));
        match packed.costs {
            Some(_) if options.costs.is_none() => {
                return Err(refusal(
                    message! { "these mazes hold costs; give " [Costs = "enter"] " or " [Costs = "mean"] },
                ));
            }
            None if bits != [Some(Cell::Wall), Some(Cell::Floor)] => {
                return Err(refusal(message! { "in packed mazes 1 is always open; leave out " [Open] " and " [Wall] }));
            }
            _ => {}
        }
        let least_cols = if packed.costs.is_some() { packed.cols } else { packed.cols.saturating_sub(8) + 1 };
        Grid::check_size(packed.rows as u64, least_cols as u64).map(|_| packed).map_err(unusable)
    }

    fn of(dtype: &DType, options: &ReadOptions) -> Option<Self> {
        let (DType::Record(fields), Ok(DType::Record(expected))) =
            (dtype, DType::parse(&Self::DTYPE.replace("H,B", "1,1")))
        else {
            return None;
        };
        let (last, _) = fields.split_last().filter(|(_, before)| **before == expected[..expected.len() - 1])?;
        let DType::Array(rows, row) = &last.dtype else { return None };
        let DType::Array(items, item) = &**row else { return None };
        let DType::Plain(item) = &**item else { return None };
        let (cols, costs) = match (last.name.as_str(), Element::of(item)?) {
            ("cells", Element::BYTE) => (items.saturating_mul(8), None),
            ("costs", element) => (*items, Some(NumberGrids::new(element, options))),
            _ => return None,
        };
        let (rows, cols, set) = (*rows as usize, cols as usize, options.instruction_set);
        Some(Self { rows, cols, row_bytes: row.num_bytes()?, costs, set })
    }

    #[inline(always)]
    pub fn read(&self, record: &[u8], draft: &mut Draft) -> Result<(), Cause> {
        let (fields, cells) = record.split_first_chunk::<FIELD_BYTES>().expect("jobs hold whole records");
        let field = |index: usize| u32::from_le_bytes(fields.as_chunks().0[index]);
        let (rows, cols, maze) = (field(0) as usize, field(1) as usize, &mut draft.record.maze);
        if rows.wrapping_sub(1) >= self.rows || cols.wrapping_sub(1) >= self.cols {
            return Err(Cause::other(format_args!(
                "a size of {rows}x{cols} does not fit the record; write the file again"
            )));
        }
        for (ends, end) in
            [(&mut draft.sources, Point::new(field(2), field(3))), (&mut maze.targets, Point::new(field(4), field(5)))]
        {
            if end != NO_SOURCE {
                ends.push(end);
            }
        }
        if let Some(costs) = &self.costs {
            return costs.read(cells, (rows as u64, cols as u64), self.cols, draft);
        }
        let (words, last_cells) =
            (maze.grid.reshape(rows as u64, cols as u64)?, u64::MAX >> (cols.wrapping_neg() % 64));
        match self.row_bytes {
            2 => with_simd!(self.set, _simd => widen::<2>(cells, last_cells, words)),
            4 => with_simd!(self.set, _simd => widen::<4>(cells, last_cells, words)),
            8 => with_simd!(self.set, _simd => widen::<8>(cells, last_cells, words)),
            _ => {
                let stride = cols.div_ceil(64);
                for (row, words) in words.chunks_exact_mut(stride).enumerate() {
                    for (i, word) in words.iter_mut().enumerate() {
                        *word = word_at(&cells[row * self.row_bytes + 8 * i..]);
                    }
                    words[stride - 1] &= last_cells;
                }
            }
        }
        Ok(())
    }
}

#[inline(always)]
fn widen<const N: usize>(cells: &[u8], mask: u64, words: &mut [u64]) {
    let widen = |word: &mut u64, row: &[u8; N]| {
        let mut bytes = [0; 8];
        bytes[..N].copy_from_slice(row);
        *word = u64::from_le_bytes(bytes) & mask;
    };
    let rows = &cells.as_chunks::<N>().0[..words.len()];
    // Eight rows at a time make one vector.
    let ((blocks, rest), (row_blocks, row_rest)) = (words.as_chunks_mut::<8>(), rows.as_chunks::<8>());
    for (block, rows) in blocks.iter_mut().zip(row_blocks) {
        prefetch(rows.as_flattened(), PREFETCH_BYTES);
        block.iter_mut().zip(*rows).for_each(|(word, row)| widen(word, &row));
    }
    rest.iter_mut().zip(row_rest).for_each(|(word, row)| widen(word, row));
}

#[inline(always)]
fn word_at(bytes: &[u8]) -> u64 {
    let short = || bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
    bytes.first_chunk().map_or_else(short, |&word| u64::from_le_bytes(word))
}
