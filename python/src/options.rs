//! The arguments that choose a solver, and others that are words.

use std::fmt::Display;
use std::str::FromStr;

use clap::ValueEnum;
use pyo3::prelude::*;

use crate::error::Error;
use crate::grid::{MoveKind, Moves, Preference};
use crate::pipeline::Shard;
use crate::search::Solver;

/// The `moves` argument: 4, 8 or `"octile"`, each with its usual corner rule.
#[derive(Clone, Copy, Default)]
pub(super) struct MovesArg(pub Moves);

impl FromPyObject<'_, '_> for MovesArg {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        match MoveKind::from_str(&object.str()?.to_cow()?, false) {
            Ok(kind) => Ok(Self(kind.with_default_corners())),
            Err(_) => Err(Error::usage(format!("moves is {}; give 4, 8 or \"octile\"", object.repr()?)).into()),
        }
    }
}

/// All that a solver is made from.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Rule {
    pub moves: Moves,
    preference: Preference,
}

impl Rule {
    pub fn new(MovesArg(moves): MovesArg, corners: Option<&str>, prefer: Option<&str>) -> Result<Self, Error> {
        let moves = moves.with_corners(corners.map(|word| choice("corners", word)).transpose()?);
        let moves = moves.ok_or_else(|| Error::Usage("corners needs moves=8 or moves=\"octile\"".into()))?;
        Ok(Self { moves, preference: prefer.map(|letters| parse("prefer", letters)).transpose()?.unwrap_or_default() })
    }

    pub fn solver(self) -> Solver {
        Solver::new(self.moves).prefer(self.preference)
    }
}

/// The argument `name`, as the command reads its option.
fn parse<T: FromStr<Err: Display>>(name: &str, text: &str) -> Result<T, Error> {
    text.parse().map_err(|cause| Error::usage(format!("{name}: {cause}")))
}

/// As [`parse`], for an argument that may also be two numbers, which the command takes with `sign` between them.
pub(super) fn word_or_pair<T: FromStr<Err: Display>>(name: &str, object: &Bound<'_, PyAny>, sign: char) -> PyResult<T> {
    let text = match object.extract::<[i64; 2]>() {
        Ok([first, second]) => format!("{first}{sign}{second}"),
        Err(_) => object.str()?.to_string(),
    };
    Ok(parse(name, &text)?)
}

/// The argument `name`, which is one of a few words.
pub(super) fn choice<T: ValueEnum>(name: &str, word: &str) -> Result<T, Error> {
    T::from_str(word, true).map_err(|_| {
        let words =
            T::value_variants().iter().filter_map(|value| Some(value.to_possible_value()?.get_name().to_owned()));
        Error::usage(format!("{name}: {word:?} is not one of {}", Vec::from_iter(words).join(", ")))
    })
}

/// The `shard` argument: part I, from 1, of N.
pub(super) fn shard_of((part, count): (u32, u32)) -> Result<Shard, Error> {
    let shard = part.checked_sub(1).and_then(|index| Shard::new(index, count));
    shard.ok_or_else(|| Error::usage(format!("shard is ({part}, {count}); give (I, N), where I is from 1 to N")))
}
