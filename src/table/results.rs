//! The results of `solve`: rows as the solvers give them, and the table that they become.

use std::fmt::Write;
use std::sync::Arc;

use arrow_array::builder::StringBuilder;
use arrow_array::cast::AsArray;
use arrow_array::types::Float64Type;
use arrow_array::{ArrayRef, DictionaryArray, Float64Array, Int8Array, StringArray};
use arrow_buffer::NullBuffer;
use arrow_schema::DataType;

use super::arrays::numbers_where;
use super::{NamedArray, Number, RecordBatch, Style, distances_of, lists, numbers, shaped, texts};
use crate::error::Error;
use crate::grid::{Answer, Cost, Direction, Distance, DistanceType, Expected, Lists, MapFrame, Point};
use crate::keyword::keywords;

keywords! {
    /// A column of the results.
    pub enum Column {
        /// The row's number, from 0.
        Id = "id",
        /// The input that it came from.
        File = "file",
        /// The title of the maze or query.
        Name = "name",
        /// The height of the grid.
        Rows = "rows",
        /// The width of the grid.
        Cols = "cols",
        /// The source's row.
        SourceRow = "source_row",
        /// The source's column.
        SourceCol = "source_col",
        /// The target's row.
        TargetRow = "target_row",
        /// The target's column.
        TargetCol = "target_col",
        /// The length or the cost of a shortest path, or -1.
        Distance = "distance",
        /// found, unreachable, blocked or invalid.
        Status = "status",
        /// The distance that the input states.
        Expected = "expected",
        /// Every cell of the path, both ends included.
        Path = "path",
        /// A letter for each step: U D L R, and Q E Z C for diagonals.
        Directions = "directions",
        /// In a map's units, the x of the middle of the source.
        SourceX = "source_x",
        /// Its y.
        SourceY = "source_y",
        /// The x of the middle of the target.
        TargetX = "target_x",
        /// Its y.
        TargetY = "target_y",
    }
}

impl Column {
    /// The ends, as positions in a map's frame.
    pub(crate) const POSITIONS: [Self; 4] = [Self::SourceX, Self::SourceY, Self::TargetX, Self::TargetY];
}

/// The `distance` column of a table of results, with `None` where there is no path or the record is invalid.
/// The whole is `None` if the table has no such column.
pub fn distances(table: &RecordBatch) -> Option<Vec<Option<f64>>> {
    let lengths = arrow_cast::cast(table.column_by_name("distance")?, &DataType::Float64).ok()?;
    Some(lengths.as_primitive::<Float64Type>().iter().map(|length| length.filter(|&length| length >= 0.0)).collect())
}

/// What some columns read beyond the answers, so that nothing else is computed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Needs {
    pub questions: bool,
    pub names: bool,
    pub paths: bool,
    /// Whether paths are positions in the frames of their maps, and not cells.
    pub positions: bool,
}

impl Needs {
    pub fn of(columns: &[Column]) -> Self {
        use Column::*;
        let any_of = |readers: &[Column]| columns.iter().any(|column| readers.contains(column));
        Self {
            questions: any_of(&[Rows, Cols, SourceRow, SourceCol, TargetRow, TargetCol, Expected, Path])
                || any_of(&Column::POSITIONS),
            names: any_of(&[Name]),
            positions: false,
            paths: any_of(&[Path, Directions]),
        }
    }

    pub fn are_only_answers(self) -> bool {
        self == Self::default()
    }
}

/// What one row asked.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Question {
    pub rows: u32,
    pub cols: u32,
    pub source: Point,
    /// Of several targets, the one that the path reaches, or else the first.
    pub target: Point,
    pub expected: Option<Expected>,
}

/// The results of consecutive questions. Each row gets an answer, and is [described](Self::describe).
#[derive(Default)]
pub(crate) struct ResultRows {
    pub first_id: u64,
    /// `None` where the record is invalid.
    pub answers: Vec<Option<Answer<Cost>>>,
    needs: Needs,
    file: String,
    questions: Vec<Question>,
    names: Lists<u8>,
    paths: Lists<Direction>,
    /// The frame of the rows from each of these on.
    frames: Vec<(usize, MapFrame)>,
}

impl ResultRows {
    /// Removes every row, and keeps the memory.
    pub fn start(&mut self, file: &str, needs: Needs) {
        self.answers.clear();
        self.questions.clear();
        self.names.clear();
        self.paths.clear();
        self.frames.clear();
        self.needs = needs;
        file.clone_into(&mut self.file);
    }

    /// Adds an answer with its path, as every row must if paths are needed.
    #[inline]
    pub fn push_with_path(&mut self, answer: Option<Answer<Cost>>, steps: impl IntoIterator<Item = Direction>) {
        self.answers.push(answer);
        if self.needs.paths {
            self.paths.items.extend(steps);
            self.paths.close();
        }
    }

    /// The answers, and the paths if they are needed, for a solver to add to.
    #[inline(always)]
    pub fn answers_and_paths(&mut self) -> (&mut Vec<Option<Answer<Cost>>>, Option<&mut Lists<Direction>>) {
        (&mut self.answers, self.needs.paths.then_some(&mut self.paths))
    }

    /// Says what the next row asked. It does nothing if [only answers](Needs::are_only_answers) are needed.
    #[inline(always)]
    pub fn describe(&mut self, question: Question, name: &[u8]) {
        if self.needs.questions {
            self.questions.push(question);
        }
        if self.needs.names {
            self.names.items.extend_from_slice(name);
            self.names.close();
        }
    }

    /// Puts the rows from `first` on, which all have their answers, in the units of `frame`.
    pub fn put_in_frame(&mut self, first: usize, frame: &MapFrame) {
        self.answers[first..].iter_mut().flatten().for_each(|answer| *answer = answer.map(|cost| frame.scale(cost)));
        self.frames.push((first, *frame));
    }

    /// The frame of a valid row that has been put in one.
    fn frame(&self, row: usize) -> &MapFrame {
        &self.frames[self.frames.partition_point(|frame| frame.0 <= row) - 1].1
    }

    pub fn file(&self) -> &str {
        &self.file
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.answers[..]) + size_of_val(&self.questions[..]) + self.names.bytes() + self.paths.bytes()
    }

    /// The arrays of `columns`. If they are `for_text`, a stated distance keeps the decimals that it was written with.
    pub fn arrays(
        &self,
        columns: &[Column],
        distance_type: DistanceType,
        for_text: bool,
    ) -> Result<Vec<NamedArray>, Error> {
        let (answers, count) = (&self.answers, self.answers.len());
        let present = answers.contains(&None).then(|| NullBuffer::from_iter(answers.iter().map(Option::is_some)));
        let array = |&column: &Column| {
            let named = |array| NamedArray::new(column.to_string(), array);
            let asked = |number: fn(&Question) -> u32| {
                let values = self.questions.iter().map(|question| number(question).cast_signed());
                named(numbers_where(values.collect(), present.clone())).nullable()
            };
            let placed = |end: fn(&Question) -> Point, axis: usize| {
                let value = |row: usize| <[f64; 2]>::from(self.frame(row).position(end(&self.questions[row])))[axis];
                let values = (0..count).map(|row| answers[row].map_or(0.0, |_| value(row)));
                named(numbers_where(values.collect(), present.clone())).nullable()
            };
            Ok(match column {
                Column::Id => named(ids(self.first_id, count)),
                Column::File => named(texts(self.file.repeat(count).into(), vec![self.file.len(); count])?),
                Column::Name => named(texts(self.names.items.clone(), self.names.iter().map(<[u8]>::len))?),
                Column::Rows => asked(|question| question.rows),
                Column::Cols => asked(|question| question.cols),
                Column::SourceRow => asked(|question| question.source.row),
                Column::SourceCol => asked(|question| question.source.col),
                Column::TargetRow => asked(|question| question.target.row),
                Column::TargetCol => asked(|question| question.target.col),
                Column::SourceX => placed(|question| question.source, 0),
                Column::SourceY => placed(|question| question.source, 1),
                Column::TargetX => placed(|question| question.target, 0),
                Column::TargetY => placed(|question| question.target, 1),
                Column::Distance => {
                    let distances = answers.iter().map(|answer| answer.and_then(Answer::distance));
                    named(distances_of(distances, distance_type, present.clone())).nullable().styled(Style::Distance)
                }
                Column::Status => named(self.statuses()),
                Column::Expected if for_text => named(self.stated_texts()).nullable().styled(Style::Literal),
                Column::Expected => {
                    let values = self.questions.iter().map(|question| question.expected.map(Expected::value));
                    named(Arc::new(Float64Array::from_iter(values))).nullable()
                }
                Column::Path if self.needs.positions => {
                    named(self.cells(|row, cell| <[f64; 2]>::from(self.frame(row).position(cell)))?).nullable()
                }
                Column::Path => named(self.cells(|_, cell| [cell.row, cell.col].map(u32::cast_signed))?).nullable(),
                Column::Directions => {
                    let letters = self.paths.items.iter().map(|step| step.letter());
                    named(texts(letters.collect(), self.paths.iter().map(<[Direction]>::len))?)
                }
            })
        };
        columns.iter().map(array).collect()
    }

    fn statuses(&self) -> ArrayRef {
        let known = [Answer::Found(Distance::default()), Answer::Unreachable, Answer::Blocked].map(Answer::status);
        let key = |answer: &Option<Answer<Cost>>| match answer {
            Some(Answer::Found(_)) => 0,
            Some(Answer::Unreachable) => 1,
            Some(Answer::Blocked) => 2,
            None => 3,
        };
        let words = StringArray::from_iter_values(known.into_iter().chain(["invalid"]));
        let keys = Int8Array::from(Vec::from_iter(self.answers.iter().map(key)));
        Arc::new(DictionaryArray::new(keys, Arc::new(words)))
    }

    fn stated_texts(&self) -> ArrayRef {
        let mut texts = StringBuilder::new();
        for question in &self.questions {
            if let Some(stated) = question.expected {
                write!(texts, "{stated}").expect("a builder takes any text");
            }
            texts.append_option(question.expected.map(|_| ""));
        }
        Arc::new(texts.finish())
    }

    /// Every cell of each path, or a null where there is no path. `pair` gives the numbers of a cell of a row.
    fn cells<T: Number>(&self, pair: impl Fn(usize, Point) -> [T; 2]) -> Result<ArrayRef, Error> {
        let found = NullBuffer::from_iter(self.answers.iter().map(|answer| matches!(answer, Some(Answer::Found(_)))));
        let mut cells = Vec::with_capacity(self.paths.items.len() + self.answers.len());
        for row in found.valid_indices() {
            let (mut at, numbers) = (self.questions[row].source, |cell| pair(row, cell));
            cells.push(numbers(at));
            cells.extend(self.paths.get(row).iter().map(move |&step| {
                at = at.step(step);
                numbers(at)
            }));
        }
        let lengths = self.paths.iter().zip(&found).map(|(steps, is_found)| steps.len() + usize::from(is_found));
        lists(shaped(numbers(cells.into_flattened()), &[2]), lengths, Some(found.clone()))
    }
}

pub(super) fn ids(first: u64, count: usize) -> ArrayRef {
    numbers((0..count).map(|row| (first + row as u64).cast_signed()).collect())
}
