//! The small file beside a dataset that says what is in it, and makes it again.
//!
//! It outlives the version that wrote it, because it names the algorithms that decided the mazes.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use serde::{Deserialize, Serialize, Serializer};

use super::options::GenerateOptions;
use super::report::Report;
use crate::dataset::Kind;
use crate::error::{Error, Message, Setting, message};
use crate::keyword::{Keyword, keywords};
use crate::pipeline::Shard;
use crate::write::dataset::Destination;

keywords! {
    /// A step that decides which mazes a run makes. A change to its results must give it a new number.
    enum Algorithm {
        Carving = "carving-1",
        FilteredStream = "filtered-stream-1",
        Unsolvable = "unsolvable-2",
        ShardPortions = "shard-portions-1",
        LargestComponent = "largest-component-1",
        Terrain = "terrain-1",
        Mixture = "mixture-1",
        Balance = "balance-1",
    }
}

impl Algorithm {
    fn used_by(options: &GenerateOptions) -> Vec<Self> {
        let all = [
            (Self::Carving, true),
            (Self::FilteredStream, options.has_own_stream()),
            (Self::Unsolvable, options.recipe.has_unsolvable()),
            (Self::ShardPortions, options.portion().is_some()),
            (Self::LargestComponent, options.recipe.avoids_pockets()),
            (Self::Terrain, options.recipe.stored_costs().is_some()),
            (Self::Mixture, options.recipe.is_mixture()),
            (Self::Balance, options.recipe.is_balanced()),
        ];
        all.into_iter().filter_map(|(algorithm, is_used)| is_used.then_some(algorithm)).collect()
    }

    /// What was wrong with the datasets that were made without this.
    fn fault_mended(self) -> &'static str {
        match self {
            Self::Carving | Self::FilteredStream | Self::Terrain | Self::Mixture | Self::Balance => {
                "it drew its mazes in another way"
            }
            Self::Unsolvable => "the walls of its unsolvable mazes gave their label away",
            Self::ShardPortions => "its shards could repeat each other's mazes",
            Self::LargestComponent => "its goals could lie in small pockets, which Neural A* cannot load",
        }
    }
}

/// Lengths are exact unless there could be more different ones than this.
const MAX_BINS: u64 = 512;

#[derive(Serialize)]
struct Manifest<'a> {
    version: &'a str,
    algorithms: Vec<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    command: Option<&'a str>,
    #[serde(serialize_with = "as_map")]
    options: Vec<(String, String)>,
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

pub(super) fn describe(
    options: &GenerateOptions,
    destination: &Destination,
    command: Option<&str>,
    report: &Report,
) -> String {
    let bin = |([first, last], count): ([u64; 2], u64)| {
        (if first == last { format!("{first}") } else { format!("{first}-{last}") }, count)
    };
    let manifest = Manifest {
        version: env!("CARGO_PKG_VERSION"),
        algorithms: Algorithm::used_by(options).into_iter().map(Algorithm::word).collect(),
        command,
        options: recorded_settings(options, destination),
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

/// The name and the value of each setting that decides the bytes. A switch has an empty value.
pub(crate) fn recorded_settings(options: &GenerateOptions, destination: &Destination) -> Vec<(String, String)> {
    fn text(value: impl ToString) -> Option<String> {
        Some(value.to_string())
    }
    let (recipe, moves) = (&options.recipe, options.rules.moves);
    let labels = Vec::from_iter(options.labels.iter().map(|label| label.word())).join(",");
    let switch = |is_on: bool| is_on.then(String::new);
    let settings = [
        (Setting::Kind, text(Vec::from_iter(recipe.kinds().map(Kind::word)).join(","))),
        (Setting::Size, text(recipe.size)),
        (Setting::Count, options.count.and_then(text)),
        (Setting::Seed, text(options.seed)),
        (Setting::Walls, recipe.stated_walls().and_then(text)),
        (Setting::Loops, text(recipe.loop_shares()).filter(|_| recipe.has_loops())),
        (Setting::Costs, recipe.stored_costs().and_then(|costs| text(costs.rule))),
        (Setting::Endpoints, text(recipe.endpoints)),
        (Setting::Unsolvable, text(recipe.unsolvable).filter(|_| recipe.has_unsolvable())),
        (Setting::MinLength, recipe.min_length.and_then(text)),
        (Setting::MaxLength, recipe.max_length.and_then(text)),
        (Setting::Balance, text(&recipe.balance).filter(|_| recipe.is_balanced())),
        (Setting::UniquePath, switch(recipe.unique_path)),
        (Setting::LargestComponent, switch(recipe.largest_component)),
        (Setting::AllowRepeats, switch(options.allow_repeats)),
        (Setting::SharedStream, switch(options.shared_stream && recipe.has_filter())),
        (Setting::Split, text(&options.splits).filter(|_| options.splits.are_named())),
        (Setting::Shard, text(options.shard).filter(|_| options.shard != Shard::WHOLE)),
        (Setting::Moves, text(moves.kind())),
        (Setting::Corners, moves.corners().and_then(text)),
        (Setting::Prefer, text(options.rules.preference)),
        (Setting::Labels, Some(labels).filter(|labels| !labels.is_empty())),
        (Setting::Layout, destination.layout.and_then(text)),
        (Setting::Format, destination.format.and_then(text)),
    ];
    let settings = settings.into_iter().chain(options.layout_options.settings());
    settings.filter_map(|(setting, value)| Some((name_of(setting), value?))).collect()
}

fn name_of(setting: Setting) -> String {
    setting.word().replace('_', "-")
}

/// What a manifest says about how its dataset was made.
#[derive(Deserialize)]
pub(crate) struct Recorded {
    #[serde(skip)]
    pub name: String,
    version: String,
    #[serde(default)]
    algorithms: Vec<String>,
    /// As [`recorded_settings`] gave them.
    pub options: BTreeMap<String, String>,
}

impl Recorded {
    pub fn read(path: &Path) -> Result<Self, Error> {
        let name = path.display().to_string();
        let file = BufReader::new(File::open(path).map_err(Error::io(&name))?);
        let not_one =
            |cause| Error::unusable(&name, format!("{cause}; name the .manifest.json that lies beside a dataset"));
        let mut recorded: Self = serde_json::from_reader(file).map_err(not_one)?;
        recorded.name = name;
        // That version named no algorithms, and had one stream for all filters.
        if recorded.version == "0.1.0" && recorded.algorithms.is_empty() {
            recorded.algorithms.push(Algorithm::Carving.to_string());
            recorded.options.insert(name_of(Setting::SharedStream), String::new());
        }
        match recorded.algorithms.iter().find(|name| name.parse::<Algorithm>().is_err()) {
            Some(unknown) => Err(recorded.refusal(message!("this version lacks its algorithm {unknown}"))),
            None => Ok(recorded),
        }
    }

    /// Fails unless this version, given the recorded settings, makes the recorded mazes.
    pub fn check(&self, options: &GenerateOptions, destination: &Destination) -> Result<(), Error> {
        let used = Algorithm::used_by(&options.for_layout(destination.layout));
        match used.iter().find(|algorithm| !self.algorithms.contains(&algorithm.to_string())) {
            Some(newer) => Err(self.refusal(newer.fault_mended().into())),
            None if used.len() < self.algorithms.len() => Err(self.refusal(Algorithm::Carving.fault_mended().into())),
            None => Ok(()),
        }
    }

    fn refusal(&self, reason: Message) -> Error {
        let version = &self.version;
        let cause = message! {
            "version {version} made this, and " (reason) "; only that version makes the same mazes, "
            "but the command in this file makes a new dataset of the same kind"
        };
        Error::unusable(&self.name, cause)
    }
}
