//! Grids that are matrices of binary numbers.

use crate::error::Cause;
use crate::grid::Point;
use crate::read::legend::{Cell, Values};
use crate::read::options::ReadOptions;
use crate::read::pack::{Draft, Matrix};
use crate::read::table::Element;
use crate::simd::{InstructionSet, with_simd};

#[derive(Clone)]
pub(in crate::read) struct Cells {
    pub element: Element,
    values: Values,
    /// The first values that mean wall and floor, if vectors can look for them.
    wall_and_floor: Option<[u8; 2]>,
    set: InstructionSet,
}

impl Cells {
    pub fn new(element: Element, options: &ReadOptions) -> Self {
        let values = Values::new(options);
        let wall_and_floor = [Cell::Wall, Cell::Floor].map(|cell| values.first_byte(cell, element.largest_byte()));
        Self {
            element,
            wall_and_floor: wall_and_floor[0].zip(wall_and_floor[1]).map(Into::into),
            values,
            set: options.instruction_set,
        }
    }

    /// Reads `size` cells from the top left of a matrix that is `pitch` cells wide.
    #[inline]
    pub fn read(&self, bytes: &[u8], size: (u64, u64), pitch: usize, draft: &mut Draft) -> Result<(), Cause> {
        let grid = &mut draft.record.maze.grid;
        if grid.reshape(size.0, size.1)?.is_empty() {
            return Err(Cause::NoCells);
        }
        let is_packed = self.wall_and_floor.is_some_and(|[wall, floor]| {
            if self.element.bytes == 1 {
                return Matrix { bytes, pitch, wall, floor }.pack(self.set, grid);
            }
            self.narrow(&bytes[..size.0 as usize * pitch * self.element.bytes], [wall, floor], &mut draft.scratch);
            Matrix { bytes: &draft.scratch, pitch, wall: 0, floor: 1 }.pack(self.set, grid)
        });
        if is_packed { Ok(()) } else { self.read_each(bytes, pitch, draft) }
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
