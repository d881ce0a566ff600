//! Ways of writing a maze that are not read, and what to make of them instead. Each is known by the words in it.

use crate::error::{Cause, message};

/// The ways to name the four sides of a cell.
const SIDES: [[&str; 4]; 4] = [
    ["north", "east", "south", "west"],
    ["n", "e", "s", "w"],
    ["top", "right", "bottom", "left"],
    ["up", "right", "down", "left"],
];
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

fn has_word(text: &[u8], word: &str) -> bool {
    text.split(|byte| !byte.is_ascii_alphanumeric()).any(|found| found.eq_ignore_ascii_case(word.as_bytes()))
}
