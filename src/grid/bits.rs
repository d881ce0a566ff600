//! Masks for the words of a packed row.

/// The odd columns of any word.
pub(crate) const ODD_COLUMNS: u64 = 0xaaaa_aaaa_aaaa_aaaa;

/// The bits of a row's word at `index` that stand for the columns before `end`.
#[inline(always)]
pub(crate) fn columns_before(end: usize, index: usize) -> u64 {
    !u64::MAX.unbounded_shl(end.saturating_sub(64 * index) as u32)
}
