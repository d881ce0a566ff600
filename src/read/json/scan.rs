//! Finding where JSON values end, by their brackets and quotes alone.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use crate::read::bytes::load;
use crate::simd::{InstructionSet, with_simd};

/// Brackets may be this deep, as in serde_json.
pub(super) const MAX_DEPTH: usize = 128;

/// The end of the first outermost array or object of `bytes` that ends after `from`, and the greatest depth so far.
pub(super) fn container_end(set: InstructionSet, bytes: &[u8], from: usize) -> (Option<usize>, usize) {
    with_simd!(set, simd => container_end_with(simd, bytes, from))
}

#[inline(always)]
fn container_end_with<S: Simd>(simd: S, bytes: &[u8], from: usize) -> (Option<usize>, usize) {
    let (mut depth, mut deepest, mut in_string, mut escaped) = (0_usize, 0, false, usize::MAX);
    for start in (0..bytes.len()).step_by(64) {
        let block: u8x64<S> = load(simd, bytes, start);
        // Square and curly brackets differ in one bit.
        let folded = block | 0x20;
        let mut marks =
            (folded.simd_eq(b'{') | folded.simd_eq(b'}') | block.simd_eq(b'"') | block.simd_eq(b'\\')).to_bitmask();
        while marks != 0 {
            let at = start + marks.trailing_zeros() as usize;
            marks &= marks - 1;
            match bytes[at] {
                _ if at == escaped => {}
                b'"' => in_string = !in_string,
                b'\\' if in_string => escaped = at + 1,
                _ if in_string => {}
                b'[' | b'{' => (depth, deepest) = (depth + 1, deepest.max(depth + 1)),
                b']' | b'}' if depth <= 1 && at >= from => return (Some(at + 1), deepest),
                b']' | b'}' => depth = depth.saturating_sub(1),
                _ => {}
            }
        }
    }
    (None, deepest)
}
