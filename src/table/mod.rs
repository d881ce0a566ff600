//! The one model of columns. Every run hands over its results as Arrow [`RecordBatch`]es, and every file is written
//! from them.
//!
//! | A column of | Has the type |
//! |---|---|
//! | Distances | That of their [`DistanceType`](crate::DistanceType). -1 is no path, and null is an invalid record. |
//! | A few known words, such as `status` | A `Dictionary` with `Int8` keys, whose words are the same in every batch |
//! | Points, or planes of one size | A `FixedSizeList` for each axis |
//!
//! ```
//! use mazemill::table::{NamedArray, numbers, shaped, table_of};
//!
//! let planes = shaped(numbers(vec![0_i32; 24]), &[2, 3]);
//! let table = table_of([NamedArray::new("field", planes)]);
//! assert_eq!(table.num_rows(), 4);
//! ```

mod arrays;
mod dense;
mod mazes;
mod named;
mod recycler;
pub(crate) mod results;
mod verdicts;

pub use arrow_array::RecordBatch;
pub use {arrow_array, arrow_schema};

pub use arrays::{Number, numbers, shaped, texts};
pub(crate) use arrays::{distances_of, flat_values, lists, millionths, real_length, texts_in};
pub use dense::dense;
pub(crate) use mazes::Mazes;
pub use named::{NamedArray, Style, table_of};
pub(crate) use named::{check_names, spread_names};
pub(crate) use recycler::Recycler;
pub use results::{Column, distances};
pub(crate) use verdicts::verdict_arrays;
pub use verdicts::{Scored, VerdictColumn, overlaps, verdicts};
