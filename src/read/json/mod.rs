//! The syntax of JSON: where values end, how records lie, and a cursor to walk through one.

mod cursor;
mod layout;
mod scan;

pub(super) use self::cursor::{Cursor, member, string_len};
pub(super) use self::layout::RecordLayout;
