//! Ways of writing a maze that are not read, and what to make of them instead. Each is known by the words in it.

use memchr::memmem;

use crate::error::{Cause, message};

/// The ways to name the four sides of a cell.
const SIDES: [[&str; 4]; 4] = [
    ["north", "east", "south", "west"],
    ["n", "e", "s", "w"],
    ["top", "right", "bottom", "left"],
    ["up", "right", "down", "left"],
];
/// A console's printout shows what it is within this many lines.
const PRINTOUT_LINES: usize = 16;
const WALL_LISTS: [&str; 4] = ["walls", "obstacles", "blocked", "blocks"];

/// The cause, if `text` names all four sides of a cell.
pub(super) fn flags_in(text: &[u8]) -> Option<Cause> {
    SIDES.iter().find(|sides| sides.iter().all(|side| has_word(text, side)))?;
    Some(Cause::other(message! {
        "a cell is one value, and not a flag for each of its sides; make a grid of numbers with a bit for each side, \
         and give " [WallBits = "NESW"] " or " [DoorBits = "NESW"]
    }))
}

/// The cause, if `text`, which has no grid, names a list of walls.
pub(super) fn wall_list_in(text: &[u8]) -> Option<Cause> {
    let name = WALL_LISTS.into_iter().find(|name| has_word(text, name))?;
    Some(Cause::other(format_args!(
        "a list of `{name}` is not read; draw the walls as 0 in rows of 1, and give those under the name `grid`"
    )))
}

/// The cause, if `text` is from R or MATLAB, and does not have its cells in plain rows.
pub(super) fn printout_in(text: &[u8]) -> Option<Cause> {
    const FROM_R: &str = "save it with write.csv(m, \"maze.csv\")";
    const FROM_MATLAB: &str = "save it with writematrix(A, \"maze.csv\")";
    let opens_word = |at: usize| !text[..at].last().is_some_and(u8::is_ascii_alphanumeric);
    let is_r_code = ["matrix(c(", "cbind(c(", "t(rbind("]
        .iter()
        .any(|call| memmem::find_iter(text, call.as_bytes()).any(opens_word));
    let printed = text.split(|&byte| byte == b'\n').take(PRINTOUT_LINES).find_map(|line| match line.trim_ascii() {
        line if line.starts_with(b"[,1]")
            || matches!(line, [b'[', b'1', b',', b']', b' ', .., last] if !b"],".contains(last)) =>
        {
            Some(("R's printout of a matrix is not read", FROM_R))
        }
        line if [&b"Columns 1 through"[..], b"Columns 1 and 2"].iter().any(|start| line.starts_with(start)) => {
            Some(("MATLAB has printed this matrix in parts", FROM_MATLAB))
        }
        [b'1', b'.', b'0', b'e', .., b' ', b'*'] => {
            Some(("MATLAB has printed this matrix rounded and scaled", FROM_MATLAB))
        }
        _ => None,
    });
    let (what, advice) = printed.or(is_r_code.then_some(("this R code arranges a matrix, and is not run", FROM_R)))?;
    Some(Cause::other(format_args!("{what}; {advice}")))
}

fn has_word(text: &[u8], word: &str) -> bool {
    text.split(|byte| !byte.is_ascii_alphanumeric()).any(|found| found.eq_ignore_ascii_case(word.as_bytes()))
}
