//! What goes to standard error: progress, problems and summaries.

use std::fmt::{self, Display};
use std::io::{self, IsTerminal, Write};
use std::sync::OnceLock;
use std::time::Duration;

use clap::builder::styling::{AnsiColor, Style};
use indicatif::{HumanCount, HumanDuration, ProgressBar, ProgressFinish, ProgressState, ProgressStyle};

use crate::pipeline::Summary;
use crate::{Context, Error, Message, Moves, Progress, Setting, Unit};

/// The singular and the plural of what is counted.
pub(super) type Noun = [&'static str; 2];
pub(super) const MAZES: Noun = ["maze", "mazes"];
pub(super) const QUERIES: Noun = ["query", "queries"];

/// Prints a line. A closed standard error is no reason to fail.
pub(super) fn say(line: impl Display) {
    clear_progress();
    let _ = anstream::stderr().write_all(format!("{line}\n").as_bytes());
}

pub(super) fn error(error: &Error) {
    const RED: Style = AnsiColor::Red.on_default().bold();
    say(format_args!("{RED}error:{RED:#} {}", worded(&error.message())));
}

/// `message`, with its settings as flags.
pub(super) fn worded(message: &Message) -> String {
    message.worded(|setting, value| {
        let flag = if setting == Setting::Output { "-o".into() } else { format!("--{setting}").replace('_', "-") };
        match value {
            None => flag,
            // A shell would take it for a comment.
            Some(colour) if colour.starts_with('#') => format!("{flag} '{colour}'"),
            Some(value) => format!("{flag} {value}"),
        }
    })
}

/// The bar of the run, from its first progress until anything else is said.
static BAR: OnceLock<ProgressBar> = OnceLock::new();

/// Draws the progress of the runs that have `context`, if standard error is a terminal.
pub(super) fn with_progress_bar(context: Context) -> Context {
    context.on_progress(|Progress { done, total, unit }| {
        let template = || match (unit, total) {
            (Unit::Bytes, Some(_)) => "{spinner} {wide_bar} {bytes}/{total_bytes} {bytes_per_sec}, {left}".into(),
            (Unit::Bytes, None) => "{spinner} {bytes} {bytes_per_sec}".into(),
            (_, Some(_)) => format!("{{spinner}} {{wide_bar}} {{human_pos}}/{{human_len}} {unit}, {{left}}"),
            (_, None) => format!("{{spinner}} {{human_pos}} {unit}"),
        };
        BAR.get_or_init(|| progress(total, &template(), false)).set_position(done);
    })
}

/// Takes the bar off the terminal.
pub(super) fn clear_progress() {
    BAR.get().inspect(|bar| bar.finish_and_clear());
}

pub(super) fn progress(total: Option<u64>, template: &str, quiet: bool) -> ProgressBar {
    if quiet || !io::stderr().is_terminal() {
        return ProgressBar::hidden();
    }
    let left = |state: &ProgressState, out: &mut dyn fmt::Write| {
        let _ = match state.pos() {
            0 => write!(out, "preparing for {:#}", HumanDuration(state.elapsed())),
            _ => write!(out, "{:#} left", HumanDuration(state.eta())),
        };
    };
    let style = ProgressStyle::with_template(template).expect("the templates are well formed").with_key("left", left);
    total.map_or_else(ProgressBar::no_length, ProgressBar::new).with_style(style).with_finish(ProgressFinish::AndClear)
}

/// The first few problems, then how many there were.
pub(super) fn problems(summary: &Summary) {
    summary.problems.iter().for_each(|problem| say(worded(&problem.message())));
    if summary.invalid > 0 {
        say(format_args!("{} invalid", counted(summary.invalid, ["record is", "records are"])));
    }
    if summary.mismatched > 0 {
        say(format_args!("{} from the input's", counted(summary.mismatched, ["distance differs", "distances differ"])));
    }
}

/// Counts by status, the move rule, the time and the rate. `noun` is what a row answers.
pub(super) fn summary(summary: &Summary, noun: Noun, moves: Moves, time: Duration) {
    let counts = [
        (summary.found, "found"),
        (summary.unreachable, "unreachable"),
        (summary.blocked, "blocked"),
        (summary.invalid, "invalid"),
        (summary.checked - summary.mismatched, "as stated"),
    ];
    let counts =
        counts.iter().filter(|(count, _)| *count > 0).map(|(count, word)| format!("{} {word}", HumanCount(*count)));
    let (rows, counts) = (counted(summary.rows(), noun), counts.collect::<Vec<_>>().join(", "));
    say(format_args!("{rows} with {moves}: {counts}; {}", pace(summary.rows(), time)));
    if summary.both_ends_on_zero > 0 {
        let mazes = counted(summary.both_ends_on_zero, ["maze has", "mazes have"]);
        say(format_args!("{mazes} both ends on 0, which is wall; if 0 is open, give --open 0"));
    }
}

/// `1 maze`, `2,000 mazes`.
pub(super) fn counted(count: u64, [one, many]: Noun) -> String {
    format!("{} {}", HumanCount(count), if count == 1 { one } else { many })
}

/// `12.3ms, 81,300 a second`.
pub(super) fn pace(count: u64, time: Duration) -> String {
    format!("{time:.1?}, {} a second", HumanCount((count as f64 / time.as_secs_f64()) as u64))
}
