//! Telling a title from a row with something wrong in it.
//!
//! Rows use a few characters over and over, and most of those are walls and floors. Titles do neither.

use std::ops::Range;

use super::lines::{self, is_separator, words};
use crate::read::legend::{BLOCK, BYTE_ORDER_MARK, WALLS, is_default_cell, is_mark, symbols};
use crate::read::values::parse_number;

/// The shortest run of small letters that makes a word, and the fewest different letters in a line with one.
const WORD_LETTERS: usize = 3;
/// The fewest different letters in a phrase.
const PHRASE_LETTERS: usize = 4;
/// The lengths at which one word is a title even if its letters repeat.
const WORD_LENGTHS: Range<usize> = 4..12;
/// Text is varied if its letters come fewer than this many times each.
const REPEATS: usize = 3;
/// Text of any length is varied if it has this many different letters.
const VARIED_LETTERS: usize = 7;
/// A title such as `Maze 1 . 0` may have this many words that are cells, however short it is.
const CELL_WORDS: usize = 2;

/// Whether a line reads as words.
pub(super) fn reads_as_title(line: &[u8]) -> bool {
    let line = lines::trim(line, is_separator);
    // Excel's note of the delimiter has lost the delimiter by now.
    line == b"sep=" || is_numbered(line) || is_echo(line) || is_prose(line) && !is_row_after_all(line)
}

/// As above, where every digit is as likely a cell as 1 is if the file `has_costs`.
pub(super) fn reads_as_title_among(line: &[u8], has_costs: bool) -> bool {
    let as_ones = || Vec::from_iter(line.iter().map(|&byte| if byte.is_ascii_digit() { b'1' } else { byte }));
    if has_costs { reads_as_title(&as_ones()) } else { reads_as_title(line) }
}

fn is_row_after_all(line: &[u8]) -> bool {
    let is_walled_word =
        matches!(*line, [first, .., last] if is_drawn_cell(first) && is_drawn_cell(last) && !line.contains(&b' '));
    is_walled_word
        || is_split_row(line)
        || is_marked_digits(line)
        || is_emoji(line)
        || line.starts_with(BYTE_ORDER_MARK)
}

/// Whether a line has emoji or shapes, and nothing else but cells. Their bytes are as varied as those of words.
fn is_emoji(line: &[u8]) -> bool {
    let is_picture = |symbol: char| matches!(symbol, '\u{25a0}'..='\u{2bff}' | '\u{1f000}'..='\u{1faff}');
    let is_filler = |symbol: char| is_default_cell(symbol) || ",;\t\u{fe0f}\u{200d}".contains(symbol);
    !line.is_ascii()
        && str::from_utf8(line).is_ok_and(|line| {
            line.contains(is_picture) && line.chars().all(|symbol| is_picture(symbol) || is_filler(symbol))
        })
}

/// Whether a line is MATLAB's prompt, or the `A =` that it prints above a matrix.
fn is_echo(line: &[u8]) -> bool {
    matches!(line, [b'A'..=b'Z' | b'a'..=b'z', b' ', b'='] | [b'>', b'>'] | [b'>', b'>', b' ', b'A'..=b'Z' | b'a'..=b'z', ..])
}

/// Whether a line is like `#3`, or is a comment that opens with a size, like `# 3 3` or `# (10, 10)`.
fn is_numbered(line: &[u8]) -> bool {
    let Some(rest) = line.strip_prefix(b"#") else { return false };
    let is_number = matches!(rest.trim_ascii(), [b'1'..=b'9', digits @ ..] if digits.iter().all(u8::is_ascii_digit));
    let opens_with_size = matches!(
        rest.strip_prefix(b" (").or(rest.strip_prefix(b" ")),
        Some([b'2'..=b'9', ..] | [b'1', b'0'..=b'9', ..])
    );
    is_number || opens_with_size && !rest.iter().copied().any(is_drawn_cell)
}

/// Whether a line is single characters and numbers, or is mostly cells that stand apart.
fn is_split_row(line: &[u8]) -> bool {
    let cells = words(line).filter(|word| matches!(word, [b'0' | b'1' | b'.' | b'#'] | [b'0' | b'1', b'.', ..]));
    cells.count() > CELL_WORDS.max(words(line).count() / 2)
        || words(line).all(|word| symbols(word).count() == 1 || parse_number(word).is_some())
}

/// Whether a line is digits with a source and a target at most, like `S1011`.
fn is_marked_digits(line: &[u8]) -> bool {
    let mut others = line.iter().filter(|byte| !byte.is_ascii_digit());
    others.by_ref().take(2).all(|&byte| is_mark(byte.into())) && others.next().is_none()
}

fn is_prose(line: &[u8]) -> bool {
    // Most lines are rows with no letter, which a vector can tell.
    if line.iter().fold(0, |greatest, &byte| byte.max(greatest)) <= b'1' {
        return false;
    }
    let tally = Tally::of(line);
    let has_word =
        tally.distinct >= WORD_LETTERS && line.windows(WORD_LETTERS).any(|run| run.iter().all(u8::is_ascii_lowercase));
    let is_phrase = has_word && line.contains(&b' ') && tally.distinct >= PHRASE_LETTERS;
    let is_word = has_word && WORD_LENGTHS.contains(&tally.letters);
    is_phrase || tally.cells < tally.letters && (is_word || tally.is_varied())
}

/// What a line is made of. Digits that cannot be cells count as letters, and so does each byte of other alphabets.
#[derive(Default)]
struct Tally {
    /// Walls and floors.
    cells: usize,
    letters: usize,
    /// The different letters, in either case.
    distinct: usize,
    /// Those of them that are not marks.
    distinct_unmarked: usize,
}

impl Tally {
    fn of(line: &[u8]) -> Self {
        // After a word, as in `Maze 10`, 0 and 1 are text.
        let opens_with_word =
            matches!(*line, [first, second, ..] if is_text(first) && !first.is_ascii_digit() && is_text(second));
        let (mut tally, mut seen) = (Self::default(), [false; 256]);
        for &byte in line {
            if is_drawn_cell(byte) || !opens_with_word && matches!(byte, b'0' | b'1') {
                tally.cells += 1;
            } else if is_text(byte) {
                let is_new = !std::mem::replace(&mut seen[usize::from(byte.to_ascii_uppercase())], true);
                tally.letters += 1;
                tally.distinct += usize::from(is_new);
                tally.distinct_unmarked += usize::from(is_new && !is_mark(byte.into()));
            }
        }
        tally
    }

    /// One strange letter among marks is a stray in a row.
    fn is_varied(&self) -> bool {
        self.distinct_unmarked > 1 && (self.letters < REPEATS * self.distinct || self.distinct >= VARIED_LETTERS)
    }
}

fn is_text(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || !byte.is_ascii() && !BLOCK.contains(&byte)
}

/// A block or a box-drawing character is known by its first byte.
pub(super) fn is_drawn_cell(byte: u8) -> bool {
    matches!(byte, b'.' | b'*') || byte == BLOCK[0] || WALLS.contains(&byte.into())
}
