//! What is behind `generate`: the options of a dataset, and its arrays.

use std::num::NonZero;
use std::ops::ControlFlow::Continue;

use mazemill::Moves;
use mazemill::dataset::{Recipe, Share, Splits};
use mazemill::pipeline::{self, Colours, GenerateOptions, Layout, Legend, Shard, TableOptions};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::Object;
use crate::batches::{Batches, Plan};
use crate::columns::Columns;
use crate::errors::{Argument, exception};
use crate::options::{MovesArg, listed, parse, positive, shard_of, word, word_or_pair, wrong};
use crate::watch::{Limits, Watcher};

/// A dataset that is yet to be made.
#[pyclass(frozen, module = "mazemill._native")]
pub(crate) struct Dataset {
    options: GenerateOptions,
    tables: TableOptions,
    /// No rows.
    empty: Columns,
}

#[pymethods]
impl Dataset {
    #[new]
    #[pyo3(signature = (
        count, seed, split, shard, *, kind=None, size=None, walls=None, loops=None, costs=None, endpoints="random",
        unsolvable=0.0, min_length=None, max_length=None, balance=None, unique_path=false, largest_component=false,
        allow_repeats=false, shared_stream=false, labels=Vec::new(), moves=None, corners=None, prefer=None,
        layout=None, template=None, legend=None, answer=None, pixels=None, solution=false, colours=None,
    ))]
    fn new(
        count: Option<i64>,
        seed: u64,
        split: Option<Vec<(String, f64)>>,
        shard: Option<(u32, u32)>,
        kind: Option<&Object<'_>>,
        size: Option<&Object<'_>>,
        walls: Option<&Object<'_>>,
        loops: Option<&Object<'_>>,
        costs: Option<&Object<'_>>,
        endpoints: &str,
        unsolvable: f64,
        min_length: Option<u32>,
        max_length: Option<u32>,
        balance: Option<&Object<'_>>,
        unique_path: bool,
        largest_component: bool,
        allow_repeats: bool,
        shared_stream: bool,
        labels: Vec<String>,
        moves: Option<MovesArg>,
        corners: Option<&str>,
        prefer: Option<&str>,
        layout: Option<&Object<'_>>,
        template: Option<String>,
        legend: Option<&Object<'_>>,
        answer: Option<&Object<'_>>,
        pixels: Option<i64>,
        solution: bool,
        colours: Option<&Object<'_>>,
    ) -> PyResult<Self> {
        let not_a_share = || wrong(format!("unsolvable is {unsolvable}; give a fraction from 0 to 1"));
        let (mut recipe, kinds) = (Recipe::default(), listed::<String>("kind", kind, &[","])?);
        let kinds = kinds.iter().flat_map(|kinds| kinds.split(',')).map(|kind| parse("kind", kind));
        recipe.set_kinds(kinds.collect::<PyResult<Vec<_>>>()?);
        recipe.set_walls(listed("walls", walls, &["-"])?);
        recipe.set_loops(listed("loops", loops, &["-"])?.unwrap_or_default());
        recipe.size = word_or_pair("size", size, 'x')?.unwrap_or_default();
        (recipe.costs, recipe.endpoints) = (word("costs", costs)?, parse("endpoints", endpoints)?);
        recipe.unsolvable = Share::new(unsolvable).ok_or_else(not_a_share)?;
        recipe.balance = listed("balance", balance, &[",", "-"])?.unwrap_or_default();
        (recipe.min_length, recipe.max_length) = (min_length, max_length);
        (recipe.unique_path, recipe.largest_component) = (unique_path, largest_component);

        let (mut options, mut tables) = (GenerateOptions::default(), TableOptions::default());
        tables.layout = word("layout", layout)?;
        let moves = moves.unwrap_or(MovesArg(tables.layout.map_or(Moves::Four, Layout::default_moves)));
        (options.recipe, options.seed, options.rules) = (recipe, seed, moves.rules(corners, prefer)?);
        options.count = count.map(u64::try_from).transpose().map_err(|_| wrong("count is negative"))?;
        let splits = split.map(Splits::new).transpose();
        options.splits = splits.map_err(|cause| Argument("split", None).exception(cause))?.unwrap_or_default();
        options.labels = labels.iter().map(|label| parse("labels", label)).collect::<PyResult<_>>()?;
        options.shard = shard.map_or(Ok(Shard::WHOLE), shard_of)?;
        (options.allow_repeats, options.shared_stream) = (allow_repeats, shared_stream);

        let shaping = &mut options.layout_options;
        (shaping.template, shaping.solution, shaping.answer) = (template, solution, word("answer", answer)?);
        (shaping.legend, shaping.colours) = (listed("legend", legend, &[","])?, listed("colours", colours, &[","])?);
        let pixels = pixels.map(|pixels| positive("pixels", pixels)).transpose()?;
        shaping.pixels = pixels.map(|pixels| pixels.try_into().unwrap_or(NonZero::<u32>::MAX));
        let empty = Columns::new(&tables.empty_table(&options).map_err(exception)?.schema());
        Ok(Self { options, tables, empty })
    }

    /// The mazes of each split.
    fn counts(&self) -> Vec<u64> {
        self.options.counts().unwrap_or_default()
    }

    /// The arrays, with no rows.
    fn empty<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        self.empty.clone().into_dict(py)
    }

    /// The arrays of each split.
    #[pyo3(signature = (threads, progress))]
    fn make<'py>(
        &self,
        py: Python<'py>,
        threads: Option<i64>,
        progress: Option<&Object<'py>>,
    ) -> PyResult<Vec<Bound<'py, PyDict>>> {
        let (watcher, mut options) = (Watcher::new(Limits::new(threads, None)?, progress)?, self.options.clone());
        let counts = options.counts().ok_or_else(|| wrong("give count, or batch_size for an iterator"))?;
        let mut splits = vec![self.empty.clone(); counts.len()];
        for (columns, &count) in splits.iter_mut().zip(&counts) {
            columns.reserve(count as usize, "give batch_size, or write a file with the command")?;
        }
        watcher.watch(py, Some(counts.iter().sum::<u64>() as usize), |context| {
            options.context = context.clone();
            pipeline::generate_tables(&options, self.tables, |batch, split| splits[split].push(batch).map(Continue))
        })?;
        splits.into_iter().map(|columns| columns.into_dict(py)).collect()
    }

    /// An iterator over one split, `size` mazes at a time, after the first `done`.
    fn batches(&self, size: i64, split: usize, threads: Option<i64>, done: u64) -> PyResult<Batches> {
        let (size, limits) = (positive("batch_size", size)?.get(), Limits::new(threads, None)?);
        let mut plan =
            Plan { options: self.options.clone(), tables: self.tables, empty: self.empty.clone(), limits, size };
        (plan.tables.only, plan.tables.skip) = (Some(split), done);
        Ok(Batches::new(plan))
    }
}

/// The symbols of a legend, and what stands between two cells.
#[pyfunction]
pub(crate) fn symbols(legend: Option<&Object<'_>>) -> PyResult<([String; 4], &'static str)> {
    let legend: Legend = listed("legend", legend, &[","])?.unwrap_or_default();
    Ok((legend.symbols().clone(), legend.separator()))
}

/// The red, green and blue of each colour.
#[pyfunction]
pub(crate) fn palette(colours: Option<&Object<'_>>) -> PyResult<[[u32; 3]; 5]> {
    let colours: Colours = listed("colours", colours, &[","])?.unwrap_or_default();
    Ok(colours.get().map(|colour| colour.map(u32::from)))
}
