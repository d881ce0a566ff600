use super::Grid;

impl Grid {
    /// Makes `other` this grid with its rows as columns.
    pub(crate) fn transpose_into(&self, other: &mut Self) {
        let (stride, other_stride) = (self.stride(), self.rows().div_ceil(u64::BITS) as usize);
        let turned = other.reshape(self.cols().into(), self.rows().into()).expect("the limits are symmetric");
        for (band, rows) in self.words().chunks(64 * stride.max(1)).enumerate() {
            for (word, columns) in turned.chunks_mut(64 * other_stride).enumerate() {
                let mut block = [0; 64];
                block.iter_mut().zip(rows.chunks_exact(stride)).for_each(|(place, row)| *place = row[word]);
                transpose(&mut block);
                columns.chunks_exact_mut(other_stride).zip(block).for_each(|(column, bits)| column[band] = bits);
            }
        }
    }
}

/// Swaps the top right and bottom left quarters, then does the same within each quarter, down to single bits.
///
/// ```text
///   A B      A C
///   C D  ->  B D
/// ```
fn transpose(block: &mut [u64; 64]) {
    let mut left = u64::from(u32::MAX);
    for half in [32, 16, 8, 4, 2, 1] {
        for square in block.chunks_exact_mut(2 * half) {
            let (top, bottom) = square.split_at_mut(half);
            for (top, bottom) in top.iter_mut().zip(bottom) {
                let differ = (*top >> half ^ *bottom) & left;
                (*top, *bottom) = (*top ^ differ << half, *bottom ^ differ);
            }
        }
        left ^= left << (half / 2);
    }
}
