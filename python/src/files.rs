//! What is behind `solve_file`, and the partitions of `mazemill.dask.solve`.

use std::num::NonZero;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use super::options::{MovesArg, Rule, choice, shard_of, word_or_pair};
use super::results::{self, Length, Object};
use super::watch::Running;
use crate::error::Error;
use crate::grid::{Answer, Distance, Moves, Question, Table};
use crate::pipeline::{self, Batch, Questions, Shard, SolveOptions, Summary};
use crate::read::{Input, ReadOptions};
use crate::stream;
use crate::write::Column;

/// The distance of a record that is invalid, which must not pass for one that has no path.
const INVALID: i32 = -2;

/// Files of mazes, and how to solve them.
#[pyclass(frozen, module = "mazemill._native")]
pub(super) struct Files {
    inputs: Vec<PathBuf>,
    queries: Option<PathBuf>,
    has_queries: bool,
    /// The files as they were first opened, since a stream can be opened only once.
    opened: Mutex<Option<Questions>>,
    rule: Rule,
    read: ReadOptions,
    columns: Vec<Column>,
}

#[pymethods]
impl Files {
    #[new]
    #[pyo3(signature = (
        inputs, *, columns=None, moves=None, corners=None, prefer=None, source=None, target=None, open=None,
        wall=None, queries=None,
    ))]
    fn new(
        inputs: Vec<PathBuf>,
        columns: Option<Vec<String>>,
        moves: Option<MovesArg>,
        corners: Option<&str>,
        prefer: Option<&str>,
        source: Option<&Object<'_>>,
        target: Option<&Object<'_>>,
        open: Option<&str>,
        wall: Option<&str>,
        queries: Option<PathBuf>,
    ) -> PyResult<Self> {
        let read = ReadOptions {
            source: source.map(|end| word_or_pair("source", end, ',')).transpose()?,
            target: target.map(|end| word_or_pair("target", end, ',')).transpose()?,
            open: open.unwrap_or_default().into(),
            wall: wall.unwrap_or_default().into(),
            ..ReadOptions::default()
        };
        let questions = Questions::open(&inputs, queries.as_deref(), &read)?;
        let columns = match columns {
            Some(names) => names.iter().map(|name| choice("columns", name)).collect::<Result<_, _>>()?,
            None => questions.usual_columns(),
        };
        let rule = Rule::new(moves.unwrap_or(MovesArg(questions.usual_moves())), corners, prefer)?;
        Ok(Self {
            inputs,
            queries,
            has_queries: questions.are_queries(),
            opened: Mutex::new(Some(questions)),
            rule,
            read,
            columns,
        })
    }

    /// The columns, with no rows.
    fn empty<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        self.columns_of(py, &[])
    }

    /// Whether the rows are queries. A shard of those finds its own first id.
    #[getter]
    fn has_queries(&self) -> bool {
        self.has_queries
    }

    /// Whether a shard of the first input can be reached without reading all that comes before it.
    fn can_split(&self) -> Result<bool, Error> {
        self.inputs.first().map_or(Ok(false), |path| Ok(Input::open(path, &self.read)?.is_seekable()))
    }

    /// The number of mazes in a shard, counted on one thread as a Dask task should be.
    fn count(&self, py: Python<'_>, shard: (u32, u32)) -> PyResult<u64> {
        Ok(py.detach(|| pipeline::count(&self.inputs, &self.read, shard_of(shard)?, NonZero::new(1)))?)
    }

    /// The columns, the number of invalid records, and what is wrong with the first few.
    #[pyo3(signature = (*, shard=None, first_id=None, threads=None, progress=None))]
    fn solve<'py>(
        &self,
        py: Python<'py>,
        shard: Option<(u32, u32)>,
        first_id: Option<u64>,
        threads: Option<i64>,
        progress: Option<&Object<'py>>,
    ) -> PyResult<(Bound<'py, PyDict>, u64, Vec<String>)> {
        let (running, shard) = (Running::new(threads, progress)?, shard.map(shard_of).transpose()?);
        let options = SolveOptions {
            solver: self.rule.solver(),
            read: self.read.clone(),
            columns: self.columns.clone(),
            csv: false,
            shard,
            first_id,
            threads: running.threads,
            ..SolveOptions::default()
        };
        let mut tables = Vec::new();
        let summary = running.watch(py, self.bytes_in(shard.unwrap_or(Shard::WHOLE)), |watch| {
            let emit = |batch: &Batch, summary: &Summary| {
                tables.push(batch.table.clone());
                watch.reach(summary.input_bytes)
            };
            let opened = self.opened.lock().unwrap_or_else(PoisonError::into_inner).take();
            opened
                .map_or_else(|| Questions::open(&self.inputs, self.queries.as_deref(), &self.read), Ok)?
                .solve(&options, emit)
        })?;
        Ok((self.columns_of(py, &tables)?, summary.invalid, summary.problems.iter().map(ToString::to_string).collect()))
    }
}

impl Files {
    fn bytes_in(&self, shard: Shard) -> Option<u64> {
        let row_files = self.queries.as_ref().map_or(&self.inputs[..], std::slice::from_ref);
        let part = shard.range(row_files.iter().map(|path| stream::file_size(path)).sum::<Option<u64>>()?);
        Some(part.end - part.start)
    }

    fn columns_of<'py>(&self, py: Python<'py>, tables: &[Table]) -> PyResult<Bound<'py, PyDict>> {
        let columns = PyDict::new(py);
        for &column in &self.columns {
            py.check_signals()?;
            columns.set_item(column.name(), array_of(py, column, tables, self.rule.moves)?)?;
        }
        Ok(columns)
    }
}

fn array_of<'py>(py: Python<'py>, column: Column, tables: &[Table], moves: Moves) -> PyResult<Object<'py>> {
    let rows = || tables.iter().flat_map(|table| (0..table.answers.len()).map(move |row| (table, row)));
    let answers = || tables.iter().flat_map(|table| table.answers.iter().copied());
    let questions = || tables.iter().flat_map(|table| table.questions.iter().copied());
    let numbers = |of: fn(Question) -> u32| {
        results::column(py, questions().map(|question| question.map_or(INVALID, |question| of(question).cast_signed())))
    };
    Ok(match column {
        Column::Id => results::column(py, rows().map(|(table, row)| (table.first_id + row as u64).cast_signed())),
        Column::File => {
            let repeated = |table: &Table| std::iter::repeat_n(PyString::intern(py, &table.file), table.answers.len());
            results::strings(py, tables.iter().flat_map(repeated))
        }
        Column::Name => results::texts(py, rows().map(|(table, row)| table.names.get(row))),
        Column::Rows => numbers(|question| question.rows),
        Column::Cols => numbers(|question| question.cols),
        Column::SourceRow => numbers(|question| question.source.row),
        Column::SourceCol => numbers(|question| question.source.col),
        Column::TargetRow => numbers(|question| question.target.row),
        Column::TargetCol => numbers(|question| question.target.col),
        Column::Distance if moves.is_octile() => results::column(py, answers().map(length::<f64>)),
        Column::Distance => results::column(py, answers().map(length::<i32>)),
        Column::Status => {
            let known = [Answer::Found(Distance::default()), Answer::Unreachable, Answer::Blocked].map(Answer::status);
            let words = Vec::from_iter(known.into_iter().chain(["invalid"]).map(|word| PyString::new(py, word)));
            let index = |answer: Option<Answer>| {
                known.iter().take_while(|&&word| Some(word) != answer.map(Answer::status)).count()
            };
            results::strings(py, answers().map(|answer| words[index(answer)].clone()))
        }
        Column::Expected => results::column(
            py,
            questions().map(|question| {
                question.and_then(|question| question.expected).map_or(f64::NAN, |stated| stated.value())
            }),
        ),
        Column::Path => {
            let path = |(table, row): (&Table, usize)| {
                let source = table.questions[row].map(|question| question.source).unwrap_or_default();
                let found = table.answers[row].and_then(Answer::distance).is_some();
                results::path(py, found, source, table.paths.get(row)).unbind()
            };
            results::column(py, rows().map(path))
        }
        Column::Directions => {
            let letters =
                |(table, row): (&Table, usize)| Vec::from_iter(table.paths.get(row).iter().map(|step| step.letter()));
            results::texts(py, rows().map(letters))
        }
    })
}

fn length<T: Length + From<i32>>(answer: Option<Answer>) -> T {
    answer.map_or(INVALID.into(), |answer| T::of(answer.distance()))
}
