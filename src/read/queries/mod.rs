//! Lists of source and target pairs: tables in any format, and Moving AI scenarios.

mod decode;
mod input;
mod plain;
mod rows;

pub(crate) use input::{QueryInput, QueryJob};
pub(crate) use rows::{MapChoice, QueryRows, check_inside};

pub(crate) use super::source::QUERY_BYTES as USUAL_LINE_BYTES;
