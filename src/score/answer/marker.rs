//! What introduces an answer: a box, a tag, a code block or a label.

use std::iter::successors;

use memchr::memmem;

use super::reply::Until;
use super::token::{FENCE, Grammar, after_word};

/// Words that may introduce an answer, before a colon or "is".
const LABELS: [&str; 6] = ["answer", "path", "route", "moves", "directions", "solution"];
/// Words that may follow a label, as in "the path from S to T is", and the most of them.
const QUALIFIERS: [&str; 11] = ["of", "the", "shortest", "path", "from", "to", "s", "t", "start", "goal", "target"];
const MAX_QUALIFIERS: usize = 10;

#[derive(Clone, Copy)]
pub(super) struct Marker {
    pub start: usize,
    /// Where its answer starts.
    pub content: usize,
    pub until: Until,
    /// Whether it can only introduce an answer. Others, such as "the path is", count only if one follows.
    pub is_sure: bool,
}

/// The markers of a text, from the last to the first.
pub(super) struct Markers<'a> {
    text: &'a [u8],
    grammar: Grammar,
    /// All from here on has been searched.
    at: usize,
    /// Whether the next fence opens a block.
    is_in_block: bool,
}

impl<'a> Markers<'a> {
    pub fn new(text: &'a [u8], grammar: Grammar) -> Self {
        Self { text, grammar, at: text.len(), is_in_block: false }
    }

    /// The marker that starts at `self.at`, if any.
    #[inline]
    fn here(&mut self) -> Option<Marker> {
        let (before, text) = self.text.split_at(self.at);
        let (rest, until, is_sure) = match text[0] {
            b'\\' => (text.strip_prefix(b"\\boxed").filter(|rest| rest.starts_with(b"{"))?, Until::Closed, true),
            b'<' if let Some(rest) = text.strip_prefix(b"<PATH_START>") => (rest, Until::Prose, true),
            b'<' => (after_word(&text[1..], "answer")?.strip_prefix(b">")?, Until::Stop, true),
            b'#' => (text.strip_prefix(b"#### ")?, Until::Prose, false),
            b'`' if text.starts_with(FENCE) && !before.ends_with(b"`") => {
                self.is_in_block = !self.is_in_block;
                ((!self.is_in_block).then(|| block_content(text))?, Until::Stop, true)
            }
            letter if matches!(letter.to_ascii_lowercase(), b'a' | b'd' | b'l' | b'm' | b'p' | b'r' | b's') => {
                before.last().is_none_or(|last| !last.is_ascii_alphanumeric()).then(|| self.label(text))??
            }
            _ => return None,
        };
        Some(Marker { start: self.at, content: self.text.len() - rest.len(), until, is_sure })
    }

    #[inline]
    fn label(&self, text: &'a [u8]) -> Option<(&'a [u8], Until, bool)> {
        let labels = if self.grammar.asks_distance { &["answer", "distance", "length"][..] } else { &LABELS };
        let mut labels = labels.iter().filter(|label| label.as_bytes()[0] == text[0].to_ascii_lowercase());
        let (label, rest) = labels.find_map(|&label| Some((label, after_word(text, label)?)))?;
        let unqualified =
            |rest: &&'a [u8]| QUALIFIERS.iter().find_map(|word| after_word(rest.strip_prefix(b" ")?, word));
        let (qualifiers, rest) = successors(Some(rest), unqualified).take(MAX_QUALIFIERS + 1).enumerate().last()?;
        let (gap, rest) = rest.split_at(rest.iter().take_while(|byte| b" *\"'".contains(byte)).count());
        if label == "answer" && matches!(rest, [b'\r' | b'\n', ..]) {
            return Some((rest, Until::Prose, false));
        }
        let Some(rest) = rest.strip_prefix(b":") else {
            return after_word(rest, "is").map(|rest| (rest.strip_prefix(b":").unwrap_or(rest), Until::Prose, false));
        };
        // In JSON, other members may follow on the same line.
        let (rest, until) = match rest.trim_ascii_start() {
            [b'[', ..] if gap.contains(&b'"') => (rest, Until::Closed),
            [b'"', string @ ..] if gap.contains(&b'"') => (string, Until::Quote),
            _ => (rest, Until::Prose),
        };
        Some((rest, until, label == "answer" && qualifiers == 0))
    }
}

impl Iterator for Markers<'_> {
    type Item = Marker;

    fn next(&mut self) -> Option<Marker> {
        loop {
            self.at = self.at.checked_sub(1)?;
            if let Some(marker) = self.here() {
                return Some(marker);
            }
        }
    }
}

/// What follows the fence that opens `block`, and the name of its language.
fn block_content(block: &[u8]) -> &[u8] {
    let rest = &block[block.iter().take_while(|&&byte| byte == b'`').count()..];
    let named = &rest[rest.iter().take_while(|byte| byte.is_ascii_alphanumeric()).count()..];
    if matches!(named, [b'\r' | b'\n', ..]) { named } else { rest }
}

/// What follows the model's reasoning, unless that never ends.
pub(super) fn after_reasoning(text: &[u8]) -> Option<&[u8]> {
    for at in memchr::memrchr_iter(b'<', text) {
        let tag = &text[at + 1..];
        let name = tag.strip_prefix(b"/").unwrap_or(tag);
        let rest = ["think", "thinking", "thought", "reasoning"]
            .iter()
            .find_map(|word| after_word(name, word)?.strip_prefix(b">"));
        if rest.is_some() {
            return rest.filter(|_| name.len() < tag.len());
        }
    }
    Some(text)
}

/// What follows the last copy of `prompt` in `completion`, or all of it if there is none.
pub fn without_echo<'a>(completion: &'a [u8], prompt: &[u8]) -> &'a [u8] {
    let prompt = prompt.trim_ascii();
    let echo = (1..=completion.len()).contains(&prompt.len()).then(|| memmem::rfind(completion, prompt)).flatten();
    echo.map_or(completion, |start| &completion[start + prompt.len()..])
}
