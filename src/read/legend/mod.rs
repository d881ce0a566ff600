//! What the characters of a grid stand for. One legend is chosen for a file, from the characters at its start.

mod cell;
mod characters;
mod choose;
mod counts;
mod lookup;
mod typed;
mod values;

pub(crate) use self::cell::Cell;
pub(super) use self::characters::{
    BLOCK, BYTE_ORDER_MARK, WALLS, count_symbols, is_default_cell, is_mark, is_named, symbols,
};
pub(super) use self::choose::is_pacman;
pub(super) use self::counts::Counts;
pub(super) use self::lookup::Legend;
pub(crate) use self::typed::typed_row;
pub(super) use self::values::Values;
