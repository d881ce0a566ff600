//! Mazes written as text: grids of characters or numbers, drawings, Moving AI maps and lines of tokens.

mod count;
mod cut;
mod dialect;
mod drawing;
mod grids;
mod kind;
mod labels;
mod lines;
mod movingai;
mod open;
mod openings;
mod preamble;
mod survey;
mod tidy;
mod title;
mod tokens;
mod trimmed;

pub(super) use self::drawing::Drawing;
pub(super) use self::open::{open, parse};
pub(super) use self::tokens::is_tokens;
