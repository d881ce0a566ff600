//! The wording of a prompt.

use super::options::{LayoutOptions, Legend};
use crate::dataset::{AnswerForm, PromptRules, Sample};
use crate::error::{Message, message};
use crate::grid::{Corners, Moves, Point};
use crate::write::number::{Digits, push_one};

/// No answer stands after `Answer:`, so a reply that echoes the prompt has none.
const DEFAULT: &str = "Find a shortest path from the start to the goal of this maze. {legend} {moves}\n\n{maze}\n\n\
    End your reply with a line that starts with \"Answer:\" and gives {form}. If there is no path, that line gives \
    the word infeasible instead.";

/// A template, with all that is the same for every maze filled in.
pub(super) struct Template {
    /// Each text is followed by a value of the maze.
    pieces: Vec<(String, Value)>,
    ending: String,
    /// Absent for the default, in which the maze is drawn already.
    legend: Option<Legend>,
}

#[derive(Clone, Copy, PartialEq)]
enum Value {
    Maze,
    Rows,
    Cols,
    Source,
    Target,
}

impl Template {
    pub fn new(options: &LayoutOptions, rules: PromptRules) -> Result<Self, Message> {
        let text = options.template.as_deref().unwrap_or(DEFAULT);
        // An editor ends a file with a line break.
        let text = text.strip_suffix('\n').map_or(text, |text| text.strip_suffix('\r').unwrap_or(text));
        let (legend, mut parts) = (options.legend.clone().unwrap_or_default(), text.split('{'));
        let (mut pieces, mut fixed) = (Vec::new(), String::from(parts.next().unwrap_or_default()));
        for part in parts {
            let (name, rest) = part.split_once('}').unwrap_or_default();
            let mut vary = |value| pieces.push((std::mem::take(&mut fixed), value));
            match name {
                "maze" => vary(Value::Maze),
                "rows" => vary(Value::Rows),
                "cols" => vary(Value::Cols),
                "source" => vary(Value::Source),
                "target" => vary(Value::Target),
                "legend" => fixed += &describe_legend(&legend),
                "moves" => fixed += &describe_moves(rules.moves),
                "form" => fixed += describe_form(rules),
                _ => {
                    fixed.extend(["{", part]);
                    continue;
                }
            }
            fixed += rest;
        }
        if !pieces.iter().any(|(_, value)| *value == Value::Maze) {
            return Err(message! { "needs {{maze}} in its " [Template] ", where the maze is to go" });
        }
        Ok(Self { pieces, ending: fixed, legend: Some(legend).filter(|legend| *legend != Legend::default()) })
    }

    /// Appends the prompt for `sample`, whose `drawing` is in the default legend.
    pub fn fill(&self, sample: &Sample, drawing: &[u8], out: &mut Vec<u8>) {
        for (text, value) in &self.pieces {
            out.extend_from_slice(text.as_bytes());
            match (value, &self.legend) {
                (Value::Maze, None) => out.extend_from_slice(drawing),
                (Value::Maze, Some(legend)) => redraw(drawing, legend, out),
                (Value::Rows, _) => push_one(out, |digits| digits.number(sample.size()[0].into())),
                (Value::Cols, _) => push_one(out, |digits| digits.number(sample.size()[1].into())),
                (Value::Source, _) => push_one(out, |digits| push_cell(digits, sample.maze.source)),
                (Value::Target, _) => push_one(out, |digits| push_cell(digits, sample.maze.targets[0])),
            }
        }
        out.extend_from_slice(self.ending.as_bytes());
    }
}

/// `(row,col)`
#[inline(always)]
pub(super) fn push_cell(digits: &mut Digits, cell: Point) {
    digits.push(*b"(", 1);
    digits.number(cell.row.into());
    digits.push(*b",", 1);
    digits.number(cell.col.into());
    digits.push(*b")", 1);
}

fn redraw(drawing: &[u8], legend: &Legend, out: &mut Vec<u8>) {
    let (symbols, separator) = (legend.symbols().each_ref().map(String::as_bytes), legend.separator().as_bytes());
    for row in drawing.split(|&byte| byte == b'\n') {
        for &cell in row {
            let place = usize::from(cell == b'T') + 2 * usize::from(cell == b'.') + 3 * usize::from(cell == b'#');
            // Symbols are too short to be worth a call that copies them.
            symbols[place].iter().chain(separator).for_each(|&byte| out.push(byte));
        }
        out.truncate(out.len() - separator.len());
        out.push(b'\n');
    }
    out.pop();
}

fn describe_legend(legend: &Legend) -> String {
    let [source, target, open, wall] = legend.symbols();
    format!("The start is '{source}', the goal is '{target}', '{open}' is open and '{wall}' is a wall.")
}

fn describe_moves(moves: Moves) -> String {
    let corners = match moves.corners() {
        None => return "Each step goes one cell up, down, left or right.".into(),
        Some(Corners::Cut) => "may pass between walls",
        Some(Corners::Graze) => "may not pass between two walls",
        Some(Corners::Avoid) => "needs both cells beside it to be open",
    };
    let length = if moves.is_octile() { "is the square root of 2 long" } else { "counts as one step" };
    format!(
        "Each step goes one cell up, down, left, right, up-left, up-right, down-left or down-right. \
         A diagonal step {length}, and {corners}."
    )
}

fn describe_form(PromptRules { moves, answer }: PromptRules) -> &'static str {
    match answer {
        AnswerForm::Words => "the direction of each step, with spaces between them",
        AnswerForm::Letters if moves == Moves::Four => {
            "a letter for each step: the first of its direction, as a capital"
        }
        AnswerForm::Letters => {
            "a letter for each step: U for up, D for down, L for left, R for right, Q for up-left, E for up-right, \
             Z for down-left and C for down-right"
        }
        AnswerForm::Cells => "every cell from the start to the goal as (row,column), counted from 0 at the top left",
        AnswerForm::Distance if moves.is_octile() => "the length of the path, to six decimals",
        AnswerForm::Distance => "the number of steps",
    }
}
