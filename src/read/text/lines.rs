//! What can be told of a line without a legend.

use std::borrow::Cow;

use memchr::memchr;

/// The numbers in a size, and in a closing `0 0`.
pub(super) const SIZE_NUMBERS: usize = 2;

/// What may divide cells, besides spaces. The first that a file uses counts, since the later ones may be in its cells.
pub(super) const DELIMITERS: [u8; 3] = *b";\t,";

/// The line at `at`, with its ending.
#[inline]
pub(in crate::read) fn line_at(bytes: &[u8], at: usize) -> &[u8] {
    let rest = &bytes[at..];
    memchr(b'\n', rest).map_or(rest, |end| &rest[..=end])
}

/// Each line, with its ending.
pub(super) fn each(mut bytes: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    std::iter::from_fn(move || bytes.split_off(..line_at(bytes, 0).len()).filter(|line| !line.is_empty()))
}

/// Where the first line from `at` on starts that is not to be passed, or else the end.
#[inline]
pub(super) fn past(bytes: &[u8], at: usize, is_passed: impl Fn(&[u8]) -> bool) -> usize {
    at + each(&bytes[at..]).take_while(|line| is_passed(line)).map(<[u8]>::len).sum::<usize>()
}

pub(super) fn without_ending(line: &[u8]) -> &[u8] {
    trim_end(line, |byte| matches!(byte, b'\n' | b'\r'))
}

pub(super) fn is_separator(byte: u8) -> bool {
    byte.is_ascii_whitespace() || DELIMITERS.contains(&byte)
}

/// `text` with one of [`DELIMITERS`] in place of a `rare` one, so that its words can be found.
pub(super) fn with_common_delimiter(text: &[u8], rare: Option<u8>) -> Cow<'_, [u8]> {
    rare.map_or(text.into(), |rare| text.iter().map(|&byte| if byte == rare { DELIMITERS[0] } else { byte }).collect())
}

pub(super) fn trim_end(line: &[u8], is_trimmed: impl Fn(u8) -> bool) -> &[u8] {
    &line[..line.iter().rposition(|&byte| !is_trimmed(byte)).map_or(0, |last| last + 1)]
}

pub(super) fn trim(line: &[u8], is_trimmed: impl Fn(u8) -> bool) -> &[u8] {
    trim_end(&line[line.iter().take_while(|&&byte| is_trimmed(byte)).count()..], is_trimmed)
}

pub(super) fn indent(line: &[u8]) -> usize {
    line.len() - line.trim_ascii_start().len()
}

/// A field without the spaces and quotes around it.
pub(super) fn unquoted(field: &[u8]) -> &[u8] {
    match field.trim_ascii() {
        [b'"', inside @ .., b'"'] => inside,
        bare => bare,
    }
}

/// What lies between separators of any kind.
pub(super) fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(|&byte| is_separator(byte)).filter(|word| !word.is_empty()).map(unquoted)
}

/// The cells of a numeric row: its words, or the characters of its only word.
pub(super) fn numeric_width(line: &[u8]) -> usize {
    match words(line).count() {
        1 => line.trim_ascii().len(),
        count => count,
    }
}

/// The numbers of a line that holds whole numbers alone.
pub(super) fn whole_numbers(line: &[u8]) -> Option<impl Iterator<Item = u64>> {
    let is_whole = words(line).all(|word| !word.is_empty() && word.iter().all(u8::is_ascii_digit));
    let add = |number: u64, digit: &u8| number.saturating_mul(10).saturating_add((digit - b'0').into());
    is_whole.then(|| words(line).map(move |digits| digits.iter().fold(0, add)))
}

/// The most common header, two short numbers and a space, and the length of its line.
#[inline(always)]
pub(super) fn plain_size(text: &[u8]) -> Option<((u64, u64), usize)> {
    let number = |text: &[u8]| match *text {
        [tens @ b'1'..=b'9', ones @ b'0'..=b'9', ..] => Some((u64::from(10 * (tens - b'0') + ones - b'0'), 2)),
        [ones @ b'2'..=b'9', ..] => Some((u64::from(ones - b'0'), 1)),
        _ => None,
    };
    let (first, length) = number(text)?;
    let rest = text[length..].strip_prefix(b" ")?;
    let (second, length) = number(rest)?;
    Some(((first, second), text.len() - rest.len() + length + ending_len(&rest[length..])?))
}

#[inline(always)]
pub(super) fn ending_len(text: &[u8]) -> Option<usize> {
    match text {
        [b'\n', ..] => Some(1),
        [b'\r', b'\n', ..] => Some(2),
        _ => None,
    }
}

/// Whether a line is whole numbers, of which some are too large to be cells of a matrix.
pub(super) fn has_size(line: &[u8]) -> bool {
    whole_numbers(line).is_some_and(|mut numbers| numbers.any(|number| number > 1))
}
