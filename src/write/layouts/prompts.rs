//! Prompts for language models, as TRL takes them, and the same with the columns that verl needs.
//!
//! The column `maze` is a grid like any other, so these files are read back as tables of mazes.

use std::path::Path;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{ArrayRef, RecordBatch, StringArray, StructArray};

use super::format::{Capacity, MazeFormat};
use super::options::LayoutOptions;
use super::store::{SplitPlan, Store, file_for_each};
use super::template::{Template, push_cell};
use super::text::drawings;
use crate::dataset::{AnswerForm, Planes, PromptRules, Sample, Schema, Splits};
use crate::error::{Error, Message, Setting, message};
use crate::grid::{Direction, Moves};
use crate::table::{Mazes, NamedArray, lists, numbers, table_of};
use crate::write::OutputFormat;
use crate::write::number::{push_distance, push_each};

pub struct Prompts {
    format: OutputFormat,
    options: LayoutOptions,
    /// For verl, the name of each split.
    splits: Option<Vec<String>>,
}

impl Prompts {
    pub fn new(format: OutputFormat, options: &LayoutOptions) -> Self {
        Self { format, options: options.clone(), splits: None }
    }

    pub fn for_verl(self, splits: &Splits) -> Self {
        Self {
            splits: Some(SplitPlan::each_of(splits, &[]).map(|split| split.name_or_train().into()).collect()),
            ..self
        }
    }

    fn rules(&self, moves: Moves) -> PromptRules {
        PromptRules { moves, answer: self.options.answer.unwrap_or_default() }
    }
}

impl MazeFormat for Prompts {
    fn name(&self) -> Message {
        message! { [Layout = if self.splits.is_some() { "verl" } else { "prompts" }] }
    }

    fn capacity(&self) -> Capacity {
        Capacity::of_tasks(self.format)
    }

    fn settings(&self) -> &'static [Setting] {
        LayoutOptions::FOR_PROMPTS
    }

    fn adapt(&self, schema: &mut Schema) -> Result<(), Message> {
        // A symbol is held once in the table, and once in the file.
        let symbols = self.options.legend.iter().flat_map(|legend| legend.symbols());
        (schema.planes, schema.layout_bytes) = (Planes::Nested, 2 * symbols.map(String::len).fold(1, usize::max));
        Template::new(&self.options, self.rules(schema.moves)).map(drop)
    }

    fn stores(&self, path: Option<&Path>, splits: &[SplitPlan], _: &Schema) -> Result<Vec<Store>, Error> {
        file_for_each(path, splits, self.format)
    }

    fn tables(&self, mazes: &mut Mazes) -> Result<Vec<RecordBatch>, Error> {
        let (schema, samples, rules) = (mazes.schema, mazes.samples, self.rules(mazes.schema.moves));
        let template = Template::new(&self.options, rules).map_err(Error::Usage)?;
        let same = |text: &str| -> ArrayRef { Arc::new(StringArray::new_repeated(text, samples.len())) };
        let maze = drawings(mazes)?;
        let drawn = maze.as_string::<i32>();
        let content = mazes.texts(|_, row, out| template.fill(samples[row], drawn.value(row).as_bytes(), out))?;
        let answer = mazes.texts(|labeller, row, out| match (samples[row], rules.answer) {
            (Sample { distance: None, .. }, _) => out.extend_from_slice(AnswerForm::NO_PATH.as_bytes()),
            (sample, AnswerForm::Distance) => push_distance(out, sample.distance, schema.distance_type()),
            (sample, form) => push_path(sample, labeller.path(sample).unwrap_or_default(), form, out),
        })?;
        let (messages, rules) = (record([("role", same("user")), ("content", content)]), same(&rules.to_string()));
        let mut columns = vec![
            NamedArray::new("prompt", lists(messages, samples.iter().map(|_| 1), None)?),
            NamedArray::new("answer", answer.clone()),
            mazes.distances(),
            NamedArray::new("maze", maze.clone()),
            NamedArray::new("rules", rules.clone()),
        ];
        if let Some(splits) = &self.splits {
            let indices = numbers(samples.iter().map(|sample| sample.index.cast_signed()).collect());
            let extras = [("split", same(&splits[mazes.split])), ("index", indices), ("maze", maze), ("rules", rules)];
            columns.extend([
                NamedArray::new("data_source", same("mazemill")),
                NamedArray::new("ability", same("planning")),
                NamedArray::new("reward_model", record([("style", same("rule")), ("ground_truth", answer)])),
                NamedArray::new("extra_info", record(extras)),
            ]);
        }
        mazes.push_extras(&mut columns)?;
        Ok(vec![table_of(columns)])
    }
}

fn record<const N: usize>(members: [(&str, ArrayRef); N]) -> ArrayRef {
    Arc::new(StructArray::from(table_of(members.map(|(name, array)| NamedArray::new(name, array)))))
}

/// Appends a path of one step or more.
fn push_path(sample: &Sample, path: &[Direction], form: AnswerForm, out: &mut Vec<u8>) {
    match form {
        AnswerForm::Letters => return out.extend(path.iter().map(|step| step.letter())),
        AnswerForm::Cells => push_each(out, sample.maze.source.follow(path), |digits, cell| {
            push_cell(digits, cell);
            digits.push(*b" ", 1);
        }),
        _ => push_each(out, path, |digits, &step| {
            let (word, length) = WORDS[usize::from(step.letter() % 32)];
            digits.push(word, length);
        }),
    }
    out.pop();
}

/// By the place of a step's letter in the alphabet: its word filled up with spaces, and the length with one of those.
/// A path turns too often for a branch on each step.
static WORDS: [([u8; 16], usize); 32] = {
    let words = ["up", "down", "left", "right", "up-left", "up-right", "down-left", "down-right"];
    let (mut table, mut index) = ([([b' '; 16], 0); 32], 0);
    while index < words.len() {
        let (word, entry) = (words[index].as_bytes(), &mut table[Direction::ALL[index].letter() as usize % 32]);
        entry.0.split_at_mut(word.len()).0.copy_from_slice(word);
        entry.1 = word.len() + 1;
        index += 1;
    }
    table
};
