//! The ordered step of generation: which candidates join the dataset, and when to give up.
//!
//! Everything here counts candidates, never seconds, so a request that fails does so on every machine.

use indicatif::HumanCount;

use super::GenerateOptions;
use super::batch::Batch;
use super::quota::Quota;
use super::seen::Seen;
use crate::dataset::{Maker, Rejection};
use crate::error::Error;

/// A run gives up after this much [`Maker::effort`] with no maze kept, or this many candidates if that is more.
const PATIENCE: u64 = 2_000_000_000;
const LEAST_CANDIDATES: u64 = 16;
/// It also waits this many times the mean gap so far. By chance alone, one gap in 10^13 is that long.
const PATIENCE_GAPS: u64 = 30;
/// It gives up on a kind that is running dry: when no more than one candidate in this many is new, and even at that
/// rate the rest would take this many times its patience.
const DRY: u64 = 50;

/// What one job made.
#[derive(Default)]
pub(super) struct Candidates {
    /// Those that passed the filters.
    pub batch: Batch,
    /// For each of those, its number among all candidates, and its hash.
    pub tags: Vec<(u64, u64)>,
    pub rejected: [u64; Rejection::ALL.len()],
    /// The candidates up to the end of this job, or up to the last one that the run needs.
    pub drawn: u64,
    /// The repeats among those.
    pub repeats: u64,
    pub is_last: bool,
    pub failure: Option<Error>,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    drawn: u64,
    passed: u64,
    repeats: u64,
    kept: u64,
}

pub(super) struct Selection<'a> {
    options: &'a GenerateOptions,
    quotas: Vec<Quota>,
    seen: Seen,
    tally: Tally,
    rejected: [u64; Rejection::ALL.len()],
    patience: u64,
    /// The candidates up to the last one kept.
    drawn_when_kept: u64,
    /// The tally when the rate of repeats was last looked at.
    checkpoint: Tally,
}

impl<'a> Selection<'a> {
    /// Refuses a request that plainly cannot be met.
    pub fn new(options: &'a GenerateOptions) -> Result<Self, Error> {
        let (recipe, [rows, cols]) = (&options.recipe, options.recipe.sizes().most().map(u64::from));
        let selection = Self {
            options,
            quotas: Quota::of_run(options),
            seen: Seen::new(options.count.is_none()),
            tally: Tally::default(),
            rejected: Default::default(),
            patience: (PATIENCE / Maker::effort(recipe, options.rules.moves)).max(LEAST_CANDIDATES),
            drawn_when_kept: 0,
            checkpoint: Tally::default(),
        };
        let variety = recipe.variety().filter(|_| options.count.is_some() && !options.allow_repeats);
        if let Some(variety) = variety.filter(|&variety| variety < selection.wanted()) {
            let exist = format!("at most {} different mazes have this size and these endpoints", HumanCount(variety));
            return Err(selection.failure(format!("{exist}, so no more candidates can pass; {MORE_VARIETY}")));
        }
        let longest_step = if options.rules.moves.is_octile() { 2 } else { 1 };
        if let Some(least) = recipe.min_length.filter(|&least| u64::from(least) >= longest_step * rows * cols) {
            let cause = format!("no candidate can pass, since no path in a {rows}x{cols} grid is {least} long");
            return Err(selection.failure(format!("{cause}; lower --min-length or raise --size")));
        }
        Ok(selection)
    }

    pub fn wanted(&self) -> u64 {
        self.quotas.iter().map(Quota::wanted).fold(0, u64::saturating_add)
    }

    /// Drops the candidates that are repeats or not needed.
    pub fn select(&mut self, job: &mut Candidates) {
        let (wanted, checks_repeats) = (self.wanted(), !self.options.allow_repeats);
        job.batch.samples.retain(|index, sample| {
            let (number, hash) = job.tags[index];
            if self.tally.kept == wanted {
                return false;
            }
            let is_repeat = checks_repeats && self.seen.contains(hash);
            let is_kept = !is_repeat && self.quotas[sample.split].take(sample.distance.is_none());
            self.tally.passed += 1;
            self.tally.repeats += u64::from(is_repeat);
            if is_kept {
                (self.tally.kept, self.drawn_when_kept) = (self.tally.kept + 1, number + 1);
                if checks_repeats {
                    self.seen.insert(hash);
                }
            }
            is_kept
        });
        self.rejected.iter_mut().zip(job.rejected).for_each(|(total, count)| *total += count);
        job.is_last = self.tally.kept == wanted;
        self.tally.drawn = if job.is_last { self.drawn_when_kept } else { job.drawn };
        (job.drawn, job.repeats) = (self.tally.drawn, self.tally.repeats);
        job.failure = (!job.is_last && (self.has_stalled() || self.is_running_dry())).then(|| self.explain());
    }

    fn has_stalled(&self) -> bool {
        let mean_gap = self.drawn_when_kept / self.tally.kept.max(1);
        // Once some splits are full, only the share of candidates that falls in the others can be kept.
        let still_open: u64 =
            self.quotas.iter().filter(|quota| !quota.is_met()).map(Quota::wanted).fold(0, u64::saturating_add);
        let gap = mean_gap.saturating_mul(self.wanted().div_ceil(still_open.max(1)));
        self.tally.drawn - self.drawn_when_kept > self.patience.max(gap.saturating_mul(PATIENCE_GAPS))
    }

    fn is_running_dry(&mut self) -> bool {
        if self.tally.drawn - self.checkpoint.drawn < self.patience {
            return false;
        }
        let (now, before) = (self.tally, std::mem::replace(&mut self.checkpoint, self.tally));
        let (passed, repeats) = (now.passed - before.passed, now.repeats - before.repeats);
        let new = passed - repeats;
        repeats > DRY * new.max(1) && self.wanted() - now.kept > DRY * new.max(1)
    }

    fn explain(&self) -> Error {
        let Tally { drawn, passed, repeats, kept } = self.tally;
        let filters = Rejection::ALL.into_iter().zip(self.rejected).map(|(why, count)| (count, words_for(why)));
        let splits = self.options.splits.names().zip(&self.quotas);
        let short: Vec<_> = splits.filter(|(name, quota)| !name.is_empty() && !quota.is_met()).collect();
        let short = short.iter().map(|(name, _)| format!("; {name} is not full")).collect::<String>();
        let later = [
            (repeats, ["were repeats", MORE_VARIETY]),
            (
                passed - repeats - kept,
                ["fell where the quota was full", "raise --size, or change --split or --unsolvable"],
            ),
        ];
        let mut losses: Vec<_> = filters.chain(later).filter(|(count, _)| *count > 0).collect();
        losses.sort_by_key(|(count, _)| std::cmp::Reverse(*count));
        let counts: Vec<_> = losses.iter().map(|(count, [what, _])| format!("{} {what}", HumanCount(*count))).collect();
        // Where most of what passes is a repeat, the filters are not what stops the run.
        let advice = losses.first().filter(|_| 2 * repeats <= passed).map_or(MORE_VARIETY, |(_, [_, advice])| advice);
        let [drawn, passed, kept] = [drawn, passed, kept].map(HumanCount);
        let counts = counts.join(", ");
        self.failure(format!("of {drawn} candidates, {passed} passed and {kept} were kept ({counts}){short}; {advice}"))
    }

    fn failure(&self, cause: String) -> Error {
        let count = self.options.count.map_or("more".into(), |_| HumanCount(self.wanted()).to_string());
        Error::unusable(format!("cannot make {count} maze{}", if self.wanted() == 1 { "" } else { "s" }), cause)
    }
}

const MORE_VARIETY: &str = "raise --size, lower --count, or give --allow-repeats";

/// What such candidates were, and what to do about it.
fn words_for(rejection: Rejection) -> [&'static str; 2] {
    match rejection {
        Rejection::NoPath => ["had no path between two cells", "lower --walls, or choose other --endpoints"],
        Rejection::TooShort => ["were too short", "lower --min-length, raise --size, or give --endpoints farthest"],
        Rejection::TooLong => ["were too long", "raise --max-length, or choose other --endpoints"],
        Rejection::Tied => ["had several shortest paths", "leave out --unique-path, or choose a perfect --kind"],
        Rejection::Inseparable => ["had ends too close to wall apart", "raise --size or leave out --unsolvable"],
    }
}
