//! `Map`.

mod output;
mod points;

use std::path::PathBuf;
use std::sync::atomic::AtomicUsize;

use mazemill::query::{Entries, NoPath};
use mazemill::read::{Input, ReadOptions};
use mazemill::{Answer, Cause, Cost, CostCells, DistanceType, Error, Grid, Keyword, MapFrame, Maze, Position};
use numpy::{PyArray1, PyArrayDescr, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyString};

use self::output::{Output, scale_all};
use crate::Object;
use crate::array::{Borrows, Packer};
use crate::ends::Ends;
use crate::errors::{Argument, exception};
use crate::grids::{GridReader, Item};
use crate::options::{MemoryArg, MovesArg, Reading, reach, wrong};
use crate::results::{self, Found};
use crate::watch::Limits;

/// One grid and its rules, for any number of questions.
///
/// It prepares itself only as far as its use repays, and no answer depends on what it has prepared. Threads may share
/// it, and it can be pickled.
///
/// Args:
///     grid: One grid, in any form that `solve` takes. The map keeps a copy.
///     clearance: Cells within this distance of a wall count as wall.
///     memory: The most that the map may spend on speed: bytes, or a size such as "1G". The default is a quarter of
///         what the process may use.
///     frame: (side of a cell, x, y, yaw), where x, y is the lower left corner. Points are then (x, y), and lengths are
///         in the same units. `Map.read(path, units="map")` takes it from a robot map or an Esri grid.
///
/// The other arguments are those of `paths`. Each method that takes points also takes `snap`, as `solve` does.
#[pyclass(frozen, module = "mazemill")]
pub(crate) struct Map {
    map: mazemill::Map,
    limits: Limits,
    /// Whether its walls are the zeros of an array only by default.
    assumes_one_is_open: bool,
    /// How many queries take less time than is worth a thread, to judge by the last call.
    quick_queries: AtomicUsize,
}

#[pymethods]
impl Map {
    #[new]
    #[pyo3(
        signature = (
            grid, moves=MovesArg::default(), *,
            corners=None, prefer=None, memory=None, threads=None, **reading,
        ),
        text_signature = "(grid, moves=4, *, corners=None, prefer=None, clearance=None, memory=None, threads=None, \
                          costs=None, open=None, wall=None, wall_bits=None, door_bits=None, \
                          input_format=None, delimiter=None, header=None, cell=None, frame=None)"
    )]
    fn new<'py>(
        grid: &Object<'py>,
        moves: MovesArg,
        corners: Option<&str>,
        prefer: Option<&str>,
        memory: Option<MemoryArg>,
        threads: Option<i64>,
        reading: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Self> {
        let (rules, limits) = (moves.rules(corners, prefer)?, Limits::new(threads, memory)?);
        let (borrows, reading) = (&Borrows::default(), &Reading::new("Map", reading)?);
        let set_ends = &|options: &mut ReadOptions| options.grids_only = true;
        let grids = GridReader { borrows, reading, set_ends, end_counts: [None; 2] }.read("grid", grid)?;
        if let Some(count) = grids.count().filter(|&count| count != 1) {
            return Err(wrong(format!("grid: a map is one grid, but this is {count}")));
        }
        let (item, mut maze) = (grids.item(0), Maze::default());
        let load = || item.load(0, Argument("grid", None), &mut Packer::new(&reading.options), &mut maze);
        grid.py().detach(load).map_err(exception)?;
        if reading.frame.is_some_and(|frame| frame[0] <= 0.0 || !frame.iter().all(|number| number.is_finite())) {
            return Err(wrong("frame: give four finite numbers, of which the first is above 0"));
        }
        let size = [maze.grid.rows(), maze.grid.cols()];
        let frame = reading.frame.map(|[side, x, y, yaw]| MapFrame::new(size, side, Position { x, y }, yaw));
        let map = Self::of(grid.py(), maze.grid, frame, reading, rules, limits)?;
        let assumes_one_is_open =
            matches!(item, Item::Numbers(_)) && !reading.names_cells && reading.clearance.is_none();
        Ok(Self { assumes_one_is_open, ..map })
    }

    /// The map in a file of any format. The other arguments are those of `Map`.
    #[staticmethod]
    #[pyo3(
        signature = (
            path, moves=MovesArg::default(), *,
            corners=None, prefer=None, memory=None, threads=None, **reading,
        ),
        text_signature = "(path, moves=4, *, corners=None, prefer=None, clearance=None, memory=None, threads=None, \
                          costs=None, open=None, wall=None, wall_bits=None, door_bits=None, \
                          input_format=None, delimiter=None, header=None, cell=None, units=None)"
    )]
    fn read(
        py: Python<'_>,
        path: PathBuf,
        moves: MovesArg,
        corners: Option<&str>,
        prefer: Option<&str>,
        memory: Option<MemoryArg>,
        threads: Option<i64>,
        reading: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Self> {
        let (rules, limits) = (moves.rules(corners, prefer)?, Limits::new(threads, memory)?);
        let reading = &Reading::new("read", reading)?;
        let record = py.detach(|| Input::read_map(&path, &reading.options)).map_err(exception)?;
        Self::of(py, record.maze.grid, record.frame, reading, rules, limits)
    }

    /// A copy of the cells, as an (H, W) array that is true where they are open.
    #[getter]
    fn grid<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        let grid = self.map.grid();
        let cells = self.filled(py, grid.area(), |cells: &mut [bool]| {
            cells.fill(false);
            grid.for_each_open(|cell| cells[cell.row as usize * grid.cols() as usize + cell.col as usize] = true);
        })?;
        results::reshaped(&cells, self.size())
    }

    /// A copy of the costs, as an (H, W) array with 0 for a wall, or None if the map was made without `costs`.
    #[getter]
    fn costs<'py>(&self, py: Python<'py>) -> PyResult<Option<Object<'py>>> {
        let Some(kind) = self.map.grid().cost_kind() else { return Ok(None) };
        let cells = match self.map.grid().costs().map(|costs| costs.cells()) {
            Some(CostCells::U8(cells)) => PyArray1::from_slice(py, cells).into_any(),
            Some(CostCells::U32(cells)) => PyArray1::from_slice(py, cells).into_any(),
            Some(CostCells::U64(cells)) => PyArray1::from_slice(py, cells).into_any(),
            Some(CostCells::F32(cells)) => PyArray1::from_slice(py, cells).into_any(),
            Some(CostCells::F64(cells)) => PyArray1::from_slice(py, cells).into_any(),
            None => self.grid(py)?.call_method1("astype", (if kind.is_whole { "uint8" } else { "float64" },))?,
        };
        results::reshaped(&cells, self.size()).map(Some)
    }

    /// The rows and the columns.
    #[getter]
    fn shape(&self) -> (usize, usize) {
        self.size().into()
    }

    /// (side of a cell, x, y, yaw), if points and lengths are in the map's own units.
    #[getter]
    fn frame(&self) -> Option<(f64, f64, f64, f64)> {
        self.map.frame().map(MapFrame::placement).map(|(side, corner, yaw)| (side, corner.x, corner.y, yaw))
    }

    /// The (row, col) of each of `points`, to look them up in a field.
    fn cells<'py>(&self, points: &Object<'py>) -> PyResult<Object<'py>> {
        let (py, (count, cells)) = (points.py(), self.points("points", points, None)?);
        results::reshaped(&results::points(py, cells.len(), cells.into_iter()), count.into_iter().chain([2]))
    }

    /// The (x, y) of the middle of each (row, col) in `cells`. A map with no frame gives them back.
    fn positions<'py>(&self, cells: &Object<'py>) -> PyResult<Object<'py>> {
        let Some(frame) = self.map.frame() else { return Ok(cells.clone()) };
        let (borrows, mut pairs) = (&Borrows::default(), Vec::new());
        let ends = Ends::new("cells", Some(cells), borrows)?;
        for index in 0..ends.count().unwrap_or(1) {
            pairs.extend(<[f64; 2]>::from(frame.position(self.point(&ends, index, None).map_err(exception)?)));
        }
        results::reshaped(&PyArray1::from_vec(cells.py(), pairs), ends.count().into_iter().chain([2]))
    }

    /// As `mazemill.solve` on this grid.
    #[pyo3(signature = (sources, targets, *, snap=None, progress=None))]
    fn solve<'py>(
        &self,
        sources: &Object<'py>,
        targets: &Object<'py>,
        snap: Option<f64>,
        progress: Option<&Object<'py>>,
    ) -> PyResult<Object<'py>> {
        let (count, mut answers) = self.ask(sources, targets, snap, progress, mazemill::Map::solve)?;
        self.scale(&mut answers);
        results::solved(sources.py(), count, &answers, self.map.length_type())
    }

    /// As `mazemill.paths` on this grid.
    #[pyo3(signature = (sources, targets, *, snap=None, progress=None))]
    fn paths<'py>(
        object: &Bound<'py, Self>,
        sources: &Object<'py>,
        targets: &Object<'py>,
        snap: Option<f64>,
        progress: Option<&Object<'py>>,
    ) -> PyResult<Object<'py>> {
        let this = object.get();
        let (count, mut found) = this.ask(sources, targets, snap, progress, Found::on_map)?;
        this.scale(&mut found.answers);
        let paths = found.into_python(sources.py(), count, this.size(), this.map.length_type())?;
        match count.and(this.map.frame()) {
            Some(_) => paths.call_method1("_on", (object,)),
            None => this.positions(&paths),
        }
    }

    /// The distance from each of `points` to each of `to`, as an array of the type that `solve` gives.
    ///
    /// Args:
    ///     points: An (N, 2) array of open cells.
    ///     to: An (M, 2) array. The default is `points`.
    ///     unreachable: The entry for a pair with no path. Without it, such a pair raises `ValueError`.
    ///     scale: Multiplies each distance and rounds it, for solvers that need integers.
    #[pyo3(signature = (points, to=None, unreachable=None, scale=None, *, snap=None, progress=None))]
    fn matrix<'py>(
        &self,
        points: &Object<'py>,
        to: Option<&Object<'py>>,
        unreachable: Option<&Object<'py>>,
        scale: Option<f64>,
        snap: Option<f64>,
        progress: Option<&Object<'py>>,
    ) -> PyResult<Object<'py>> {
        let (py, map) = (points.py(), &self.map);
        let (_, sources) = self.open_points("points", points, snap)?;
        let targets =
            to.map_or_else(|| Ok(sources.clone()), |to| self.open_points("to", to, snap).map(|(_, points)| points))?;
        let no_path =
            |value: &Object| value.extract().map(NoPath::Whole).or_else(|_| value.extract().map(NoPath::Real));
        let entries = Entries::new(map, unreachable.map(no_path).transpose()?, scale).map_err(exception)?;
        let output = Output { map: self, progress, points: sources.len(), items: sources.len() * targets.len() };
        let matrix = match entries.distance_type() {
            DistanceType::Int32 => {
                output.fill::<i32>(py, |out, context| entries.fill(map, &sources, &targets, out, context))
            }
            DistanceType::Int64 => {
                output.fill::<i64>(py, |out, context| entries.fill(map, &sources, &targets, out, context))
            }
            DistanceType::Float64 => {
                output.fill::<f64>(py, |out, context| entries.fill(map, &sources, &targets, out, context))
            }
        };
        results::reshaped(&matrix?, [sources.len(), targets.len()])
    }

    /// Every cell's distance to each target, as an (N, H, W) array. One target gives (H, W).
    ///
    /// Args:
    ///     targets: Open cells.
    ///     dtype: uint16, int32, int64, float32 or float64. The default is the type that `solve` gives. No path is -1,
    ///         or 65535 in uint16. A distance that does not fit raises `ValueError`.
    ///     within: Farther cells count as having no path.
    #[pyo3(signature = (targets, dtype=None, *, within=None, snap=None, progress=None))]
    fn fields<'py>(
        &self,
        targets: &Object<'py>,
        dtype: Option<&Object<'py>>,
        within: Option<f64>,
        snap: Option<f64>,
        progress: Option<&Object<'py>>,
    ) -> PyResult<Object<'py>> {
        let (py, map, within) = (targets.py(), &self.map, self.limit("within", within)?);
        let (count, targets) = self.open_points("targets", targets, snap)?;
        let output = Output { map: self, progress, points: targets.len(), items: targets.len() * map.grid().area() };
        let dtype = dtype.map(|dtype| PyArrayDescr::new(py, dtype).map(|dtype| dtype.to_string())).transpose()?;
        let fields = match (dtype.as_deref(), map.length_type()) {
            (Some("float32"), _) => output.fields::<f32>(py, &targets, within),
            (Some("float64"), _) | (None, DistanceType::Float64) => output.fields::<f64>(py, &targets, within),
            (Some(other), DistanceType::Float64) => {
                Err(wrong(format!("dtype is {other}; for distances with fractions give float32 or float64")))
            }
            (Some("uint16"), _) => output.fields::<u16>(py, &targets, within),
            (Some("int32"), _) | (None, DistanceType::Int32) => output.fields::<i32>(py, &targets, within),
            (Some("int64") | None, _) => output.fields::<i64>(py, &targets, within),
            (Some(other), _) => Err(wrong(format!("dtype is {other}; give uint16, int32, int64, float32 or float64"))),
        };
        results::reshaped(&fields?, count.into_iter().chain(self.size()))
    }

    /// Each cell's distance to the nearest of `points`, and that point's index, the lowest if tied.
    ///
    /// Both are (H, W) arrays, and hold -1 where no point is in reach, or none is `within` that distance.
    #[pyo3(signature = (points, within=None, *, snap=None, progress=None))]
    fn nearest<'py>(
        &self,
        points: &Object<'py>,
        within: Option<f64>,
        snap: Option<f64>,
        progress: Option<&Object<'py>>,
    ) -> PyResult<(Object<'py>, Object<'py>)> {
        let (py, map, within) = (points.py(), &self.map, self.limit("within", within)?);
        let (_, points) = self.open_points("points", points, snap)?;
        let output = Output { map: self, progress, points: 1, items: map.grid().area() };
        let indices = results::empty::<i32>(py, output.items)?;
        let mut nearest = indices.readwrite();
        let nearest = nearest.as_slice_mut()?;
        let field = match map.length_type() {
            DistanceType::Int32 => {
                output.fill::<i32>(py, |field, context| map.nearest(&points, within, field, nearest, context))
            }
            DistanceType::Int64 => {
                output.fill::<i64>(py, |field, context| map.nearest(&points, within, field, nearest, context))
            }
            DistanceType::Float64 => output.fill::<f64>(py, |field, context| {
                map.nearest(&points, within, field, nearest, context).map(|()| scale_all(map, field))
            }),
        };
        Ok((results::reshaped(&field?, self.size())?, results::reshaped(&indices, self.size())?))
    }

    /// The cells at most `distance` from `point`, as a (K, 2) array in reading order, and their (K,) distances.
    #[pyo3(signature = (point, distance, *, snap=None))]
    fn within<'py>(
        &self,
        point: &Object<'py>,
        distance: f64,
        snap: Option<f64>,
    ) -> PyResult<(Object<'py>, Object<'py>)> {
        let (py, (_, points)) = (point.py(), self.open_points("point", point, snap)?);
        let [point] = points[..] else { return Err(wrong("point: give one (row, col)")) };
        reach("distance", Some(distance))?;
        let found = py.detach(|| self.map.within(point, self.map.in_cells(distance))).map_err(exception)?;
        let distances = found.iter().map(|&(_, cost)| Some(self.map.frame().map_or(cost, |frame| frame.scale(cost))));
        let cells = results::points(py, found.len(), found.iter().map(|&(cell, _)| cell));
        Ok((self.positions(&cells)?, results::distances(py, distances, self.map.length_type())))
    }

    /// The connected regions, as an (H, W) array of int32: 0 on walls, and from 1 in reading order.
    fn components<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        let labels = self.filled(py, self.map.grid().area(), |labels| _ = self.map.components(labels))?;
        results::reshaped(&labels, self.size())
    }

    /// `points`, with each that is on a wall moved to the nearest open cell within `radius` in a straight line.
    ///
    /// Of several, it is the first in reading order. A point with none in reach stays where it is.
    fn snap<'py>(&self, points: &Object<'py>, radius: f64) -> PyResult<Object<'py>> {
        let (py, (count, points)) = (points.py(), self.points("points", points, reach("radius", Some(radius))?)?);
        let cells = results::points(py, points.len(), points.into_iter());
        self.positions(&results::reshaped(&cells, count.into_iter().chain([2]))?)
    }

    /// For pickle. What the map has prepared is left behind, since making it again takes no longer than copying it.
    fn __getnewargs_ex__<'py>(&self, py: Python<'py>) -> PyResult<((Object<'py>,), Bound<'py, PyDict>)> {
        let rules = self.map.rules();
        let moves = rules.moves.kind().word();
        let keywords = [("moves", moves), ("prefer", &rules.preference.to_string())].into_py_dict(py)?;
        keywords.set_item("corners", rules.moves.corners().map(Keyword::word))?;
        keywords.set_item("memory", self.limits.memory)?;
        keywords.set_item("frame", self.frame())?;
        keywords.set_item("threads", self.limits.threads)?;
        keywords.set_item("costs", self.map.grid().cost_kind().map(|kind| kind.rule.word()))?;
        if let Some(drawing) = self.map.grid().drawing() {
            keywords.set_item("input_format", "drawing")?;
            return Ok(((PyString::new(py, &drawing).into_any(),), keywords));
        } else if let Some(costs) = self.costs(py)? {
            return Ok(((costs,), keywords));
        }
        keywords.set_item("open", (!self.assumes_one_is_open).then_some(1))?;
        Ok(((self.grid(py)?,), keywords))
    }

    fn __repr__(&self) -> String {
        let [rows, cols] = self.size();
        let costs = self.map.grid().cost_kind().map(|kind| format!(" and {} costs", kind.rule)).unwrap_or_default();
        format!("<Map of {rows}x{cols} with {}{costs}>", self.map.rules().moves)
    }
}

impl Map {
    fn of(
        py: Python<'_>,
        grid: Grid,
        frame: Option<MapFrame>,
        reading: &Reading,
        rules: mazemill::Rules,
        limits: Limits,
    ) -> PyResult<Self> {
        if reading.snap.is_some() {
            return Err(wrong("snap moves points, so give it to the calls that take them"));
        }
        if !grid.suits(rules.moves) {
            return Err(exception(Error::usage(Cause::DiagonalInDrawing)));
        }
        let grid = match reading.clearance {
            Some(radius) => py.detach(|| grid.with_clearance(frame.map_or(radius, |frame| frame.in_cells(radius)))),
            None => grid,
        };
        let map = mazemill::Map::new(grid, rules).with_memory(limits.memory).with_frame(frame);
        Ok(Self { map, limits, assumes_one_is_open: false, quick_queries: AtomicUsize::new(0) })
    }

    fn size(&self) -> [usize; 2] {
        [self.map.grid().rows() as usize, self.map.grid().cols() as usize]
    }

    fn scale(&self, answers: &mut [Answer<Cost>]) {
        if let Some(frame) = self.map.frame() {
            answers.iter_mut().for_each(|answer| *answer = answer.map(|cost| frame.scale(cost)));
        }
    }
}
