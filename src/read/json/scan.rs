//! Finding where a JSON value ends, by its brackets and quotes alone.
//!
//! A lost bracket or quote would make one value of many, so whatever shows such a loss is a fault here. Anything else
//! that is wrong inside a value is left to its reader.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use crate::error::Cause;
use crate::read::fault::Fault;
use crate::read::pack::load;
use crate::simd::{InstructionSet, with_simd};

/// The end of the value that starts at `start`, or nothing if `bytes` ends first.
pub(super) fn value_end(set: InstructionSet, bytes: &[u8], start: usize) -> Result<Option<usize>, Fault> {
    let is_in_word = |byte: &&u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
    match bytes.get(start) {
        None => Ok(None),
        Some(b'[' | b'{' | b'"') => with_simd!(set, simd => closing(simd, bytes, start)),
        Some(b'\'') => Err(broken("expected a value; strings in JSON take double quotes", start)),
        Some(_) => match bytes[start..].iter().take_while(is_in_word).count() {
            0 => Err(broken("expected a value", start)),
            length => Ok(Some(start + length)),
        },
    }
}

#[cold]
pub(super) fn broken(cause: &str, at: usize) -> Fault {
    Cause::Json(cause.into()).at(at)
}

const TOO_DEEP: &str = "the JSON is nested too deep; the limit is 128 levels";
const WRONG_BRACKET: &str = "this bracket does not match the one that is open; add or remove a bracket before it";
const KEYLESS_OBJECT: &str = "an object starts where a key should; close the one before it with `}`";
const OPEN_STRING: &str = "a string is still open at the end of this line; close it with `\"`";
const STRAY_QUOTE: &str = "text follows the quote that ends a string; add, remove or escape a quote";

/// The end of the bracket or quote that closes the one at `start`.
#[inline(always)]
fn closing<S: Simd>(simd: S, bytes: &[u8], start: usize) -> Result<Option<usize>, Fault> {
    // A bit for each open bracket, the innermost lowest, that is set if it is curly.
    let (mut curly, mut depth) = (0_u128, 0);
    let (mut in_string, mut escaped) = (false, usize::MAX);
    for first in (start..bytes.len()).step_by(64) {
        let block: u8x64<S> = load(simd, bytes, first);
        // Square and curly brackets differ in one bit.
        let folded = block | 0x20;
        let mut marks =
            (folded.simd_eq(b'{') | folded.simd_eq(b'}') | block.simd_eq(b'"') | block.simd_eq(b'\\')).to_bitmask();
        // Line ends are marks only inside a string, so that indented JSON does not stop at each.
        let line_ends = block.simd_eq(b'\n').to_bitmask();
        marks |= if in_string { line_ends } else { 0 };
        while marks != 0 {
            let bit = marks.trailing_zeros();
            let at = first + bit as usize;
            marks &= marks - 1;
            match (in_string, bytes[at]) {
                (false, b'[' | b'{') if depth == u128::BITS => return Err(broken(TOO_DEEP, at)),
                (false, b'{') if curly & 1 == 1 && !bytes[..at].trim_ascii_end().ends_with(b":") => {
                    return Err(broken(KEYLESS_OBJECT, at));
                }
                (false, open @ (b'[' | b'{')) => (curly, depth) = (curly << 1 | u128::from(open == b'{'), depth + 1),
                (false, close @ (b']' | b'}')) if (close == b'}') != (curly & 1 == 1) => {
                    return Err(broken(WRONG_BRACKET, at));
                }
                (false, b']' | b'}') => (curly, depth) = (curly >> 1, depth - 1),
                (false, b'"') => (in_string, marks) = (true, marks | line_ends & !0 << bit),
                (true, b'\n') => return Err(broken(OPEN_STRING, at)),
                (true, _) if at == escaped => {}
                (true, b'\\') => escaped = at + 1,
                (true, b'"') if !bytes.get(at + 1).is_none_or(may_follow_string) => {
                    return Err(broken(STRAY_QUOTE, at));
                }
                (true, b'"') => (in_string, marks) = (false, marks & !line_ends),
                _ => {}
            }
            if depth == 0 && !in_string {
                return Ok(Some(at + 1));
            }
        }
    }
    Ok(None)
}

#[inline(always)]
fn may_follow_string(byte: &u8) -> bool {
    matches!(byte, b',' | b':' | b']' | b'}') || byte.is_ascii_whitespace()
}
