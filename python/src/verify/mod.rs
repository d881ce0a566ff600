//! `verify`, and the rewards for language models.

mod ids;
mod judge;
mod predictions;
mod texts;
mod training;

use std::ops::Range;

use mazemill::pipeline::Meaning;
use mazemill::score::{Scorer, Verdict};
use mazemill::table::{self, Scored, VerdictColumn};
use mazemill::{DistanceType, Keyword, Solver};
use numpy::PyArray1;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use self::ids::Ids;
use self::judge::Judge;
use self::predictions::{Form, PredictionReader};
pub(crate) use self::training::{pass_at_k, rewards};
use crate::array::Borrows;
use crate::broadcast::Broadcast;
use crate::call::{Call, Worker};
use crate::columns::Columns;
use crate::ends::Ends;
use crate::errors::exception;
use crate::options::{MovesArg, Reading, parse, word, wrong};
use crate::watch::{Limits, Watcher};
use crate::{Object, results};

/// An argument for which `None` is a value like any other.
#[derive(Default)]
pub(crate) struct Given<'py>(Option<Object<'py>>);

impl<'py> FromPyObject<'_, 'py> for Given<'py> {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        Ok(Self(Some(object.to_owned())))
    }
}

/// Scores a predicted path for each maze. Give one of `predictions`, `texts`, `actions` and `policies`.
///
/// Args:
///     predictions: For each maze, a string of directions, an (L, 2) array of cells, an (H, W) mask of the path's
///         cells, (2, H, W) scores for a mask, or HRM's (H*W,) tokens or their scores. None, or an empty one, claims
///         that there is no path. In one (N, L, 2) array, (-1, -1) pads the ends. One that cannot be read has the
///         reason "malformed".
///     moves: By default those that a table of prompts states, or else 4.
///     texts: A language model's strings or chat messages. Only the final answer counts.
///     actions: (N, L) integers, ended by any value that is no move, or (N, L, A) scores.
///     policies: (N, H, W) actions or (N, A, H, W) scores, which are followed from the source.
///     ids: The number of the maze that each prediction is for, so that a maze may have several.
///     base: 1 if cells are counted from 1.
///     order: The move that each action from 0 stands for. By default "UDLR", and then "QEZC" for diagonals.
///     answer: "distance" if the texts were asked for that, and not for a path.
///     layout: With "tokens" a path may count nodes, and with "neural-astar" a mask may leave out the target.
///     columns: The columns to give, which may also be "id", "sample", "prefix" and "remaining".
///
/// The other arguments are those of `paths`.
///
/// Returns:
///     A `Table` of (N,) arrays, or a dict of scalars for one question: "valid" (a legal path), "optimal" (any shortest
///     path), "exact" (the preferred one), "length" (-1 unless it is a legal path), "distance", and "reason" (why it is
///     not optimal, or ""). Rightly claiming that there is no path is valid, optimal and exact. With `ids` there is a
///     row for each prediction, which also has "id" and "sample".
#[pyfunction]
#[pyo3(
    signature = (
        grids, sources=None, targets=None, predictions=Given::default(), moves=None, *,
        texts=None, actions=None, policies=None, ids=None, base=None, order=None, answer=None, layout=None,
        columns=None, corners=None, prefer=None, threads=None, progress=None, **reading,
    ),
    text_signature = "(grids, sources=None, targets=None, predictions=..., moves=None, *, \
                      texts=None, actions=None, policies=None, ids=None, base=None, order=None, answer=None, \
                      layout=None, columns=None, corners=None, prefer=None, threads=None, progress=None, \
                      costs=None, open=None, wall=None, wall_bits=None, door_bits=None, \
                      input_format=None, delimiter=None, header=None, cell=None, snap=None, clearance=None)"
)]
pub(crate) fn verify<'py>(
    grids: &Object<'py>,
    sources: Option<&Object<'py>>,
    targets: Option<&Object<'py>>,
    predictions: Given<'py>,
    moves: Option<MovesArg>,
    texts: Option<&Object<'py>>,
    actions: Option<&Object<'py>>,
    policies: Option<&Object<'py>>,
    ids: Option<&Object<'py>>,
    base: Option<u8>,
    order: Option<&Object<'py>>,
    answer: Option<&Object<'py>>,
    layout: Option<&Object<'py>>,
    columns: Option<Vec<String>>,
    corners: Option<&str>,
    prefer: Option<&str>,
    threads: Option<i64>,
    progress: Option<&Object<'py>>,
    reading: Option<&Bound<'py, PyDict>>,
) -> PyResult<Bound<'py, PyDict>> {
    let (py, borrows, prompted) = (grids.py(), &Borrows::default(), training::prompt_rules(grids)?);
    let rules = moves.or(prompted.map(|rules| MovesArg(rules.moves))).unwrap_or_default().rules(corners, prefer)?;
    if let Some(prompted) = prompted.filter(|prompted| prompted.moves != rules.moves) {
        return Err(wrong(format!("the prompts have the rules \"{prompted}\"; leave out moves and corners")));
    }
    let (form, given) = only_form([predictions.0.as_ref(), texts, actions, policies])?;
    let (columns, mut meaning) = (columns_of(columns, ids.is_some())?, Meaning::default());
    (meaning.base, meaning.order) = (base, word("order", order)?);
    (meaning.answer, meaning.layout) = (word("answer", answer)?, word("layout", layout)?);
    let are_actions = matches!(form, Form::Actions | Form::Policies);
    meaning.check(form == Form::Paths, form == Form::Texts, are_actions).map_err(exception)?;
    meaning.answer = meaning.answer.or(prompted.map(|rules| rules.answer));

    let (sources, targets) = (Ends::new("sources", sources, borrows)?, Ends::new("targets", targets, borrows)?);
    let questions = Broadcast::new(grids, Some(sources), targets, Reading::new("verify", reading)?, borrows)?;
    let ids = ids.map(|ids| Ids::new(ids, questions.len())).transpose()?;
    let (count, distances) = (ids.as_ref().map(Ids::len).or(questions.count), questions.distance_type(rules.moves));
    let reader = PredictionReader { form, size: questions.common_size(), borrows };
    let predictions = if count.is_some() { reader.many(given)? } else { reader.one(given)? };
    if let Some(count) = count.filter(|&count| count != predictions.len()) {
        let (found, what) = (predictions.len(), if ids.is_some() { "ids" } else { "mazes" });
        return Err(form.argument().exception(format_args!("there are {found} for {count} {what}; give one for each")));
    }

    let call = Call { questions, rules, watcher: Watcher::new(Limits::new(threads, None)?, progress)? };
    let work = |Worker { loaded, .. }: &mut Worker, run: Range<usize>, ()| {
        let mut scorer = Scorer::new(Solver::new(rules));
        scorer.set_conventions(meaning.conventions());
        scorer.find_remaining(columns.contains(&VerdictColumn::Remaining));
        let (mut judge, mut rows) = (Judge::new(scorer, form), Vec::with_capacity(run.len()));
        for maze in run {
            call.questions.load(maze, loaded)?;
            let own = [maze];
            for (sample, &index) in ids.as_ref().map_or(&own[..], |ids| ids.of(maze)).iter().enumerate() {
                let verdict = Some(judge.score(&loaded.maze, &predictions, index, sample)?);
                rows.push(Scored { id: maze as u64, sample: sample as u64, verdict });
            }
        }
        // A table of one row would take longer than scoring it.
        Ok((count.map(|_| table::verdicts(&columns, &rows, distances)), rows.first().and_then(|row| row.verdict)))
    };
    let (mut scores, mut only) = (None, None);
    call.run(py, drop, work, |(batch, first)| {
        only = first.filter(|_| count.is_none());
        batch.map_or(Ok(()), |batch| scores.get_or_insert_with(|| Columns::new(&batch.schema())).push(&batch))
    })?;
    call.questions.warn(py)?;
    if let Some(verdict) = only {
        return scalars(py, &columns, verdict, distances);
    }
    let table = scores.expect("every call has a job").into_dict(py)?;
    if let Some(places) = ids.map(|ids| PyArray1::from_vec(py, ids.places())) {
        table.copy()?.iter().try_for_each(|(name, column)| table.set_item(name, column.get_item(&places)?))?;
    }
    Ok(table)
}

/// The one argument that holds predictions, of those for each [`Form`].
fn only_form<'a, 'py>(given: [Option<&'a Object<'py>>; 4]) -> PyResult<(Form, &'a Object<'py>)> {
    let forms = [Form::Paths, Form::Texts, Form::Actions, Form::Policies].into_iter().zip(given);
    let mut given = forms.filter_map(|(form, object)| Some((form, object?)));
    // Beside another argument, None is no claim.
    let several = given.clone().count() > 1;
    match (given.find(|(_, object)| !several || !object.is_none()), given.next()) {
        (Some(only), None) => Ok(only),
        _ => Err(PyTypeError::new_err("verify() takes exactly one of predictions, texts, actions and policies")),
    }
}

fn columns_of(names: Option<Vec<String>>, has_ids: bool) -> PyResult<Vec<VerdictColumn>> {
    match names {
        Some(names) if names.is_empty() => Err(wrong("columns is empty; name at least one")),
        Some(names) => names.iter().map(|name| parse("columns", name)).collect(),
        None => Ok(VerdictColumn::defaults(has_ids).split_off(usize::from(!has_ids))),
    }
}

/// What `verify` returns for a single question.
fn scalars<'py>(
    py: Python<'py>,
    columns: &[VerdictColumn],
    verdict: Verdict,
    distances: DistanceType,
) -> PyResult<Bound<'py, PyDict>> {
    let row = PyDict::new(py);
    for column in columns {
        let value = match column {
            VerdictColumn::Valid => verdict.is_valid().into_bound_py_any(py),
            VerdictColumn::Optimal => verdict.is_optimal().into_bound_py_any(py),
            VerdictColumn::Exact => verdict.is_exact().into_bound_py_any(py),
            VerdictColumn::Length => results::number(py, verdict.cost, distances),
            VerdictColumn::Distance => results::number(py, verdict.least_cost, distances),
            VerdictColumn::Remaining => results::number(py, verdict.remaining, distances),
            VerdictColumn::Prefix => verdict.prefix.into_bound_py_any(py),
            VerdictColumn::Reason => {
                verdict.reason.map_or_else(String::new, |why| why.to_string()).into_bound_py_any(py)
            }
            // The id and the sample.
            _ => 0.into_bound_py_any(py),
        };
        row.set_item(column.word(), value?)?;
    }
    Ok(row)
}
