//! Lists of source and target pairs: delimited text, arrays and Moving AI scenarios.

mod array;
mod fields;
mod input;
mod layout;
mod lines;
mod plain;
mod rows;

pub(crate) use input::{QueryInput, QueryJob, USUAL_LINE_BYTES};
pub(crate) use rows::{MapChoice, QueryRows, check_inside};
