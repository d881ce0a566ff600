//! Columns as numpy holds them: one block of values with a shape, and no nulls.

use arrow_array::cast::AsArray;
use arrow_array::types::{Float64Type, Int32Type};
use arrow_array::{Array, ArrayRef};
use arrow_schema::{DataType, Field};

use super::{Style, numbers};
use crate::error::{Error, message};

/// Stands for a number of an invalid record, which must not pass for the -1 of no path.
const INVALID: i32 = -2;

/// The values of a column in C order, and their shape, of which the first side is the rows.
///
/// A null becomes -2 in a distance or another whole number of a result, and NaN in any other float. Text and lists
/// of varying length stay as they are. A user's own whole numbers may be anything, so a null among them is an error.
pub fn dense(field: &Field, array: &ArrayRef) -> Result<(ArrayRef, Vec<usize>), Error> {
    let (mut values, mut shape, style) = (array.clone(), vec![array.len()], Style::of(field));
    while let Some(list) = values.as_fixed_size_list_opt().filter(|list| list.null_count() == 0) {
        shape.push(list.value_length() as usize);
        values = list.values().clone();
    }
    let filled = match values.data_type() {
        _ if values.null_count() == 0 => values,
        DataType::Int32 if style != Style::Kept => {
            numbers(values.as_primitive::<Int32Type>().iter().map(|value| value.unwrap_or(INVALID)).collect())
        }
        float if float.is_floating() => {
            let missing = if style == Style::Distance { INVALID.into() } else { f64::NAN };
            let cast = |array: &ArrayRef, to| arrow_cast::cast(array, to).expect("any float casts to another");
            let wide = cast(&values, &DataType::Float64);
            let filled = wide.as_primitive::<Float64Type>().iter().map(|value| value.unwrap_or(missing));
            cast(&numbers(filled.collect()), float)
        }
        whole if whole.is_integer() || *whole == DataType::Boolean => {
            let name = field.name();
            let cause = message!("the column {name:?} has missing values, which numpy cannot hold; write Parquet");
            return Err(Error::Usage(cause));
        }
        _ => values,
    };
    Ok((filled, shape))
}
