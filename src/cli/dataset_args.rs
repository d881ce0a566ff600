//! The options for a dataset's form, which `generate` and `convert` share.

use std::num::NonZero;
use std::path::PathBuf;

use super::options::{check_terminal, keyword};
use crate::Error;
use crate::dataset::{AnswerForm, Label, Splits};
use crate::pipeline::{Colours, Destination, FileFormat, Layout, LayoutOptions, Legend};

#[derive(clap::Args)]
#[command(next_help_heading = "Dataset")]
pub(super) struct DatasetArgs {
    /// Divide the mazes by wall layout, such as train=0.8,test=0.2; mazes.npz becomes mazes-train.npz and so on
    #[arg(long, value_name = "NAME=SHARE,...")]
    pub split: Option<Splits>,
    /// Arrays to add to the grid, source, target and distance
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = keyword::<Label>())]
    pub labels: Vec<Label>,
    /// Write what another project's training code loads
    #[arg(long, value_parser = keyword::<Layout>())]
    layout: Option<Layout>,
    /// The format [default: the extension of -o, or txt]
    #[arg(long, value_parser = keyword::<FileFormat>())]
    format: Option<FileFormat>,
    /// For prompts: a file of their text, with {maze} where the maze goes
    #[arg(long, value_name = "FILE")]
    template: Option<PathBuf>,
    /// For prompts: the text itself, in place of a --template file
    #[arg(long, value_name = "TEXT", conflicts_with = "template", hide_short_help = true)]
    template_text: Option<String>,
    /// For prompts: the source, the target, an open cell and a wall, as characters or words [default: ST.#]
    #[arg(long, value_name = "SYMBOLS", allow_hyphen_values = true)]
    legend: Option<Legend>,
    /// For prompts: how the answer is written [default: words]
    #[arg(long, value_name = "FORM", value_parser = keyword::<AnswerForm>())]
    answer: Option<AnswerForm>,
    /// For pictures: the side of a cell [default: 1]
    #[arg(long, value_name = "N")]
    pixels: Option<NonZero<u32>>,
    /// For pictures: draw the path
    #[arg(long)]
    solution: bool,
    /// For pictures: the source, the target, an open cell, a wall and the path [default: green,red,white,black,blue]
    #[arg(long, alias = "colors", value_name = "LIST")]
    colours: Option<Colours>,
}

impl DatasetArgs {
    pub fn layout_options(&self) -> Result<LayoutOptions, Error> {
        let read = |path: &PathBuf| std::fs::read_to_string(path).map_err(Error::io(path.display()));
        let template =
            self.template.as_ref().map(read).transpose()?.map(|text| text.trim_start_matches('\u{feff}').into());
        let (template, legend) = (template.or_else(|| self.template_text.clone()), self.legend.clone());
        let Self { answer, pixels, solution, colours, .. } = *self;
        Ok(LayoutOptions { template, legend, answer, pixels, solution, colours })
    }

    pub fn destination(&self, path: Option<PathBuf>) -> Result<Destination, Error> {
        let destination = Destination { path, format: self.format, layout: self.layout };
        check_terminal(destination.file(), destination.is_text()).map(|()| destination)
    }
}
