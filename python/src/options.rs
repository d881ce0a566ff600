//! Keyword arguments, as the library's typed options.

use std::fmt::Display;
use std::num::NonZero;
use std::str::FromStr;

use mazemill::pipeline::Shard;
use mazemill::read::{ReadOptions, SideBits, Symbols};
use mazemill::{Error, MemorySize, MoveKind, Moves, Rules};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use crate::Object;
use crate::errors::{Argument, exception};

/// The `moves` argument: 4, 8 or `"octile"`, each with its default corner rule.
#[derive(Clone, Copy, Default)]
pub(crate) struct MovesArg(pub Moves);

impl FromPyObject<'_, '_> for MovesArg {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        match object.str()?.to_cow()?.parse::<MoveKind>() {
            Ok(kind) => Ok(Self(kind.with_default_corners())),
            Err(_) => Err(wrong(format!("moves is {}; give 4, 8 or \"octile\"", object.repr()?))),
        }
    }
}

impl MovesArg {
    pub fn rules(self, corners: Option<&str>, prefer: Option<&str>) -> PyResult<Rules> {
        let moves = self.0.with_corners(corners.map(|word| parse("corners", word)).transpose()?);
        let rules = Rules::new(moves.ok_or_else(|| wrong("corners needs moves=8 or moves=\"octile\""))?);
        prefer.map_or(Ok(rules), |letters| Ok(rules.prefer(parse("prefer", letters)?)))
    }
}

/// The `memory` argument: bytes, or a size such as `"1G"`.
#[derive(Clone, Copy)]
pub(crate) struct MemoryArg(pub u64);

impl FromPyObject<'_, '_> for MemoryArg {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        parse("memory", &object.str()?.to_cow()?).map(|size: MemorySize| Self(size.0))
    }
}

/// The keywords that say how to read cells, ends and text, which every call takes.
#[derive(Clone, Default)]
pub(crate) struct Reading {
    pub options: ReadOptions,
    /// Whether `open`, `wall` or `costs` was given.
    pub names_cells: bool,
    /// Whether `/` was named as a cell or a delimiter.
    pub names_slash: bool,
    /// The side of a cell, and the x, y and yaw of the lower left corner.
    pub frame: Option<[f64; 4]>,
    pub snap: Option<f64>,
    pub clearance: Option<f64>,
}

impl Reading {
    /// `keywords` are those that the signature of `call` leaves over.
    pub fn new(call: &str, keywords: Option<&Bound<'_, PyDict>>) -> PyResult<Self> {
        let mut reading = Self::default();
        for (name, value) in keywords.into_iter().flatten() {
            let (options, given) = (&mut reading.options, Some(&value).filter(|value| !value.is_none()));
            match &*name.cast::<PyString>()?.to_cow()? {
                "open" => options.open = symbols(given)?,
                "wall" => options.wall = symbols(given)?,
                "costs" => options.costs = word("costs", given)?,
                "wall_bits" | "door_bits" if given.is_none() => {}
                "wall_bits" | "door_bits" if options.side_bits.is_some() => {
                    return Err(wrong("give wall_bits or door_bits, but not both"));
                }
                "wall_bits" => options.side_bits = word("wall_bits", given)?.map(SideBits::Walls),
                "door_bits" => options.side_bits = word("door_bits", given)?.map(SideBits::Doors),
                "cell" => options.cell = word_or_pair("cell", given, 'x')?,
                "units" if matches!(call, "read" | "solve_file") => {
                    options.units = word("units", given)?.unwrap_or_default()
                }
                "units" => return Err(wrong("units needs a file that has a frame; use Map.read or solve_file")),
                "frame" if call == "Map" => reading.frame = value.extract()?,
                "input_format" => options.format = word("input_format", given)?,
                "delimiter" => options.delimiter = word("delimiter", given)?,
                "header" => options.header = header("header", given)?,
                "snap" => reading.snap = reach("snap", value.extract()?)?,
                "clearance" => reading.clearance = reach("clearance", value.extract()?)?,
                name => {
                    return Err(PyTypeError::new_err(format!("{call}() got an unexpected keyword argument '{name}'")));
                }
            }
            reading.names_slash |= value.str()?.to_cow()?.contains('/');
            reading.names_cells = options.costs.is_some()
                || [&options.open, &options.wall].iter().any(|&named| *named != Symbols::default());
        }
        reading.options.check().map(|()| reading).map_err(exception)
    }

    /// Whether any of the keywords that only text and files have was given.
    pub fn describes_text(&self) -> bool {
        let ReadOptions { format, delimiter, header, .. } = self.options;
        format.is_some() || delimiter.is_some() || header.is_some()
    }
}

/// `open` or `wall`: text as the command takes it, a number, or several numbers.
fn symbols(given: Option<&Object<'_>>) -> PyResult<Symbols> {
    let Some(object) = given else { return Ok(Symbols::default()) };
    let text = |item: Object<'_>| match item.cast::<PyString>() {
        Ok(text) => Ok(text.to_string()),
        Err(_) if let Ok(integer) = item.extract::<i128>() => Ok(integer.to_string()),
        Err(_) => item.extract::<f64>().map(|number| number.to_string()),
    };
    let text = match object.try_iter().ok().filter(|_| !object.is_instance_of::<PyString>()) {
        Some(items) => {
            let items = items.map(|item| text(item?)).collect::<PyResult<Vec<_>>>()?;
            let are_characters = items.iter().all(|item| item.parse::<char>().is_ok_and(|one| !one.is_ascii_digit()));
            items.join(if are_characters { "" } else { "," })
        }
        None => text(object.clone())?,
    };
    Ok(text.as_str().into())
}

/// A bool, or the command's word for one.
pub(crate) fn header(name: &'static str, given: Option<&Object<'_>>) -> PyResult<Option<bool>> {
    let header = |object: &Object<'_>| match &*object.str()?.to_cow()? {
        "True" | "yes" => Ok(true),
        "False" | "no" => Ok(false),
        _ => Err(wrong(format!("{name} is {}; give True or False", object.repr()?))),
    };
    given.map(header).transpose()
}

/// The argument `name`, as the command reads its option.
pub(crate) fn parse<T: FromStr<Err: Display>>(name: &'static str, text: &str) -> PyResult<T> {
    text.parse().map_err(|cause| Argument(name, None).exception(cause))
}

/// As [`parse`], for an argument that may be left out.
pub(crate) fn word<T: FromStr<Err: Display>>(name: &'static str, given: Option<&Object<'_>>) -> PyResult<Option<T>> {
    given.map(|object| parse(name, &object.str()?.to_cow()?)).transpose()
}

/// As [`word`], for an argument that may also be two numbers, which the command takes with `sign` between them.
pub(crate) fn word_or_pair<T: FromStr<Err: Display>>(
    name: &'static str,
    given: Option<&Object<'_>>,
    sign: char,
) -> PyResult<Option<T>> {
    match given.and_then(|object| object.extract::<[f64; 2]>().ok()) {
        Some([first, second]) => parse(name, &format!("{first}{sign}{second}")).map(Some),
        None => word(name, given),
    }
}

/// As [`word`], for an argument that may also be a list, whose items the command takes with the first of `signs`
/// between them. Lists in that list take the next.
pub(crate) fn listed<T: FromStr<Err: Display>>(
    name: &'static str,
    given: Option<&Object<'_>>,
    signs: &[&str],
) -> PyResult<Option<T>> {
    fn joined(object: &Object<'_>, signs: &[&str]) -> PyResult<String> {
        match object.try_iter().ok().filter(|_| !object.is_instance_of::<PyString>()).zip(signs.split_first()) {
            Some((items, (sign, later))) => {
                Ok(items.map(|item| joined(&item?, later)).collect::<PyResult<Vec<_>>>()?.join(sign))
            }
            None => Ok(object.str()?.to_string()),
        }
    }
    given.map(|object| parse(name, &joined(object, signs)?)).transpose()
}

/// The `shard` argument: part I, from 1, of N.
pub(crate) fn shard_of((part, count): (u32, u32)) -> PyResult<Shard> {
    let shard = part.checked_sub(1).and_then(|index| Shard::new(index, count));
    shard.ok_or_else(|| wrong(format!("shard is ({part}, {count}); give (I, N), where I is from 1 to N")))
}

pub(crate) fn positive(name: &str, count: i64) -> PyResult<NonZero<usize>> {
    let positive = usize::try_from(count).ok().and_then(NonZero::new);
    positive.ok_or_else(|| wrong(format!("{name} is {count}; give 1 or more")))
}

/// The `ValueError` for an argument that makes no sense.
pub(crate) fn wrong(cause: impl Into<String>) -> PyErr {
    exception(Error::usage(cause.into()))
}

/// A distance or a radius, if it was given.
pub(crate) fn reach(name: &str, given: Option<f64>) -> PyResult<Option<f64>> {
    match given {
        Some(length) if length < 0.0 || length.is_nan() => Err(wrong(format!("{name} is {length}; give 0 or more"))),
        _ => Ok(given),
    }
}
