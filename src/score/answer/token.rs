//! The words and signs that an answer is made of.

use crate::grid::Direction::{self, Down, DownLeft, DownRight, Left, Right, Up, UpLeft, UpRight};

pub(super) const FENCE: &[u8] = b"```";
const SPACES: &[&str] = &[" ", "\u{a0}"];
const HYPHENS: &[&str] = &["-", "_"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Token<'a> {
    Move(Direction),
    /// A word whose letters are each a move.
    Letters(&'a [u8]),
    Cell([i64; 2]),
    Distance(f64),
    /// "(12 steps)", after a path.
    Count(i64),
    NoPath,
    /// A word that may stand beside [`Self::NoPath`], as in "there is no path from S to T".
    Aside,
    /// maze-dataset's `<PATH_END>`, which says that the cells are nodes.
    NodesEnd,
    Open,
    Close,
    /// The end of a line or a sentence.
    Break,
    /// A code fence, or `</answer>`.
    Stop,
    /// What no answer holds.
    Other,
}

/// What the question allows in an answer.
#[derive(Clone, Copy)]
pub(in crate::score) struct Grammar {
    pub has_diagonals: bool,
    pub asks_distance: bool,
}

/// The tokens of a text, without the punctuation and the joining words between them.
pub(super) struct Tokens<'a> {
    pub rest: &'a [u8],
    pub grammar: Grammar,
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    #[inline]
    fn next(&mut self) -> Option<Token<'a>> {
        loop {
            let (token, length) = match *self.rest {
                [] => return None,
                [b' ' | b',' | b'\t' | b'\r' | b';' | b'"' | b'\'' | b'*' | b'_' | b'>' | b'$' | b')' | b'!', ..] => {
                    (None, 1)
                }
                [b'a'..=b'z' | b'A'..=b'Z', ..] => (self.word(), 0),
                [b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..] => (self.number(), 0),
                [b'(' | b'[', ..] if let Some((cell, length)) = cell(self.rest) => (Some(Token::Cell(cell)), length),
                [b'(', ..] if let Some((steps, length)) = count(self.rest).filter(|_| !self.grammar.asks_distance) => {
                    (Some(Token::Count(steps)), length)
                }
                [b'[' | b'{', ..] => (Some(Token::Open), 1),
                [b']' | b'}', ..] => (Some(Token::Close), 1),
                [b'\n', ..] | [b'.', b' ', ..] => (Some(Token::Break), 1),
                [b'`', b'`', b'`', ..] => (Some(Token::Stop), FENCE.len()),
                [b'<', ..] => (self.tag(), 0),
                [b'\\', ..] => (self.command(), 0),
                [b'(' | b'-' | b'.' | b'`' | b'|' | b'=', ..] => (None, 1),
                // A no-break space; a dash, a curly quote or a bullet; and an arrow to the right.
                [0xc2, 0xa0, ..] => (None, 2),
                [0xe2, 0x80, 0x90..=0xa2, ..] | [0xe2, 0x86, 0x92, ..] => (None, 3),
                _ => (Some(Token::Other), 1),
            };
            self.rest = &self.rest[length..];
            if token.is_some() {
                return token;
            }
        }
    }
}

impl<'a> Tokens<'a> {
    #[inline]
    fn take_while(&mut self, belongs: impl Fn(&u8) -> bool) -> &'a [u8] {
        let taken;
        (taken, self.rest) = self.rest.split_at(self.rest.iter().take_while(|byte| belongs(byte)).count());
        taken
    }

    /// Moves past the next word if it is one of `words`, and follows one of `gaps`.
    fn take_word(&mut self, gaps: &[&str], words: &[&str]) -> bool {
        let next = gaps.iter().find_map(|gap| self.rest.strip_prefix(gap.as_bytes()));
        let rest = next.and_then(|next| words.iter().find_map(|word| after_word(next, word)));
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    #[inline]
    fn word(&mut self) -> Option<Token<'a>> {
        let (word, mut lower) = (self.take_while(u8::is_ascii_alphanumeric), [0; 12]);
        lower.iter_mut().zip(word).for_each(|(lower, letter)| *lower = letter.to_ascii_lowercase());
        Some(match lower.get(..word.len()).unwrap_or_default() {
            b"up" | b"north" => Token::Move(self.turned([Up, UpLeft, UpRight])),
            b"down" | b"south" => Token::Move(self.turned([Down, DownLeft, DownRight])),
            b"left" | b"west" => Token::Move(Left),
            b"right" | b"east" => Token::Move(Right),
            b"northwest" => Token::Move(UpLeft),
            b"northeast" => Token::Move(UpRight),
            b"southwest" => Token::Move(DownLeft),
            b"southeast" => Token::Move(DownRight),
            b"first" | b"then" | b"next" | b"finally" | b"and" | b"so" | b"thus" | b"hence" | b"therefore" | b"go"
            | b"move" | b"moves" | b"steps" | b"done" => return None,
            b"step" => {
                self.rest = integer(self.rest).and_then(|(_, rest)| rest.strip_prefix(b":")).unwrap_or(self.rest);
                return None;
            }
            b"infeasible" | b"unreachable" | b"unsolvable" | b"impossible" => Token::NoPath,
            b"no" => {
                self.take_word(SPACES, &["valid", "possible", "feasible", "such"]);
                if self.take_word(SPACES, &["path", "route", "solution"]) { Token::NoPath } else { Token::Other }
            }
            b"not" if self.take_word(SPACES, &["exist", "possible", "feasible", "reachable", "solvable"]) => {
                Token::NoPath
            }
            b"maze" | b"there" | b"is" | b"the" | b"a" | b"path" | b"does" | b"exists" | b"from" | b"to" | b"s"
            | b"t" | b"start" | b"end" | b"goal" | b"target" | b"between" | b"possible" | b"found" => Token::Aside,
            _ => {
                // In lower case the letters of diagonals would spell too many words, such as "red".
                let capitals: &[u8] = if self.grammar.has_diagonals { b"UDLRQEZC" } else { b"UDLR" };
                let is_from = |letters: &[u8]| word.iter().all(|letter| letters.contains(letter));
                if is_from(capitals) || is_from(b"udlr") { Token::Letters(word) } else { Token::Other }
            }
        })
    }

    /// A step up or down, or the diagonal that the next word makes of it. With 4 moves, `up-left` is two steps.
    #[inline]
    fn turned(&mut self, [straight, to_left, to_right]: [Direction; 3]) -> Direction {
        match *self.rest {
            [b'-' | b'_', ..] if self.grammar.has_diagonals => match () {
                () if self.take_word(HYPHENS, &["left", "west"]) => to_left,
                () if self.take_word(HYPHENS, &["right", "east"]) => to_right,
                () => straight,
            },
            _ => straight,
        }
    }

    /// A distance, or where a path is asked for, the number of an item in a list.
    fn number(&mut self) -> Option<Token<'a>> {
        let text = self.rest;
        self.rest = &text[1..];
        self.take_while(u8::is_ascii_digit);
        match *self.rest {
            [b'.' | b')', ref item @ ..] if !self.grammar.asks_distance && opens_item(item) => return None,
            [b'.', b'0'..=b'9', ..] => {
                self.rest = &self.rest[1..];
                self.take_while(u8::is_ascii_digit);
            }
            _ => {}
        }
        Some(match parse(&text[..text.len() - self.rest.len()]).filter(|_| self.grammar.asks_distance) {
            Some(-1.0) => Token::NoPath,
            Some(distance) => Token::Distance(distance),
            None => Token::Other,
        })
    }

    /// A model's special tokens, such as `<|up|>`, `<|im_end|>` and `</s>`.
    fn tag(&mut self) -> Option<Token<'a>> {
        self.rest = &self.rest[1..];
        let tag = self.take_while(|byte| byte.is_ascii_alphanumeric() || b"/|_".contains(byte));
        match tag {
            _ if !self.rest.starts_with(b">") => Some(Token::Other),
            [b'|', word @ .., b'|'] => {
                // AlphaMaze draws its mazes with such tokens as `<|up_wall|>`.
                let mut inside = Self { rest: word, ..*self };
                inside.next().filter(|word| matches!(word, Token::Move(_)) && inside.rest.is_empty())
            }
            b"/s" | b"eos" | b"pad" | b"end_of_turn" => None,
            b"PATH_END" => Some(Token::NodesEnd),
            _ => Some(if tag.eq_ignore_ascii_case(b"/answer") { Token::Stop } else { Token::Other }),
        }
    }

    /// The LaTeX that sets an answer in type.
    fn command(&mut self) -> Option<Token<'a>> {
        const TYPESETTING: [&str; 9] = ["", "text", "textbf", "texttt", "mathrm", "to", "rightarrow", "left", "right"];
        self.rest = &self.rest[1..];
        let name = self.take_while(u8::is_ascii_alphabetic);
        TYPESETTING.iter().all(|known| known.as_bytes() != name).then_some(Token::Other)
    }
}

/// What follows `word` at the start of `text`, if it is a whole word there, in any case.
#[inline]
pub(super) fn after_word<'a>(text: &'a [u8], word: &str) -> Option<&'a [u8]> {
    let (start, rest) = text.split_at_checked(word.len())?;
    (start.eq_ignore_ascii_case(word.as_bytes()) && !rest.first().is_some_and(u8::is_ascii_alphanumeric))
        .then_some(rest)
}

/// The integer that opens `text`, and what follows it. Spaces around it are passed over.
#[inline]
pub(super) fn integer(text: &[u8]) -> Option<(i64, &[u8])> {
    let text = text.trim_ascii_start();
    let (sign, digits) = text.strip_prefix(b"-").map_or((1, text), |digits| (-1, digits));
    let (digits, rest) = digits.split_at(digits.iter().take_while(|byte| byte.is_ascii_digit()).count());
    let value = || digits.iter().fold(0, |value, digit| 10 * value + i64::from(digit - b'0'));
    (1..=18).contains(&digits.len()).then(|| (sign * value(), rest.trim_ascii_start()))
}

/// The `(3, 4)` or `[3,4]` that opens `text`, and its length.
#[inline]
fn cell(text: &[u8]) -> Option<([i64; 2], usize)> {
    let (row, rest) = integer(&text[1..])?;
    let (col, rest) = integer(rest.strip_prefix(b",")?)?;
    matches!(rest, [b')' | b']', ..]).then(|| ([row, col], text.len() - rest.len() + 1))
}

/// The `(12 steps)` that opens `text`, and its length.
fn count(text: &[u8]) -> Option<(i64, usize)> {
    let (steps, rest) = integer(&text[1..])?;
    let rest = ["steps", "moves"].iter().find_map(|word| after_word(rest, word))?.strip_prefix(b")")?;
    Some((steps, text.len() - rest.len()))
}

/// Whether an item of a list follows on the same line. If none does, as in "right 3.", the number may count steps.
fn opens_item(text: &[u8]) -> bool {
    text.iter()
        .find(|byte| !b" \t*`\"".contains(byte))
        .is_some_and(|&byte| byte.is_ascii_alphabetic() || b"([".contains(&byte))
}

fn parse(number: &[u8]) -> Option<f64> {
    str::from_utf8(number).ok()?.parse().ok()
}
