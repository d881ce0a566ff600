//! What `generate` and `convert` share: the options for a dataset's form, and its summary.

use std::io::{self, IsTerminal};
use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use indicatif::HumanCount;

use crate::cli::options::keyword;
use crate::cli::report;
use crate::dataset::{AnswerForm, Label, Splits};
use crate::pipeline::{Colours, Destination, FileFormat, Histogram, Layout, LayoutOptions, Legend, Report};
use crate::{Error, Moves};

#[derive(clap::Args)]
#[command(next_help_heading = "Dataset")]
pub(in crate::cli) struct DatasetArgs {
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
    /// For prompts: that text itself, as a manifest records it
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
        if !destination.is_text() && destination.file().is_none() && io::stdout().is_terminal() {
            return Err(Error::usage("this format is not for a terminal; name a file with -o"));
        }
        Ok(destination)
    }
}

/// The lengths, the files, and a line of totals. `origin` follows the count there.
pub(in crate::cli) fn summary(dataset: &Report, splits: &Splits, moves: Moves, origin: &str, time: Duration) {
    histogram(&dataset.lengths);
    varieties(dataset);
    let mut counts: Vec<_> = splits.names().zip(dataset.counts.clone()).filter(|_| splits.are_named()).collect();
    counts.extend((dataset.unsolvable > 0).then_some(("with no path", dataset.unsolvable)));
    let counts: Vec<_> = counts.iter().map(|(name, count)| format!("{} {name}", HumanCount(*count))).collect();
    let counts = if counts.is_empty() { String::new() } else { format!(": {}", counts.join(", ")) };
    dataset.outputs.iter().for_each(|path| report::say(format_args!("wrote {}", path.display())));
    let (mazes, pace) = (report::counted(dataset.mazes(), report::MAZES), report::pace(dataset.mazes(), time));
    report::say(format_args!("{mazes} with {moves}{origin}{counts}; {pace}"));
}

/// The counts by kind and by size, where those vary. Many sizes are taken together, in order of area.
fn varieties(Report { kinds, sizes, .. }: &Report) {
    const MOST_GROUPS: usize = 16;
    if kinds.len() > 1 {
        let counts = Vec::from_iter(kinds.iter().map(|(kind, count)| format!("{} {kind}", HumanCount(*count))));
        report::say(format_args!("kinds: {}", counts.join(", ")));
    }
    if sizes.len() > 1 {
        let mut sizes = Vec::from_iter(sizes);
        sizes.sort_by_key(|&(&[rows, cols], _)| u64::from(rows) * u64::from(cols));
        let name = |([rows, cols], _): (&[u32; 2], _)| format!("{rows}x{cols}");
        let counts = Vec::from_iter(sizes.chunks(sizes.len().div_ceil(MOST_GROUPS)).map(|group| {
            let last = if let [_, .., last] = group { format!(" to {}", name(*last)) } else { String::new() };
            format!("{} of {}{last}", HumanCount(group.iter().map(|(_, count)| *count).sum()), name(group[0]))
        }));
        report::say(format_args!("sizes: {}", counts.join(", ")));
    }
}

fn histogram(lengths: &Histogram) {
    const BINS: u64 = 12;
    const BAR_WIDTH: u64 = 40;
    const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
    let Some([least, most]) = lengths.range() else { return };
    if least == most {
        return report::say(format_args!("length {least}"));
    }
    report::say(format_args!("lengths {least} to {most}, mean {:.1}", lengths.mean()));
    let (digits, tallest) = (most.to_string().len(), lengths.bins(BINS).map(|(_, count)| count).max().unwrap_or(1));
    for ([first, last], count) in lengths.bins(BINS) {
        let label = if first == last { first.to_string() } else { format!("{first}-{last}") };
        let eighths = (count * 8 * BAR_WIDTH).div_ceil(tallest) as usize;
        let bar = "█".repeat(eighths / 8) + EIGHTHS[eighths % 8];
        report::say(format_args!("{label:>0$} {bar} {1}", 2 * digits + 3, HumanCount(count)));
    }
}
