//! The options of `verify`, and the conventions of each layout.

use crate::context::Context;
use crate::dataset::AnswerForm;
use crate::error::{Error, message};
use crate::read::ReadOptions;
use crate::score::{ActionOrder, Conventions};
use crate::search::Rules;
use crate::table::VerdictColumn;
use crate::write::dataset::Layout;

/// How to [`verify`](super::verify) predictions.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct VerifyOptions {
    /// The moves, and the order that settles ties.
    pub rules: Rules,
    /// Whether those moves count even for prompts, which otherwise are scored under the moves that they state.
    pub overrides_moves: bool,
    /// How to read the mazes.
    pub read: ReadOptions,
    /// How to read the predictions. A column to [keep](ReadOptions::keep) that they lack is taken from the mazes.
    pub predictions: ReadOptions,
    /// What the predictions mean.
    pub meaning: Meaning,
    /// The columns of the results. An empty list means [`VerdictColumn::defaults`].
    pub columns: Vec<VerdictColumn>,
    /// The threads, the progress and the way to stop.
    pub context: Context,
}

/// What the user says of the predictions. What is left out is taken from the file of mazes, or has its default.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Meaning {
    /// The number of the first row and column.
    pub base: Option<u8>,
    /// The move that each action stands for.
    pub order: Option<ActionOrder>,
    /// What text was asked for. A path may be given in any form, so this matters only for a distance.
    pub answer: Option<AnswerForm>,
    /// The layout whose conventions the predictions keep.
    pub layout: Option<Layout>,
}

impl Meaning {
    /// The conventions that this gives.
    pub fn conventions(self) -> Conventions {
        let is_neural_astar = self.layout == Some(Layout::NeuralAstar);
        Conventions {
            base: self.base.unwrap_or(0),
            order: self.order.or_else(|| is_neural_astar.then(|| "URLDEQCZ".parse().expect("these are moves"))),
            asks_distance: self.answer == Some(AnswerForm::Distance),
            counts_nodes: self.layout == Some(Layout::Tokens),
            omits_target: is_neural_astar,
        }
    }

    /// Refuses a setting that is for none of the forms that the predictions have.
    pub fn check(self, has_cells: bool, has_text: bool, has_actions: bool) -> Result<(), Error> {
        Err(Error::Usage(match self {
            Self { base: Some(2..), .. } => message! { [Base] " is the number of the first row; give 0 or 1" },
            Self { base: Some(1), .. } if !has_cells && !has_text => {
                message! { [Base] " is for text and lists of cells, and the predictions have neither" }
            }
            Self { order: Some(_), .. } if !has_actions => {
                message! { [Order] " is for actions and policies, and no prediction has either name" }
            }
            Self { answer: Some(_), .. } if !has_text => {
                message! { [Answer] " is for text, and no prediction is text" }
            }
            _ => return Ok(()),
        }))
    }
}
