//! Where a row of delimited text ends.

use memchr::{memchr, memchr2, memchr3};

/// How far a quoted field may run on past a line break. The limit keeps a stray quote from swallowing the file.
const MAX_QUOTED_BYTES: usize = 1024;

/// The row that `text` starts with, with its line ending.
pub(super) fn first_row(text: &[u8], delimiter: u8) -> &[u8] {
    let mut end = 0;
    loop {
        let starts_field = |at: usize| at == 0 || text[at - 1] == delimiter;
        match memchr3(b'\n', b'\r', b'"', &text[end..]).map(|offset| end + offset) {
            None => return text,
            Some(at) if text[at] != b'"' => return &text[..=at],
            Some(at) => {
                end = at + starts_field(at).then(|| quoted_length(&text[at..], delimiter)).flatten().unwrap_or(1)
            }
        }
    }
}

/// The length of the quoted field that `text` starts with, if it is closed properly and soon.
fn quoted_length(text: &[u8], delimiter: u8) -> Option<usize> {
    let (near, mut at) = (&text[..text.len().min(MAX_QUOTED_BYTES)], 1);
    loop {
        at += memchr(b'"', near.get(at..)?)? + 1;
        match text.get(at) {
            Some(b'"') => at += 1,
            Some(&next) if ![delimiter, b'\n', b'\r'].contains(&next) => return None,
            _ => return Some(at),
        }
    }
}

/// Each row of `text`, with its offset.
pub(super) fn rows(text: &[u8], delimiter: u8) -> impl Iterator<Item = (usize, &[u8])> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let row = first_row(&text[at..], delimiter);
        at += row.len();
        (!row.is_empty()).then_some((at - row.len(), row))
    })
}

/// The end of the first row that ends after `from`, if `text`, which starts with a row, shows it.
pub(super) fn cut(text: &[u8], from: usize, delimiter: u8) -> Option<usize> {
    let end = from + memchr2(b'\n', b'\r', &text[from..])? + 1;
    let end = match memchr(b'"', &text[end.saturating_sub(MAX_QUOTED_BYTES)..end]) {
        None => end,
        Some(_) => rows(text, delimiter)
            .map(|(at, row)| at + row.len())
            .find(|&end| end > from)
            .filter(|end| end + MAX_QUOTED_BYTES < text.len())?,
    };
    Some(end + usize::from(text.get(end - 1..=end)? == b"\r\n"))
}
