//! Tables with a record in each row: delimited text, JSON, Parquet, Arrow and numpy's arrays.
//!
//! Every format comes down to a [`Row`], whose [`Value`]s are asked for by [`Key`]. So each kind of record has one
//! decoder, and a new format needs only a source of rows.
//!
//! ```text
//!   open    ->  delimited, json      ->  rows  ->  row  ->  value
//!               parquet, ipc, numpy                         column, element
//! ```

mod column;
mod delimited;
mod element;
mod input;
mod ipc;
mod json;
mod kept;
mod names;
mod numpy;
mod open;
mod parquet;
mod request;
mod row;
mod rows;
mod value;

pub(super) use self::column::{List, Value};
pub(super) use self::delimited::is_scenario;
pub(super) use self::element::{Class, Element};
pub(super) use self::input::{TableContent, TableOpener};
pub(super) use self::names::{Key, Keys, RecordKind};
pub(super) use self::open::refuse_text_options;
pub(super) use self::request::{Request, Style, Table};
pub(super) use self::row::{Columns, Row};
pub(super) use self::rows::{RowReader, Rows};
pub(super) use self::value::number;
pub(super) use super::values::whole;
