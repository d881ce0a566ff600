//! The kinds of line in a file of drawings.

use crate::read::text::lines;
use crate::read::text::title::reads_as_title;

/// Whether a line is posts, and walls between some of them.
pub(super) fn is_posts(line: &[u8]) -> bool {
    let line = line.trim_ascii();
    matches!(line, [post @ (b'+' | b'o'), .., last] if post == last && line.iter().all(|byte| [*post, b'-', b' '].contains(byte)))
}

pub(super) fn is_blank(line: &[u8]) -> bool {
    line.trim_ascii().is_empty()
}

pub(super) fn is_title(line: &[u8]) -> bool {
    !line.contains(&b'|') && (reads_as_title(line) || lines::whole_numbers(line).is_some()) && !is_blank(line)
}
