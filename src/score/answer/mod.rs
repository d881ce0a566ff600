//! The one parser of a language model's text. `docs/language-models.md` has its grammar.
//!
//! It finds one place where the final answer must be, and reads that strictly. Nothing is gathered from the prose, so
//! a model gains nothing by saying more. Each byte is looked at a bounded number of times.
//!
//! ```text
//!   <think>up? no</think> The path is long. Answer: up up left. Enjoy!
//!   '--- reasoning -----'                   marker  '- reply -'
//! ```

mod marker;
mod reply;
mod token;

use std::ops::Range;

pub use self::marker::without_echo;
use self::marker::{Markers, after_reasoning};
use self::reply::Until;
pub(super) use self::reply::{Reply, Said};
pub(super) use self::token::Grammar;
use self::token::{after_word, integer};
use super::Reason;

const NO_ANSWER: Reason = Reason::Unparsed("the text has no final answer");
const CONFLICT: Reason = Reason::Unparsed("the text gives more than one answer");
/// Words between two answers that do not take the first one back.
const JOINS: [&str; 12] =
    ["and", "or", "also", "the", "my", "final", "answer", "option", "maybe", "perhaps", "alternatively", "otherwise"];
/// Words that single out one path of several.
const OTHERS: [&str; 8] = ["shorter", "other", "another", "alternative", "direct", "straight", "this", "that"];

#[derive(Clone, Default)]
pub(super) struct Parser {
    /// The final answer.
    pub reply: Reply,
    /// The one before it.
    earlier: Reply,
}

/// An answer that a marker introduces.
struct Marked {
    /// Nothing, if what follows the marker is no answer.
    said: Option<Said>,
    span: Range<usize>,
    /// Whether it is given as the answer, and not only as "the moves" or "a path".
    is_final: bool,
}

impl Parser {
    /// What the final answer in `text` says. Its moves or cells are then in [`Self::reply`].
    pub fn parse(&mut self, text: &[u8], grammar: Grammar) -> Result<Said, Reason> {
        let text = after_reasoning(text).ok_or(Reason::Unparsed("the reasoning never ends"))?;
        if let Ok((said, _)) = self.reply.read(text, grammar, Until::End) {
            return said.ok_or(NO_ANSWER);
        } else if let Some(said) = self.read_plan(text).filter(|_| !grammar.asks_distance) {
            return Ok(said);
        }
        let mut markers = Markers::new(text, grammar);
        let last = next_marked(&mut markers, text, grammar, &mut self.reply);
        let after = last.as_ref().map_or(0, |last| last.span.end);
        let (said, span, mut earlier) = match (self.bare_ending(text, after, grammar), last) {
            (Some((said, start)), last) => {
                std::mem::swap(&mut self.reply, &mut self.earlier);
                // A label whose answer seemed to be of two kinds has the first of them, and these lines the second.
                let read_alone =
                    |last: Marked| match self.earlier.read(&text[last.span.end..start], grammar, Until::End) {
                        Ok((said, _)) => Marked { said, span: last.span.start..start, ..last },
                        Err(_) => last,
                    };
                let earlier = match last {
                    Some(Marked { said: None, .. }) => last.map(read_alone),
                    _ => last,
                };
                (said, start..text.len(), earlier)
            }
            (None, Some(Marked { said: Some(said), span, .. })) => {
                (said, span, next_marked(&mut markers, text, grammar, &mut self.earlier))
            }
            (None, Some(_)) => return Err(Reason::Unparsed("the final answer holds something else")),
            (None, None) => return Err(NO_ANSWER),
        };
        let follows_or = words(&text[..span.start]).next_back().is_some_and(|word| is_among(word, &["or"]));
        if follows_or || offers_another(&text[span.end..], grammar) {
            return Err(CONFLICT);
        } else if said == Said::NoPath && is_in_doubt(&text[..span.start]) {
            return Err(Reason::Unparsed("the claim of no path is denied or in doubt"));
        }
        // Earlier answers stand, as far back as no words between them might take one back.
        let mut start = span.start;
        while let Some(Marked { said: other, span, is_final: true }) = earlier
            && words(text.get(span.end..start).unwrap_or_default()).all(|word| is_among(word, &JOINS))
        {
            match (other, said) {
                (None, _) => break,
                (Some(Said::Cells), Said::Moves) | (Some(Said::Moves), Said::Cells) => {}
                (Some(other), _) if other == said && self.earlier == self.reply => {}
                _ if span.end > start => break,
                _ => return Err(CONFLICT),
            }
            (start, earlier) = (span.start, next_marked(&mut markers, text, grammar, &mut self.earlier));
        }
        Ok(said)
    }

    /// The answer that the last lines or sentences after `from` hold with nothing else, and where it starts. It is
    /// read into [`Self::earlier`].
    fn bare_ending(&mut self, text: &[u8], from: usize, grammar: Grammar) -> Option<(Said, usize)> {
        let is_break = |&at: &usize| matches!(text[..at], [] | [.., b'\n'] | [.., b'.', b' ']);
        let mut start = text.len();
        for at in (from..text.len()).rev().filter(is_break) {
            if self.earlier.read(&text[at..start], grammar, Until::End).is_err() {
                break;
            }
            start = at;
        }
        Some((self.earlier.read(&text[start..], grammar, Until::End).ok()?.0?, start))
    }

    /// Reads Searchformer's `plan x y plan x y eos`, if the text ends so. A trace that reaches `eos` with no plan has
    /// found no path.
    fn read_plan(&mut self, text: &[u8]) -> Option<Said> {
        let text = text.trim_ascii_end();
        let words = text.strip_suffix(b"eos").unwrap_or(text).rsplit(u8::is_ascii_whitespace);
        let mut words = words.filter(|word| !word.is_empty());
        let ends_trace = text.ends_with(b" eos") && words.clone().nth(4).is_some_and(|word| word == b"close");
        let number = |word| integer(word).filter(|(_, rest)| rest.is_empty()).map(|(number, _)| number);
        let cell = || {
            let cell = [number(words.next()?)?, number(words.next()?)?];
            (words.next()? == b"plan").then_some(cell)
        };
        self.reply.cells.clear();
        self.reply.cells.extend(std::iter::from_fn(cell));
        self.reply.cells.reverse();
        if self.reply.cells.is_empty() { ends_trace.then_some(Said::NoPath) } else { Some(Said::Cells) }
    }
}

/// The next marker that counts, whose answer is read into `reply`.
fn next_marked(markers: &mut Markers, text: &[u8], grammar: Grammar, reply: &mut Reply) -> Option<Marked> {
    markers.find_map(|marker| {
        let (said, length) = reply.read(&text[marker.content..], grammar, marker.until).unwrap_or((None, 0));
        let span = marker.start..marker.content + length;
        let is_final = marker.is_sure || after_word(&text[marker.start..], "answer").is_some();
        // "A shorter path is impossible" is no claim that there is none.
        let is_other_path = || words(&text[..marker.start]).next_back().is_some_and(|word| is_among(word, &OTHERS));
        let counts = said.is_some_and(|said| is_final || said != Said::NoPath || !is_other_path());
        (marker.is_sure || counts).then_some(Marked { said, span, is_final })
    })
}

/// Whether `text`, which follows an answer, opens with "or", or with a word like it and an answer.
fn offers_another(text: &[u8], grammar: Grammar) -> bool {
    let text = &text[text.iter().take_while(|byte| !byte.is_ascii_alphabetic()).count()..];
    let other = ["otherwise", "alternatively", "else", "maybe"].iter().find_map(|word| after_word(text, word));
    let is_answer = |other: &[u8]| {
        let read = Reply::default().read(other.strip_prefix(b":").unwrap_or(other), grammar, Until::Prose);
        matches!(read, Ok((Some(_), _)))
    };
    after_word(text, "or").is_some() || other.is_some_and(is_answer)
}

/// Whether the clause that `text` ends in denies or doubts what follows, as "I don't think the" does.
fn is_in_doubt(text: &[u8]) -> bool {
    let clause = text.rsplit(|byte| b"\n.,:;!?".contains(byte)).next().unwrap_or_default();
    let goes_on = |word: &&[u8]| !is_among(word, &["so", "thus", "hence", "therefore", "and", "but"]);
    // `words` cuts "don't" at its apostrophe.
    let doubts = ["not", "don", "doesn", "isn", "doubt", "if", "whether", "unless", "maybe", "perhaps"];
    words(clause).rev().take_while(goes_on).any(|word| is_among(word, &doubts))
}

fn is_among(word: &[u8], list: &[&str]) -> bool {
    list.iter().any(|listed| word.eq_ignore_ascii_case(listed.as_bytes()))
}

fn words(text: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    text.split(|byte| !byte.is_ascii_alphabetic()).filter(|word| !word.is_empty())
}
