//! What can be told of a line without a legend.

use memchr::memchr;

use crate::read::legend::{MARKS, WALLS, symbols};
use crate::read::values::parse_number;

/// What may divide cells, besides spaces. The first that a file uses counts, since the later ones may be in its cells.
pub(super) const DELIMITERS: [u8; 3] = *b";\t,";

/// The line at `at`, with its ending.
#[inline]
pub(in crate::read) fn line_at(bytes: &[u8], at: usize) -> &[u8] {
    let rest = &bytes[at..];
    memchr(b'\n', rest).map_or(rest, |end| &rest[..=end])
}

/// Each line, with its ending.
pub(super) fn each(mut bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || bytes.split_off(..line_at(bytes, 0).len()).filter(|line| !line.is_empty()))
}

pub(super) fn without_ending(line: &[u8]) -> &[u8] {
    trim_end(line, |byte| matches!(byte, b'\n' | b'\r'))
}

pub(super) fn is_separator(byte: u8) -> bool {
    byte.is_ascii_whitespace() || DELIMITERS.contains(&byte)
}

pub(super) fn trim_end(line: &[u8], is_trimmed: impl Fn(u8) -> bool) -> &[u8] {
    &line[..line.iter().rposition(|&byte| !is_trimmed(byte)).map_or(0, |last| last + 1)]
}

pub(super) fn trim(line: &[u8], is_trimmed: impl Fn(u8) -> bool) -> &[u8] {
    trim_end(&line[line.iter().take_while(|&&byte| is_trimmed(byte)).count()..], is_trimmed)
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

/// The numbers of a line that holds whole numbers alone.
pub(super) fn whole_numbers(line: &[u8]) -> Option<impl Iterator<Item = u64>> {
    let is_whole = words(line).all(|word| !word.is_empty() && word.iter().all(u8::is_ascii_digit));
    let add = |number: u64, digit: &u8| number.saturating_mul(10).saturating_add((digit - b'0').into());
    is_whole.then(|| words(line).map(move |digits| digits.iter().fold(0, add)))
}

/// The usual header, two short numbers and a space, and the length of its line.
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

/// Whether a line is `0,1,2` and so on, as pandas heads the columns of a matrix.
pub(super) fn is_column_numbers(line: &[u8]) -> bool {
    let least = if line.first().is_some_and(|&byte| is_separator(byte)) { 2 } else { 3 };
    whole_numbers(line).is_some_and(|numbers| numbers.zip(0..).all(|(number, place)| number == place))
        && words(line).count() >= least
}

pub(super) fn is_drawn_cell(byte: u8) -> bool {
    matches!(byte, b'.' | b'*' | 0xe2) || WALLS.contains(&byte.into())
}

/// Whether a line reads as words, and not as a row with something wrong in it. Rows use a few characters over and
/// over, and most of those are walls and floors; titles do neither.
pub(super) fn reads_as_title(line: &[u8]) -> bool {
    let line = trim(line, is_separator);
    if let [b'#', number @ ..] = line
        && matches!(number.trim_ascii(), [b'1'..=b'9', rest @ ..] if rest.iter().all(u8::is_ascii_digit))
    {
        return true;
    }
    // Excel's note of the delimiter, which has lost it by now.
    if line == b"sep=" {
        return true;
    }
    let is_text = |byte: &u8| byte.is_ascii_alphanumeric() || !byte.is_ascii() && !"█".as_bytes().contains(byte);
    let opens_with_word =
        matches!(line, [first, second, ..] if is_text(first) && !first.is_ascii_digit() && is_text(second));
    let is_cell = |byte: &u8| is_drawn_cell(*byte) || !opens_with_word && matches!(byte, b'0' | b'1');
    let text = || line.iter().filter(|byte| is_text(byte) && !is_cell(byte));
    let length = text().count();
    let cell_words =
        || words(line).filter(|word| matches!(word, [b'0' | b'1'] | [b'0' | b'1', b'.', ..] | [b'.' | b'#'])).count();
    if length < 2
        || cell_words() > words(line).count().max(4) / 2
        || words(line).all(|word| symbols(word).count() == 1 || parse_number(word).is_some())
    {
        return false;
    }
    let mut seen = [false; 256];
    text().for_each(|byte| seen[usize::from(byte.to_ascii_uppercase())] = true);
    let distinct = || (0..=u8::MAX).filter(|&byte| seen[usize::from(byte)]).map(char::from);
    let is_mark = |symbol: char| MARKS.iter().any(|(source, targets)| *source == symbol || targets.contains(symbol));
    let has_word = line.windows(3).any(|three| three.iter().all(u8::is_ascii_lowercase)) && distinct().count() >= 3;
    let is_varied =
        3 * distinct().count() > length.min(18) && distinct().filter(|&symbol| !is_mark(symbol)).count() >= 2;
    let cells = line.iter().filter(|byte| is_cell(byte)).count();
    let is_spoken = has_word && line.contains(&b' ') && distinct().count() >= 4;
    is_spoken || cells < length && (is_varied || has_word && (4..12).contains(&length))
}
