//! What dataset to make, and what follows from that before any maze is drawn.

use super::quota::Quota;
use super::seen;
use crate::context::Context;
use crate::dataset::{HashPortion, Label, Random, Recipe, Schema, ShareRange, Splits};
use crate::error::Error;
use crate::grid::Moves;
use crate::pipeline::Shard;
use crate::search::Rules;
use crate::table::{Mazes, RecordBatch};
use crate::write::dataset::{Layout, LayoutOptions};

/// What dataset to make. The result depends on everything here but the context and the instruction set.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GenerateOptions {
    /// What each maze is like.
    pub recipe: Recipe,
    /// The mazes in all splits and shards together. Without a count the run is endless, and in order to stay in bounded
    /// memory it rules out repeats only among the last 3.6 million mazes.
    pub count: Option<u64>,
    /// Which of all such datasets to make.
    pub seed: u64,
    /// How to divide it.
    pub splits: Splits,
    /// The arrays to add.
    pub labels: Vec<Label>,
    /// What shapes prompts and pictures.
    pub layout_options: LayoutOptions,
    /// The part to make. Each has its share of every split, and none repeats a maze of another.
    pub shard: Shard,
    /// Whether the same walls may come again with the same ends.
    pub allow_repeats: bool,
    /// Whether a filtered run chooses among the candidates of the run that has no filter. Two such runs with one seed
    /// share layouts, so neither is a fair test for a model that trained on the other.
    pub shared_stream: bool,
    /// The moves, and the order that settles ties.
    pub rules: Rules,
    /// The threads, the progress and the way to stop.
    pub context: Context,
}

impl Default for GenerateOptions {
    fn default() -> Self {
        Self {
            recipe: Recipe::default(),
            count: Some(1),
            seed: 0,
            splits: Splits::default(),
            labels: Vec::new(),
            layout_options: LayoutOptions::default(),
            shard: Shard::WHOLE,
            allow_repeats: false,
            shared_stream: false,
            rules: Rules::default(),
            context: Context::default(),
        }
    }
}

impl GenerateOptions {
    /// A seed from the system. It is below 2^53, so that it survives any JSON parser.
    pub fn fresh_seed() -> Result<u64, Error> {
        getrandom::u64()
            .map(|seed| seed >> 11)
            .map_err(|cause| Error::unusable("cannot draw a seed", cause.to_string()))
    }

    /// The mazes that this shard makes for each split, unless the run is endless.
    pub fn counts(&self) -> Option<Vec<u64>> {
        self.count.map(|_| self.quotas().iter().map(Quota::wanted).collect())
    }

    /// No mazes, but the columns that [`generate`](super::generate) gives for these options.
    pub fn empty_table(&self) -> RecordBatch {
        Mazes::none(&self.schema(), 0, |none| none.table()).expect("no mazes are too many")
    }

    /// These options, with what `layout` needs of its mazes.
    pub(super) fn for_layout(&self, layout: Option<Layout>) -> Self {
        let mut options = self.clone();
        // Its loader draws starts from the goal's component, and fails where that has few cells.
        options.recipe.largest_component |= layout == Some(Layout::NeuralAstar);
        options
    }

    pub(super) fn quotas(&self) -> Vec<Quota> {
        Quota::of_splits(&self.splits, self.count, &self.recipe, self.shard)
    }

    pub(super) fn has_own_stream(&self) -> bool {
        self.recipe.has_filter() && !self.shared_stream
    }

    /// The key of this run's random stream. With a candidate's number, it decides that candidate.
    ///
    /// Two filters on one stream would pick their mazes from the same walls, so a filtered run mixes in its recipe.
    pub(super) fn stream(&self) -> [u64; 2] {
        let shard = u64::from(self.shard.index()) << 32 | u64::from(self.shard.count());
        if !self.has_own_stream() {
            return [self.seed, shard];
        }
        let (recipe, moves) = (&self.recipe, self.rules.moves);
        let lengths = [recipe.min_length, recipe.max_length].map(|length| length.map_or(u64::MAX, u64::from));
        let [least, most] = [recipe.sizes().least(), recipe.sizes().most()].map(|sides| sides.map(u64::from));
        let [walls, loops] = [recipe.stated_walls().unwrap_or_default(), recipe.loop_shares()].map(ShareRange::bounds);
        let shares = [walls[0], loops[0], recipe.unsolvable];
        let moves = Moves::all().take_while(|&other| other != moves).count();
        let switches = u64::from(recipe.unique_path) | u64::from(recipe.avoids_pockets()) << 1;
        let choices = [recipe.kind as u64, recipe.endpoints as u64, switches, moves as u64];
        let mut numbers = [&lengths[..], &least, &most, &shares.map(|share| share.of(1 << 32)), &choices].concat();
        numbers.extend(recipe.stored_costs().map(|costs| costs.rule as u64));
        numbers.extend(recipe.balance.ranges().as_flattened().iter().map(|&bound| u64::from(bound)));
        if recipe.is_mixture() {
            numbers.extend(recipe.other_kinds.iter().map(|&kind| kind as u64));
            numbers.extend([walls[1], loops[1]].map(|share| share.of(1 << 32)));
        }
        [numbers.into_iter().fold(self.seed, |seed, number| Random::new([seed, number]).word()), shard]
    }

    /// The mazes that this shard may make, if the shards must divide them so as not to repeat each other.
    ///
    /// That costs the candidates that belong to other shards, so it is not done where a repeat is most unlikely.
    pub(super) fn portion(&self) -> Option<HashPortion> {
        const MOST_EXPECTED_REPEATS: f64 = 0.001;
        let mazes = self.count.unwrap_or(seen::WINDOW as u64) as f64;
        let is_likely = mazes * (mazes - 1.0) / 2.0 * self.recipe.chance_of_repeat() > MOST_EXPECTED_REPEATS;
        let portion = HashPortion { index: self.shard.index(), count: self.shard.count() };
        (portion.count > 1 && !self.allow_repeats && is_likely).then_some(portion)
    }

    pub(super) fn schema(&self) -> Schema {
        let (sizes, moves, labels) = (self.recipe.sizes(), self.rules.moves, self.labels.clone());
        let (has_sizes, costs) = (sizes.least() != sizes.most(), self.recipe.stored_costs());
        Schema { moves, costs, labels, frame: sizes.most(), has_sizes, ..Schema::default() }
    }
}
