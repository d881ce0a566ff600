use super::Grid;

impl Grid {
    /// Makes `out` this grid with its rows as columns.
    pub(crate) fn transpose_into(&self, out: &mut Self) {
        let (rows, cols, stride) = (self.rows() as usize, self.cols() as usize, self.stride());
        let (words, out_stride) = (self.words(), rows.div_ceil(64));
        let out = out.reshape(cols as u64, rows as u64).expect("the limits are symmetric");
        for top in (0..rows).step_by(64) {
            for left in (0..cols).step_by(64) {
                let (mut block, height, width) = ([0; 64], (rows - top).min(64), (cols - left).min(64));
                (0..height).for_each(|row| block[row] = words[(top + row) * stride + left / 64]);
                if height.max(width) <= 32 {
                    transpose_block::<32>(block.first_chunk_mut().expect("half of the block"));
                } else {
                    transpose_block(&mut block);
                }
                (0..width).for_each(|col| out[(left + col) * out_stride + top / 64] = block[col]);
            }
        }
    }
}

/// Swaps the off-diagonal quarters of every square, from the whole block down to squares of 2×2.
///
/// ```text
///   a B      a C
///   C d  ->  B d
/// ```
#[inline(always)]
fn transpose_block<const SIDE: usize>(block: &mut [u64; SIDE]) {
    for half in [32, 16, 8, 4, 2, 1] {
        let left_halves = u64::MAX / ((1 << half) + 1);
        for square in block.chunks_exact_mut(2 * half) {
            let (upper, lower) = square.split_at_mut(half);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let difference = (*upper >> half ^ *lower) & left_halves;
                *upper ^= difference << half;
                *lower ^= difference;
            }
        }
    }
}
