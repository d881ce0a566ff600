//! From a matrix of 0 and 1 in a numpy array to a packed grid.

use std::ops::BitAnd;

use bytemuck::{Pod, pod_read_unaligned};

use super::array::{Array, Kind};
use crate::grid::{Grid, Point};
use crate::read::pack_bytes;
use crate::simd::{InstructionSet, with_simd};

/// Packs matrices, and keeps the buffer that some need.
#[derive(Default)]
pub(super) struct Packer {
    set: InstructionSet,
    bytes: Vec<u8>,
}

impl Packer {
    /// Fills `grid` from a matrix whose size is within the limits, or gives the first cell that is neither 0 nor 1.
    #[inline]
    pub fn pack(&mut self, array: &Array, matrix: usize, grid: &mut Grid) -> Result<(), Point> {
        let ([_, rows, cols], set) = (array.shape, self.set);
        let bytes = match array.contiguous(matrix) {
            Some(bytes) if array.item_bytes == 1 => bytes,
            _ => self.narrow(array, matrix),
        };
        if pack_bytes(set, bytes, rows, cols, grid).expect("the size was checked") {
            return Ok(());
        }
        // Any byte but 0 is a true bool, and Pillow's are 255.
        if array.kind == Kind::Bool {
            self.narrow(array, matrix);
            self.bytes.iter_mut().for_each(|byte| *byte = (*byte).min(1));
            pack_bytes(set, &self.bytes, rows, cols, grid).expect("the size was checked");
            return Ok(());
        }
        let cell = bytes.iter().position(|&byte| byte > 1).expect("some byte is neither 0 nor 1");
        Err(Point::new((cell / cols) as u32, (cell % cols) as u32))
    }

    /// A byte for each item. Items are compared as bits, so types of one size share their code.
    fn narrow(&mut self, array: &Array, matrix: usize) -> &[u8] {
        const HALF_FLOAT_ONE: u16 = 0x3c00;
        self.bytes.resize(array.shape[1] * array.shape[2], 0);
        match (array.kind == Kind::Float, array.item_bytes) {
            (true, 2) => self.narrow_as(array, matrix, HALF_FLOAT_ONE, u16::MAX >> 1),
            (true, 4) => self.narrow_as(array, matrix, 1_f32.to_bits(), u32::MAX >> 1),
            (true, _) => self.narrow_as(array, matrix, 1_f64.to_bits(), u64::MAX >> 1),
            (false, 1) => self.narrow_as(array, matrix, 1, u8::MAX),
            (false, 2) => self.narrow_as(array, matrix, 1, u16::MAX),
            (false, 4) => self.narrow_as(array, matrix, 1, u32::MAX),
            (false, _) => self.narrow_as(array, matrix, 1, u64::MAX),
        }
        &self.bytes
    }

    /// Zero, which has none of the bits of `magnitude`, becomes 0; `one` becomes 1; anything else becomes 2.
    fn narrow_as<T: Pod + Eq + BitAnd<Output = T>>(&mut self, array: &Array, matrix: usize, one: T, magnitude: T) {
        let narrow = |item: T| u8::from(item & magnitude != T::zeroed()) << u8::from(item != one);
        if let Some(items) = array.contiguous(matrix) {
            let pairs = self.bytes.iter_mut().zip(items.chunks_exact(size_of::<T>()));
            return with_simd!(self.set, _simd => for (byte, item) in pairs {
                *byte = narrow(pod_read_unaligned(item));
            });
        }
        for (row, bytes) in self.bytes.chunks_exact_mut(array.shape[2]).enumerate() {
            bytes.iter_mut().enumerate().for_each(|(col, byte)| *byte = narrow(array.get([matrix, row, col])));
        }
    }
}
