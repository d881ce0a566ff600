//! JSON Lines: an object for each row.

use arrow_array::RecordBatch;
use arrow_array::cast::AsArray;

use super::printer::{Syntax, close, json_key, printer};
use crate::error::Error;
use crate::table::Style;

pub(super) fn push_rows(table: &RecordBatch, out: &mut Vec<u8>) -> Result<(), Error> {
    let mut members = Vec::new();
    for (field, array) in table.schema_ref().fields().iter().zip(table.columns()) {
        let sparse = array.as_string_opt::<i32>().filter(|_| Style::of(field) == Style::Sparse);
        members.push((json_key(field.name()), printer(field, array, Syntax::Json)?, sparse));
    }
    for row in 0..table.num_rows() {
        out.push(b'{');
        for (key, print, sparse) in &mut members {
            if sparse.is_none_or(|texts| texts.value_length(row) > 0) {
                out.extend(key.as_bytes());
                print(row..row + 1, out);
            }
        }
        close(out, b"}\n");
    }
    Ok(())
}
