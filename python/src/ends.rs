//! Arguments that are points, such as `sources` and `targets`.

use mazemill::read::Endpoint;
use mazemill::{Error, Grid, Point};
use numpy::PyUntypedArrayMethods;
use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple};

use crate::Object;
use crate::array::{Array, Borrows, as_array, holds_objects, is_list, shape_text};
use crate::errors::Argument;

/// What the reader of text is told of an end that plays no part, or that an argument replaces.
pub(crate) const ANY_CORNER: Endpoint = Endpoint::Corner { bottom: false, right: false };

pub(crate) struct Ends<'a> {
    name: &'static str,
    given: Given<'a>,
}

enum Given<'a> {
    /// Text has to mark them.
    Nothing,
    /// A corner or a mark, as the command takes them.
    Word(Endpoint),
    /// A word for each question, such as the `[0,1]` of a CSV column.
    Words(Vec<Endpoint>),
    Pair([i64; 2]),
    Pairs(Array<'a>),
}

/// Why an end is no cell of its grid.
#[derive(Clone, Copy)]
pub(crate) enum BadEnd {
    Missing,
    NotWhole,
    Outside([i64; 2]),
}

impl<'a> Ends<'a> {
    pub fn new<'py>(name: &'static str, object: Option<&Object<'py>>, borrows: &'a Borrows<'py>) -> PyResult<Self> {
        let given = object.map_or(Ok(Given::Nothing), |object| Given::new(Argument(name, None), object, borrows))?;
        Ok(Self { name, given })
    }

    /// How many there are, unless this is a single one.
    pub fn count(&self) -> Option<usize> {
        match &self.given {
            Given::Words(words) => Some(words.len()),
            Given::Pairs(array) if array.ndim == 2 => Some(array.shape[1]),
            _ => None,
        }
    }

    /// What to tell the reader of text.
    pub fn for_text(&self) -> Option<Endpoint> {
        match self.given {
            Given::Nothing => None,
            Given::Word(endpoint) => Some(endpoint),
            _ => Some(ANY_CORNER),
        }
    }

    /// The end of question `index`, unless only text can tell.
    #[inline]
    pub fn get(&self, index: usize, grid: &Grid) -> Result<Option<Point>, BadEnd> {
        let pair = |point: Point| [point.row, point.col].map(i64::from);
        let [row, col] = match &self.given {
            Given::Nothing | Given::Word(Endpoint::Mark(_)) => return Ok(None),
            Given::Word(word) => pair(word.place(grid).ok_or(BadEnd::Missing)?),
            Given::Words(words) => pair(words[index.min(words.len() - 1)].place(grid).ok_or(BadEnd::Missing)?),
            Given::Pair(pair) => *pair,
            Given::Pairs(array) => array.pair(0, index).ok_or(BadEnd::NotWhole)?,
        };
        match (0..grid.rows().into()).contains(&row) && (0..grid.cols().into()).contains(&col) {
            true => Ok(Some(Point::new(row as u32, col as u32))),
            false => Err(BadEnd::Outside([row, col])),
        }
    }

    /// As [`Self::get`], on a grid that has no marks and is called `which`.
    #[inline]
    pub fn point(&self, index: usize, grid: &Grid, which: Argument) -> Result<Point, Error> {
        let point = self.get(index, grid).and_then(|point| point.ok_or(BadEnd::Missing));
        point.map_err(|bad| self.error(index, bad, grid, which))
    }

    /// `which` is what `grid` is called.
    #[cold]
    pub fn error(&self, index: usize, bad: BadEnd, grid: &Grid, which: Argument) -> Error {
        let end = Argument(self.name, self.count().map(|count| index.min(count - 1)));
        let (rows, cols) = (i64::from(grid.rows()), i64::from(grid.cols()));
        let [row, col] = match bad {
            BadEnd::Missing => return end.error(format_args!("give (row, col), since {which} has no marks")),
            BadEnd::NotWhole => return end.error("a row and a column are whole numbers"),
            BadEnd::Outside(pair) => pair,
        };
        let advice = match () {
            () if row < 0 || col < 0 => "negative indices do not wrap",
            () if col < rows && row < cols => "it would fit as (x, y), but coordinates are (row, col)",
            () => "rows and columns count from 0",
        };
        end.error(format_args!("({row}, {col}) is outside {which}, which is {rows}x{cols}; {advice}"))
    }
}

impl<'a> Given<'a> {
    fn new<'py>(argument: Argument, object: &Object<'py>, borrows: &'a Borrows<'py>) -> PyResult<Self> {
        if let Ok(tuple) = object.cast::<PyTuple>()
            && let Ok((row, col)) = tuple.extract()
        {
            return Ok(Self::Pair([row, col]));
        }
        let word = |argument: Argument, word: &str| word.parse().map_err(|cause| argument.exception(cause));
        if let Ok(text) = object.cast::<PyString>() {
            return word(argument, &text.to_cow()?).map(Self::Word);
        }
        if is_list(object) && object.get_item(0).is_ok_and(|first| first.is_instance_of::<PyString>()) {
            let item = |(index, item): (usize, PyResult<Object>)| {
                word(Argument(argument.0, Some(index)), &item?.str()?.to_cow()?)
            };
            return object.try_iter()?.enumerate().map(item).collect::<PyResult<_>>().map(Self::Words);
        }
        let array = as_array(object, argument)?;
        match array.shape() {
            _ if holds_objects(&array) && !is_list(object) => {
                Self::new(argument, &array.call_method0("tolist")?, borrows)
            }
            [2] | [_, 2] => borrows.read(array, argument).map(Self::Pairs),
            [0] => Ok(Self::Words(Vec::new())),
            shape => {
                Err(argument.exception(format_args!("the shape is {}; give (row, col) or (N, 2)", shape_text(shape))))
            }
        }
    }
}

/// How many questions some arguments make together, unless each is a single one. One item goes with many.
pub(crate) fn broadcast<const N: usize>(counts: [(&str, Option<usize>); N]) -> Result<Option<usize>, Error> {
    let mut counts = counts.into_iter().filter_map(|(name, count)| Some((name, count?)));
    let longest = counts.clone().find(|&(_, count)| count != 1).or(counts.clone().next());
    if let Some((first, count)) = longest
        && let Some((second, other)) = counts.find(|&(_, other)| other != 1 && other != count)
    {
        let cause = format!("there are {count} {first} but {other} {second}; give as many of each, or one for all");
        return Err(Error::usage(cause));
    }
    Ok(longest.map(|(_, count)| count))
}
