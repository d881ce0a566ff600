//! The `grids` argument, in all its forms.

use std::io::Cursor;

use mazemill::read::{Input, ReadOptions};
use mazemill::{Error, Grid, Maze};
use numpy::{PyUntypedArray, PyUntypedArrayMethods};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyBytes, PyDict, PyString};

use crate::array::{Array, Borrows, NumpyArray, Packer, as_array, holds_objects, is_list, shape_text, squeezed};
use crate::errors::{Argument, exception, worded_for_arrays};
use crate::options::{Reading, wrong};
use crate::{Object, arrow};

pub(crate) enum Grids<'a> {
    /// One maze, or a stack of matrices.
    One(Item<'a>),
    Each(Vec<Item<'a>>),
}

pub(crate) enum Item<'a> {
    Numbers(Array<'a>),
    /// A maze from text or from a table, with the ends that it has there.
    Read(Maze),
}

impl<'a> Grids<'a> {
    /// How many there are, unless this is a single grid.
    #[inline]
    pub fn count(&self) -> Option<usize> {
        match self {
            Self::One(Item::Numbers(array)) if array.ndim == 3 => Some(array.shape[0]),
            Self::One(_) => None,
            Self::Each(items) => Some(items.len()),
        }
    }

    /// The item that holds the grid at `index`.
    #[inline]
    pub fn item(&self, index: usize) -> &Item<'a> {
        match self {
            Self::One(item) => item,
            Self::Each(items) => &items[index],
        }
    }
}

impl Item<'_> {
    /// The rows and the columns.
    #[inline]
    pub fn size(&self) -> [usize; 2] {
        match self {
            Self::Numbers(array) => [array.shape[1], array.shape[2]],
            Self::Read(maze) => [maze.grid.rows() as usize, maze.grid.cols() as usize],
        }
    }

    /// Puts the grid at `index`, which is called `which`, in `maze`, with any ends that it has.
    #[inline]
    pub fn load(&self, index: usize, which: Argument, packer: &mut Packer, maze: &mut Maze) -> Result<(), Error> {
        match self {
            Self::Read(read) => maze.clone_from(read),
            Self::Numbers(array) => packer.pack(array, index, &mut maze.grid).map_err(|(cell, cause)| {
                which.error(format_args!("at ({}, {}): {}", cell.row, cell.col, worded_for_arrays(&cause.into())))
            })?,
        }
        Ok(())
    }
}

/// What it takes to read one call's grids.
pub(crate) struct GridReader<'a, 'py, 'call> {
    pub borrows: &'a Borrows<'py>,
    pub reading: &'call Reading,
    /// Tells the options for text what the call says about the ends.
    pub set_ends: &'call dyn Fn(&mut ReadOptions),
    /// How many sources and targets there are.
    pub end_counts: [Option<usize>; 2],
}

impl<'a, 'py> GridReader<'a, 'py, '_> {
    pub fn read(&self, name: &'static str, object: &Object<'py>) -> PyResult<Grids<'a>> {
        let grids = self.grids(Argument(name, None), object)?;
        if self.reading.describes_text() && grids.count() != Some(0) && matches!(grids.item(0), Item::Numbers(_)) {
            return Err(wrong(format!("input_format, delimiter and header describe text, but {name} holds numbers")));
        }
        Ok(grids)
    }

    fn grids(&self, argument: Argument, object: &Object<'py>) -> PyResult<Grids<'a>> {
        let py = object.py();
        if let Ok(text) = object.cast::<PyString>() {
            return self.text(py, argument, text.to_cow()?.into_owned());
        }
        if is_list(object) {
            let items = object.try_iter()?.collect::<PyResult<Vec<_>>>()?;
            if let Some(grids) = self.list(py, argument, &items)? {
                return Ok(grids);
            }
        } else if has_column(object, "grid") {
            let file = if is_padded(object) { archive_of(&padded_columns(object)?)? } else { arrow::file_of(object)? };
            return self.mazes(py, argument, file).map(Grids::Each);
        } else if let Some(drawings) = text_column(object, "maze")? {
            return self.mazes(py, argument, arrow::file_of_grids(drawings)?).map(Grids::Each);
        }
        let array = as_array(object, argument)?;
        if holds_objects(&array) && !is_list(object) {
            return self.grids(argument, &array.call_method0(intern!(py, "tolist"))?);
        }
        let array = self.without_channel(argument, array)?;
        let (&[rows, cols] | &[_, rows, cols]) = array.shape() else {
            let shape = shape_text(array.shape());
            return Err(argument.exception(format_args!("the shape is {shape}; give (H, W) or (N, H, W)")));
        };
        if rows == 0 || cols == 0 {
            return Err(argument.exception(format_args!("a grid of {rows}x{cols} has no cells")));
        }
        Grid::check_size(rows as u64, cols as u64).map_err(|size| argument.exception(size))?;
        if self.reading.options.cell.is_some() {
            return self.in_cells(argument, &array);
        }
        Ok(Grids::One(Item::Numbers(self.borrows.read(array, argument)?)))
    }

    /// Makes a cell of each block of numbers, as for an `.npz`. The size of each grid is known only then.
    fn in_cells(&self, argument: Argument, array: &NumpyArray<'py>) -> PyResult<Grids<'a>> {
        let (py, shape) = (array.py(), array.shape());
        // With all four axes, no shape can be taken for another.
        let stack = array.call_method1("reshape", (-1, shape[shape.len() - 2], shape[shape.len() - 1], 1))?;
        let mut items = self.mazes(py, argument, archive_of(&[("grid", stack)].into_py_dict(py)?)?)?;
        let is_one = items.len() == 1 && (shape.len() == 2 || argument.1.is_some());
        Ok(if is_one { Grids::One(items.remove(0)) } else { Grids::Each(items) })
    }

    /// The grids of a list, unless it is rows of numbers.
    fn list(&self, py: Python<'py>, argument: Argument, items: &[Object<'py>]) -> PyResult<Option<Grids<'a>>> {
        if items.first().is_some_and(|first| first.is_instance_of::<PyBytes>()) {
            let advice = r#"give the whole table, or `table[["grid", "rows", "cols"]]`"#;
            return Err(argument.exception(format_args!("bytes do not say how long their rows are; {advice}")));
        }
        if let Some(lines) = lines_of(items) {
            if lines.iter().any(|line| self.has_joined_rows(line)) {
                return Ok(Some(Grids::Each(self.mazes(py, argument, arrow::file_of_grids(lines)?)?)));
            }
            return self.text(py, argument, lines.join("\n")).map(Some);
        }
        if argument.1.is_some() || items.first().is_some_and(|first| !is_grid(first, argument)) {
            return Ok(None);
        }
        if let Some(mazes) = self.plain_mazes(py, argument, items) {
            return Ok(Some(Grids::Each(mazes)));
        }
        let item = |(index, object)| self.item(Argument(argument.0, Some(index)), object);
        items.iter().enumerate().map(item).collect::<PyResult<_>>().map(|items| Some(Grids::Each(items)))
    }

    /// Reads strings of `S T . #` as one column, since finding out how a text is written takes longer than reading a
    /// maze. Gives nothing if there is any other item, or a fault, which is then told for that item.
    fn plain_mazes(&self, py: Python<'_>, argument: Argument, items: &[Object<'py>]) -> Option<Vec<Item<'a>>> {
        if items.len() < 2
            || self.reading.describes_text()
            || self.reading.names_cells
            || self.reading.options.cell.is_some()
        {
            return None;
        }
        let plain = |item: &Object<'_>| {
            item.extract::<String>().ok().filter(|text| is_plain_maze(text.trim_ascii().as_bytes()))
        };
        let file = arrow::file_of_grids(items.iter().map(plain).collect::<Option<_>>()?).ok()?;
        self.mazes(py, argument, file).ok()
    }

    fn item(&self, argument: Argument, object: &Object<'py>) -> PyResult<Item<'a>> {
        object.py().check_signals()?;
        let grids = self.grids(argument, object)?;
        match (grids.count(), grids) {
            (None | Some(1), Grids::One(item)) => Ok(item),
            _ => Err(argument.exception("an item of a list must be one grid, but this is several")),
        }
    }

    /// Drops the channel axis of `(N,H,W,1)`, `(N,1,H,W)` or `(H,W,1)`. The last is a stack of grids one cell wide only
    /// if there is an end for each.
    fn without_channel(&self, argument: Argument, array: NumpyArray<'py>) -> PyResult<NumpyArray<'py>> {
        let is_stack = |count| argument.1.is_none() && (count <= 1 || self.end_counts.contains(&Some(count)));
        match *array.shape() {
            [_, _, _, 1] => squeezed(&array, 3),
            [_, 1, _, _] => squeezed(&array, 1),
            [count, _, 1] if !is_stack(count) => squeezed(&array, 2),
            _ => Ok(array),
        }
    }

    fn text(&self, py: Python<'_>, argument: Argument, text: String) -> PyResult<Grids<'a>> {
        let file = if self.has_joined_rows(&text) { arrow::file_of_grids(vec![text])? } else { text.into_bytes() };
        let mut items = self.mazes(py, argument, file)?;
        Ok(if items.len() == 1 { Grids::One(items.remove(0)) } else { Grids::Each(items) })
    }

    /// Whether `text` is a maze as the `grid` column of a CSV file has it, with a `/` between rows.
    fn has_joined_rows(&self, text: &str) -> bool {
        !self.reading.names_slash && !text.contains(['\n', '{']) && text.contains('/')
    }

    /// The mazes of a file that is in memory.
    fn mazes(&self, py: Python<'_>, argument: Argument, file: Vec<u8>) -> PyResult<Vec<Item<'a>>> {
        let mut options = self.reading.options.clone();
        (self.set_ends)(&mut options);
        let records = py.detach(|| Input::from_reader(&argument.to_string(), Cursor::new(file), &options)?.read_all());
        let records = records.map_err(|error| exception(Error::usage(worded_for_arrays(&error.message()))))?;
        Ok(records.into_iter().map(|record| Item::Read(record.maze)).collect())
    }
}

/// Whether `text` is one maze, in lines of `S T . #`. The loops have no branches, so that they become vectors.
pub(crate) fn is_plain_maze(text: &[u8]) -> bool {
    let is_known = |byte: u8| (byte == b'S') | (byte == b'T') | (byte == b'.') | (byte == b'#') | (byte == b'\n');
    let has_gap = |any, &[one, next]: &[u8; 2]| any | (one == b'\n') & (next == b'\n');
    let are_known = text.iter().fold(true, |all, &byte| all & is_known(byte));
    are_known && text.contains(&b'S') && !text.array_windows().fold(false, has_gap)
}

/// Whether `object` is a data frame or an Arrow table with this column. A frame with no mazes is a matrix of cells.
fn has_column(object: &Object<'_>, name: &str) -> bool {
    let names = || {
        object.getattr("column_names").or_else(|_| object.getattr("columns")).or_else(|_| object.call_method0("keys"))
    };
    !object.is_instance_of::<PyUntypedArray>()
        && object.hasattr(intern!(object.py(), "__arrow_c_stream__")).unwrap_or(false)
        && names().is_ok_and(|names| names.contains(name).unwrap_or(false))
}

/// The column `name`, if `object` is a table in which that holds strings.
pub(crate) fn text_column(object: &Object<'_>, name: &'static str) -> PyResult<Option<Vec<String>>> {
    if !has_column(object, name) {
        return Ok(None);
    }
    Ok(as_array(&object.get_item(name)?, Argument(name, None))?.call_method0("tolist")?.extract().ok())
}

/// Whether `table` has mazes of several sizes in one array, as `generate` gives them.
fn is_padded(table: &Object<'_>) -> bool {
    let is_stack = |grid: Object| grid.cast::<PyUntypedArray>().is_ok_and(|grid| grid.ndim() == 3);
    table.is_instance_of::<PyDict>() && has_column(table, "rows") && table.get_item("grid").is_ok_and(is_stack)
}

/// The columns that hold the mazes of a padded table.
fn padded_columns<'py>(table: &Object<'py>) -> PyResult<Bound<'py, PyDict>> {
    let arrays = PyDict::new(table.py());
    for name in ["grid", "rows", "cols", "source", "target"].into_iter().filter(|name| has_column(table, name)) {
        arrays.set_item(name, table.get_item(name)?)?;
    }
    Ok(arrays)
}

/// The bytes of an `.npz`, which is the format that has padding.
fn archive_of(arrays: &Bound<'_, PyDict>) -> PyResult<Vec<u8>> {
    let py = arrays.py();
    let file = py.import("io")?.call_method0("BytesIO")?;
    py.import("numpy")?.call_method("savez", (&file,), Some(arrays))?;
    Ok(file.call_method0("getvalue")?.cast_into::<PyBytes>()?.as_bytes().into())
}

/// Whether an item of a list is a whole grid, and not a row of numbers.
fn is_grid(item: &Object<'_>, argument: Argument) -> bool {
    match is_list(item) {
        true => item.get_item(0).is_ok_and(|first| first.len().is_ok()),
        false => {
            let is_rows = |array: NumpyArray| array.ndim() >= 2 || holds_objects(&array);
            item.is_instance_of::<PyString>() || as_array(item, argument).is_ok_and(is_rows)
        }
    }
}

/// The items as lines of text, if each is one: a string with no line break in it, or a list of characters.
fn lines_of(items: &[Object<'_>]) -> Option<Vec<String>> {
    let line = |item: &Object<'_>| match is_list(item) {
        true => item.try_iter().ok()?.map(|cell| cell.ok()?.extract::<char>().ok()).collect(),
        false => Some(item.cast::<PyString>().ok()?.to_cow().ok()?.trim_end_matches(['\r', '\n']).to_owned()),
    };
    let lines = items.iter().map(|item| line(item).filter(|line: &String| !line.contains('\n')));
    lines.collect::<Option<Vec<_>>>().filter(|lines| lines.iter().any(|line| !line.is_empty()))
}
