//! Reading one answer, from where it starts. It may hold nothing but the tokens of one kind of answer.

use super::token::{Grammar, Token, Tokens};
use crate::grid::Direction;

/// More words than any claim of no path has around it. The limit keeps the time linear.
const MAX_ASIDES: usize = 12;

/// What an answer says.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::score) enum Said {
    Moves,
    Cells,
    /// Cells that count the nodes of a lattice.
    Nodes,
    Distance(f64),
    NoPath,
}

/// Where an answer ends.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Until {
    /// With the text.
    End,
    /// At a code fence or `</answer>`, or with the text.
    Stop,
    /// Where the bracket that opens it is closed.
    Closed,
    /// With the string of JSON that it is.
    Quote,
    /// Before the first line or sentence that holds anything else, or with its first line if a blank one follows.
    Prose,
}

/// The moves or the cells of an answer.
#[derive(Clone, Default, PartialEq)]
pub(in crate::score) struct Reply {
    pub steps: Vec<Direction>,
    pub cells: Vec<[i64; 2]>,
}

/// What has been read so far.
#[derive(Clone, Copy, Default)]
struct Tally {
    steps: usize,
    cells: usize,
    asides: usize,
    said: Option<Said>,
    is_mixed: bool,
    are_nodes: bool,
    /// How much of the text is left.
    left: usize,
}

impl Tally {
    #[inline]
    fn say(&mut self, said: Said) {
        self.is_mixed |= self.said.replace(said).is_some_and(|earlier| earlier != said);
    }

    /// Whether there are words that belong only beside a claim of no path, and no such claim.
    fn has_stray_words(&self) -> bool {
        self.asides > 0 && self.said != Some(Said::NoPath)
    }
}

/// The text holds something that no answer does.
pub(super) struct NotAnAnswer;

impl Reply {
    /// Reads the answer that opens `text`. Gives what it says, unless it is only punctuation, and its length.
    pub(super) fn read(
        &mut self,
        text: &[u8],
        grammar: Grammar,
        until: Until,
    ) -> Result<(Option<Said>, usize), NotAnAnswer> {
        self.steps.clear();
        self.cells.clear();
        let text = match until {
            Until::Quote => &text[..memchr::memchr(b'"', text).ok_or(NotAnAnswer)?],
            _ => text,
        };
        let (mut tokens, mut depth) = (Tokens { rest: text, grammar }, 0);
        let (mut tally, mut at_break) = (Tally::default(), None);
        let mut is_first_line = true;
        let is_whole = loop {
            let Some(token) = tokens.next() else { break until != Until::Closed };
            match token {
                Token::Move(step) => {
                    self.steps.push(step);
                    tally.say(Said::Moves);
                }
                Token::Letters(letters) => {
                    self.steps.extend(letters.iter().filter_map(|&letter| Direction::from_letter(letter)));
                    tally.say(Said::Moves);
                }
                Token::Cell(cell) => {
                    self.cells.push(cell);
                    tally.say(Said::Cells);
                }
                Token::Distance(distance) => tally.say(Said::Distance(distance)),
                Token::Count(steps) if steps == self.steps.len() as i64 + self.cells.len().saturating_sub(1) as i64 => {
                }
                Token::NoPath => tally.say(Said::NoPath),
                Token::Aside if tally.asides < MAX_ASIDES => tally.asides += 1,
                Token::NodesEnd => tally.are_nodes = true,
                Token::Open => depth += 1,
                Token::Close if depth == 1 && until == Until::Closed => break true,
                Token::Close => depth -= 1_i64,
                Token::Break if !tally.has_stray_words() => {
                    let (steps, cells, left) = (self.steps.len(), self.cells.len(), tokens.rest.len());
                    at_break = Some(Tally { steps, cells, left, ..tally });
                    let is_alone = text[text.len() - left - 1] == b'\n'
                        && std::mem::take(&mut is_first_line)
                        && matches!(tokens.rest, [b'\n', ..] | [b'\r', b'\n', ..]);
                    if is_alone && until == Until::Prose && tally.said.is_some() {
                        break true;
                    }
                }
                Token::Stop => break matches!(until, Until::Stop | Until::Prose),
                Token::Aside | Token::Break | Token::Count(_) | Token::Other => break false,
            }
        };
        tally.left = tokens.rest.len();
        if !is_whole || tally.has_stray_words() {
            tally = at_break.filter(|_| until == Until::Prose).ok_or(NotAnAnswer)?;
            self.steps.truncate(tally.steps);
            self.cells.truncate(tally.cells);
        }
        let said = match tally.said {
            _ if tally.is_mixed => return Err(NotAnAnswer),
            Some(Said::Moves | Said::Cells) if grammar.asks_distance => return Err(NotAnAnswer),
            Some(Said::Cells) if tally.are_nodes => Some(Said::Nodes),
            said => said,
        };
        Ok((said, text.len() - tally.left))
    }
}
