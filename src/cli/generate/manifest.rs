//! Between the settings in a manifest and the arguments of the command.

use std::path::Path;

use crate::pipeline::{Destination, GenerateOptions, Recorded, recorded_settings};
use crate::{Error, Keyword, Setting};

/// The command that makes this dataset again.
pub(super) fn command(options: &GenerateOptions, destination: &Destination) -> String {
    let settings = recorded_settings(options, destination);
    let arguments = Vec::from_iter(settings.iter().map(|(name, value)| argument(name, &quoted(value)))).join(" ");
    let file = destination.file().and_then(Path::file_name).map_or(".".into(), |name| name.to_string_lossy());
    format!("mazemill generate {arguments} --output={}", quoted(&file))
}

/// Reads the recorded settings as if they had been typed.
pub(super) fn parse<Arguments: clap::Parser>(recorded: &Recorded) -> Result<Arguments, Error> {
    Arguments::try_parse_from(recorded.options.iter().map(|(name, value)| argument(name, value))).map_err(|error| {
        let message = error.to_string();
        Error::unusable(&recorded.name, message.lines().next().unwrap_or("").trim_start_matches("error: "))
    })
}

fn argument(name: &str, value: &str) -> String {
    // A manifest holds the template, and not the name of its file.
    let name = if name == Setting::Template.word() { "template-text" } else { name };
    if value.is_empty() { format!("--{name}") } else { format!("--{name}={value}") }
}

/// As one word for a shell.
fn quoted(text: &str) -> String {
    let is_plain = text.chars().all(|letter| letter.is_alphanumeric() || "._-,=/".contains(letter));
    if is_plain { text.into() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}
