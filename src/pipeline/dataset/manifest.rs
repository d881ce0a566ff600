//! The small file beside a dataset that says what is in it, and makes it again.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use serde::{Deserialize, Serialize, Serializer};

use super::{GenerateOptions, Report};
use crate::error::Error;
use crate::grid::Moves;
use crate::keyword::Keyword;
use crate::pipeline::Shard;
use crate::write::dataset::Destination;

/// Lengths are exact unless there could be more different ones than this.
const MAX_BINS: u64 = 512;

#[derive(Serialize)]
struct Manifest<'a> {
    version: &'a str,
    command: String,
    #[serde(serialize_with = "as_map")]
    options: Vec<(&'a str, String)>,
    seed: u64,
    count: u64,
    #[serde(serialize_with = "as_map")]
    splits: Vec<(&'a str, u64)>,
    unsolvable: u64,
    candidates: u64,
    repeats_dropped: u64,
    #[serde(serialize_with = "as_map")]
    lengths: Vec<(String, u64)>,
}

fn as_map<S: Serializer>(pairs: &[(impl Serialize, impl Serialize)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(key, value)| (key, value)))
}

pub(super) fn describe(options: &GenerateOptions, destination: &Destination, report: &Report) -> String {
    let named = named_options(options, destination);
    let words: Vec<_> = named.iter().map(|(name, value)| argument(name, value)).collect();
    let file = destination.file().and_then(Path::file_name).map_or(".".into(), |name| name.to_string_lossy());
    let bin = |([first, last], count): ([u64; 2], u64)| {
        (if first == last { format!("{first}") } else { format!("{first}-{last}") }, count)
    };
    let manifest = Manifest {
        version: env!("CARGO_PKG_VERSION"),
        command: format!("mazemill generate {} --output={}", words.join(" "), quoted(&file)),
        options: named,
        seed: options.seed,
        count: report.mazes(),
        splits: options.splits.names().zip(report.counts.clone()).filter(|(name, _)| !name.is_empty()).collect(),
        unsolvable: report.unsolvable,
        candidates: report.candidates,
        repeats_dropped: report.repeats,
        lengths: report.lengths.bins(MAX_BINS).filter(|(_, count)| *count > 0).map(bin).collect(),
    };
    serde_json::to_string_pretty(&manifest).expect("every key is text") + "\n"
}

/// The options that decide the bytes, as the command line spells them. A switch has an empty value.
fn named_options(options: &GenerateOptions, destination: &Destination) -> Vec<(&'static str, String)> {
    let (recipe, moves) = (&options.recipe, options.rules.moves);
    let labels: Vec<_> = options.labels.iter().filter_map(word).collect();
    let rule = match moves {
        Moves::Four => "4",
        Moves::Eight(_) => "8",
        Moves::Octile(_) => "octile",
    };
    let named = [
        ("kind", word(&recipe.kind)),
        ("size", Some(recipe.size.to_string())),
        ("count", options.count.map(|count| count.to_string())),
        ("seed", Some(options.seed.to_string())),
        ("walls", recipe.wall_share().map(|walls| walls.to_string())),
        ("loops", (recipe.loops.get() > 0.0).then(|| recipe.loops.to_string())),
        ("endpoints", word(&recipe.endpoints)),
        ("unsolvable", (recipe.unsolvable.get() > 0.0).then(|| recipe.unsolvable.to_string())),
        ("min-length", recipe.min_length.map(|length| length.to_string())),
        ("max-length", recipe.max_length.map(|length| length.to_string())),
        ("unique-path", recipe.unique_path.then(String::new)),
        ("allow-repeats", options.allow_repeats.then(String::new)),
        ("split", options.splits.are_named().then(|| options.splits.to_string())),
        ("shard", (options.shard != Shard::WHOLE).then(|| options.shard.to_string())),
        ("moves", Some(rule.into())),
        ("corners", moves.corners().as_ref().and_then(word)),
        ("prefer", Some(options.rules.preference.to_string())),
        ("labels", (!labels.is_empty()).then(|| labels.join(","))),
        ("layout", destination.layout.as_ref().and_then(word)),
        ("format", destination.format.as_ref().and_then(word)),
    ];
    named.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
}

fn word(value: &impl Keyword) -> Option<String> {
    Some(value.to_string())
}

fn argument(name: &str, value: &str) -> String {
    if value.is_empty() { format!("--{name}") } else { format!("--{name}={value}") }
}

/// As one word for a shell.
fn quoted(text: &str) -> String {
    let is_plain = text.chars().all(|letter| letter.is_alphanumeric() || "._-".contains(letter));
    if is_plain { text.into() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}

/// The arguments of `mazemill generate` that the manifest at `path` records.
pub(crate) fn arguments_in_manifest(path: &Path) -> Result<Vec<String>, Error> {
    #[derive(Deserialize)]
    struct Recorded {
        version: String,
        options: BTreeMap<String, String>,
    }
    let file = BufReader::new(File::open(path).map_err(Error::io(path.display()))?);
    let Recorded { version, options } = serde_json::from_reader(file).map_err(|cause| {
        Error::unusable(path.display(), format!("{cause}; name the .manifest.json that lies beside a dataset"))
    })?;
    if version != env!("CARGO_PKG_VERSION") {
        let cause = format!(
            "version {version} made this, and only it is sure to make the same bytes; \
             to use this version, run its command"
        );
        return Err(Error::unusable(path.display(), cause));
    }
    Ok(options.iter().map(|(name, value)| argument(name, value)).collect())
}
