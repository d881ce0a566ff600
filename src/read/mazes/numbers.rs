//! Grids that are matrices of binary numbers.

use crate::error::Cause;
use crate::grid::Point;
use crate::read::legend::{Cell, Values};
use crate::read::options::ReadOptions;
use crate::read::pack::{CostBuilder, Draft, Matrix};
use crate::read::table::{Class, Element};
use crate::simd::{InstructionSet, with_simd};

#[derive(Clone)]
pub(in crate::read) struct NumberGrids {
    pub element: Element,
    /// What the values mean in a grid without costs.
    values: Values,
    costs: Option<Values>,
    /// The first values that mean wall and floor, if vectors can look for them.
    wall_and_floor: Option<[u8; 2]>,
    set: InstructionSet,
}

impl NumberGrids {
    pub fn new(element: Element, options: &ReadOptions) -> Self {
        let values_under = |options: &ReadOptions| Values::new(options).rounded(|value| element.nearest(value));
        let values = values_under(&ReadOptions { costs: None, ..options.clone() });
        let wall_and_floor = [Cell::Wall, Cell::Floor].map(|cell| values.first_byte(cell, element.largest_byte()));
        Self {
            element,
            wall_and_floor: wall_and_floor[0].zip(wall_and_floor[1]).map(Into::into),
            values,
            costs: (options.costs.is_some() && element.class != Class::Bool).then(|| values_under(options)),
            set: options.instruction_set,
        }
    }

    /// Reads `size` cells from the top left of a matrix that is `pitch` cells wide.
    #[inline]
    pub fn read(&self, bytes: &[u8], size: (u64, u64), pitch: usize, draft: &mut Draft) -> Result<(), Cause> {
        if draft.record.maze.grid.reshape(size.0, size.1)?.is_empty() {
            return Err(Cause::NoCells);
        }
        match &self.costs {
            Some(values) => self.read_costs(values, bytes, pitch, draft),
            None => self.read_walls(bytes, pitch, draft),
        }
    }

    #[inline]
    fn read_walls(&self, bytes: &[u8], pitch: usize, draft: &mut Draft) -> Result<(), Cause> {
        let grid = &mut draft.record.maze.grid;
        let is_packed = self.wall_and_floor.is_some_and(|[wall, floor]| {
            if self.element.bytes == 1 {
                return Matrix { bytes, pitch, wall, floor }.pack(self.set, grid);
            }
            self.narrow(&bytes[..grid.rows() as usize * pitch * self.element.bytes], [wall, floor], &mut draft.scratch);
            Matrix { bytes: &draft.scratch, pitch, wall: 0, floor: 1 }.pack(self.set, grid)
        });
        if is_packed { Ok(()) } else { self.read_each(bytes, pitch, draft) }
    }

    #[inline(never)]
    fn read_costs(&self, values: &Values, bytes: &[u8], pitch: usize, draft: &mut Draft) -> Result<(), Cause> {
        // A packed record has given its ends already.
        let ends = (draft.sources.len(), draft.record.maze.targets.len());
        if values.is_turned && self.read_walls(bytes, pitch, draft).is_ok() {
            return Ok(());
        }
        let (maze, costs, width) = (&mut draft.record.maze, &mut draft.costs, self.element.bytes);
        let (rows, cols) = (maze.grid.rows() as usize, maze.grid.cols() as usize);
        // Rows with nothing between them are copied as one.
        let (runs, length) = if pitch == cols { (1, rows * cols) } else { (rows, cols) };
        if !values.has_named() && (0..runs).all(|run| self.copy(&bytes[run * pitch * width..][..length * width], costs))
        {
            return Ok(());
        }
        costs.clear();
        draft.sources.truncate(ends.0);
        maze.targets.truncate(ends.1);
        for point @ Point { row, col } in maze.grid.points() {
            let item = &bytes[(row as usize * pitch + col as usize) * width..][..width];
            let value = self.element.value(item);
            costs.push_value(values, point, value, self.element.exact(item))?;
            if let Some(cell) = values.find_named(value) {
                cell.note(point, &mut draft.sources, &mut maze.targets);
            }
        }
        if width < size_of::<f64>() {
            costs.narrow_floats();
        }
        Ok(())
    }

    /// Adds `items` to the costs as they are, if their type is a common one and no integer is negative.
    #[inline]
    fn copy(&self, items: &[u8], costs: &mut CostBuilder) -> bool {
        #[inline(always)]
        fn extend<const N: usize, T>(costs: &mut Vec<T>, items: &[u8], decode: impl Fn([u8; N]) -> T) {
            costs.extend(items.as_chunks().0.iter().map(|&item| decode(item)));
        }
        let (Element { class, bytes, is_big_endian }, start) = (self.element, costs.words.len());
        match (class, bytes) {
            _ if is_big_endian => return false,
            (Class::Unsigned, 1) => costs.bytes.extend_from_slice(items),
            (Class::Float, 4) => extend(&mut costs.singles, items, f32::from_le_bytes),
            (Class::Float, 8) => extend(&mut costs.doubles, items, f64::from_le_bytes),
            (Class::Unsigned, 2) => extend(&mut costs.words, items, |item| u16::from_le_bytes(item).into()),
            (Class::Signed | Class::Unsigned, 4) => {
                extend(&mut costs.words, items, |item| i32::from_le_bytes(item) as u64)
            }
            (Class::Signed | Class::Unsigned, 8) => extend(&mut costs.words, items, u64::from_le_bytes),
            _ => return false,
        }
        costs.words[start..].iter().fold(0, |bits, cost| bits | cost) as i64 >= 0
    }

    /// Makes a byte of each number: 0 for the wall, 1 for the floor, and more for anything else.
    fn narrow(&self, items: &[u8], wall_and_floor: [u8; 2], bytes: &mut Vec<u8>) {
        #[inline(always)]
        fn narrow<const N: usize>(items: &[u8], wall_and_floor: [[u8; 8]; 2], bytes: &mut [u8]) {
            let [wall, floor] = wall_and_floor.map(|word| *word.first_chunk::<N>().expect("a number fits in a word"));
            for (byte, item) in bytes.iter_mut().zip(items.as_chunks::<N>().0) {
                *byte = u8::from(*item != wall) + u8::from(*item != wall && *item != floor);
            }
        }
        let wall_and_floor = wall_and_floor.map(|value| self.element.encode(value));
        bytes.resize(items.len() / self.element.bytes, 0);
        with_simd!(self.set, _simd => match self.element.bytes {
            2 => narrow::<2>(items, wall_and_floor, bytes),
            4 => narrow::<4>(items, wall_and_floor, bytes),
            _ => narrow::<8>(items, wall_and_floor, bytes),
        });
    }

    #[cold]
    fn read_each(&self, bytes: &[u8], pitch: usize, draft: &mut Draft) -> Result<(), Cause> {
        let (maze, width) = (&mut draft.record.maze, self.element.bytes);
        maze.grid.words_mut().fill(0);
        for point @ Point { row, col } in maze.grid.points() {
            let item = &bytes[(row as usize * pitch + col as usize) * width..][..width];
            let is_open = self.values.get(self.element.value(item))?.note(point, &mut draft.sources, &mut maze.targets);
            maze.grid.set_open(point, is_open);
        }
        Ok(())
    }
}
