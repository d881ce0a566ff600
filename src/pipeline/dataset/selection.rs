//! The ordered step of generation: which candidates join the dataset, and when to give up.
//!
//! Everything here counts candidates, never seconds, so a request that fails does so on every machine.

use super::batch::MazeBatch;
use super::impossible::impossible_length;
use super::options::GenerateOptions;
use super::quota::Quota;
use super::seen::Seen;
use crate::dataset::{Generator, Kind, Rejection};
use crate::error::{Error, Message, message};

/// A run gives up after this much [`Generator::effort`] with no maze kept, or this many candidates if that is more.
const PATIENCE: u64 = 2_000_000_000;
const LEAST_CANDIDATES: u64 = 16;
/// It also waits this many times the mean gap so far. By chance alone, one gap in 10^13 is that long.
const PATIENCE_GAPS: u64 = 30;
/// It also gives up when no more than one candidate in this many is new, and even at that rate the rest would take
/// this many times [`PATIENCE`].
const REPEATS_PER_NEW: u64 = 50;

/// What one job made.
#[derive(Default)]
pub(super) struct Candidates {
    /// Those that passed the filters.
    pub batch: MazeBatch,
    /// For each of those, its number among all candidates, its hash, and its group in the balance.
    pub tags: Vec<(u64, u64, usize)>,
    pub rejected: [u64; Rejection::ALL.len()],
    /// The candidates up to the end of this job, or up to the last one that the run needs.
    pub drawn: u64,
    /// The repeats among those.
    pub repeats: u64,
    pub is_last: bool,
    pub failure: Option<Error>,
}

#[derive(Clone, Copy, Default)]
struct CandidateCounts {
    drawn: u64,
    passed: u64,
    repeats: u64,
    kept: u64,
}

pub(super) struct Selection<'a> {
    options: &'a GenerateOptions,
    quotas: Vec<Quota>,
    seen: Seen,
    counts: CandidateCounts,
    rejected: [u64; Rejection::ALL.len()],
    /// The candidates that passed, in each group of the balance.
    groups: Vec<u64>,
    patience: u64,
    /// The candidates up to the last one kept.
    drawn_when_kept: u64,
    /// The counts when the rate of repeats was last looked at.
    checkpoint: CandidateCounts,
}

impl<'a> Selection<'a> {
    /// Fails for a request that plainly cannot be met.
    pub fn new(options: &'a GenerateOptions) -> Result<Self, Error> {
        let efforts = options.recipe.each_kind().map(|recipe| Generator::effort(&recipe, options.rules.moves));
        let selection = Self {
            options,
            quotas: options.quotas(),
            seen: Seen::new(options.count.is_none()),
            counts: CandidateCounts::default(),
            rejected: Default::default(),
            groups: vec![0; options.recipe.balance.groups()],
            patience: (PATIENCE / efforts.fold(1, u64::max)).max(LEAST_CANDIDATES),
            drawn_when_kept: 0,
            checkpoint: CandidateCounts::default(),
        };
        match selection.too_few_mazes().or_else(|| impossible_length(&options.recipe, options.rules.moves)) {
            Some(cause) => Err(selection.failure(cause)),
            None => Ok(selection),
        }
    }

    fn too_few_mazes(&self) -> Option<Message> {
        let count = self.options.count.filter(|_| !self.options.allow_repeats)?;
        let variety = grouped(self.options.recipe.variety().filter(|&variety| variety < count)?);
        let all =
            if count == self.wanted() { String::new() } else { format!(" and the shards need {}", grouped(count)) };
        Some(message! {
            "at most {variety} different mazes have this size and these endpoints{all}, "
            "so no more candidates can pass; " (more_variety())
        })
    }

    pub fn wanted(&self) -> u64 {
        self.quotas.iter().map(Quota::wanted).fold(0, u64::saturating_add)
    }

    /// Drops the candidates that are repeats or not needed.
    pub fn select(&mut self, job: &mut Candidates) {
        let (wanted, checks_repeats) = (self.wanted(), !self.options.allow_repeats);
        job.batch.samples.retain(|index, sample| {
            let (number, hash, group) = job.tags[index];
            if self.counts.kept == wanted {
                return false;
            }
            let is_repeat = checks_repeats && self.seen.contains(hash);
            let is_kept = !is_repeat && self.quotas[sample.split].take(group, sample.distance.is_none());
            self.counts.passed += 1;
            self.groups[group] += 1;
            self.counts.repeats += u64::from(is_repeat);
            if is_kept {
                (self.counts.kept, self.drawn_when_kept) = (self.counts.kept + 1, number + 1);
                if checks_repeats {
                    self.seen.insert(hash);
                }
            }
            is_kept
        });
        self.rejected.iter_mut().zip(job.rejected).for_each(|(total, count)| *total += count);
        job.is_last = self.counts.kept == wanted;
        self.counts.drawn = if job.is_last { self.drawn_when_kept } else { job.drawn };
        (job.drawn, job.repeats) = (self.counts.drawn, self.counts.repeats);
        job.failure = (!job.is_last && (self.has_stalled() || self.is_mostly_repeats())).then(|| self.explain());
    }

    fn has_stalled(&self) -> bool {
        let mean_gap = self.drawn_when_kept / self.counts.kept.max(1);
        // Once some splits are full, only the share of candidates that falls in the others can be kept.
        let still_open: u64 =
            self.quotas.iter().filter(|quota| !quota.is_met()).map(Quota::wanted).fold(0, u64::saturating_add);
        let gap = mean_gap.saturating_mul(self.wanted().div_ceil(still_open.max(1)));
        // The other ranges of a balance wait for the rarest.
        let gap = gap.saturating_mul(self.groups.len() as u64);
        self.counts.drawn - self.drawn_when_kept > self.patience.max(gap.saturating_mul(PATIENCE_GAPS))
    }

    fn is_mostly_repeats(&mut self) -> bool {
        if self.counts.drawn - self.checkpoint.drawn < self.patience {
            return false;
        }
        let (now, before) = (self.counts, std::mem::replace(&mut self.checkpoint, self.counts));
        let (passed, repeats) = (now.passed - before.passed, now.repeats - before.repeats);
        let new = passed - repeats;
        repeats > REPEATS_PER_NEW * new.max(1) && self.wanted() - now.kept > REPEATS_PER_NEW * new.max(1)
    }

    fn explain(&self) -> Error {
        let CandidateCounts { drawn, passed, repeats, kept } = self.counts;
        let splits = self.options.splits.names().zip(&self.quotas);
        let short = splits.filter(|(name, quota)| !name.is_empty() && !quota.is_met());
        let short: String = short.map(|(name, _)| format!("; {name} is not full")).collect();
        let rejected = Rejection::ALL.into_iter().zip(self.rejected).map(|(why, count)| (count, self.words_for(why)));
        let surplus = message! { "raise " [Size] ", or change " [Split] " or " [Unsolvable] };
        let later = [
            (repeats, ("were repeats", Some(more_variety()))),
            (passed - repeats - kept, ("fell where the quota was full", Some(surplus))),
        ];
        let mut losses: Vec<_> = rejected.chain(later).filter(|(count, _)| *count > 0).collect();
        losses.sort_by_key(|(count, _)| std::cmp::Reverse(*count));
        let list =
            Vec::from_iter(losses.iter().map(|(count, (what, _))| format!("{} {what}", grouped(*count)))).join(", ");
        // Where most of what passes is a repeat, the filters are not what stops the run.
        let advice = losses.into_iter().find_map(|(_, (_, advice))| advice).filter(|_| 2 * repeats <= passed);
        let advice = self.unfilled_ranges().or(advice);
        let [drawn, passed, kept] = [drawn, passed, kept].map(grouped);
        self.failure(message! {
            "of {drawn} candidates, {passed} passed and {kept} were kept ({list}){short}; "
            (advice.unwrap_or_else(more_variety))
        })
    }

    /// The ranges of a balance that hold up the run.
    fn unfilled_ranges(&self) -> Option<Message> {
        let has_room =
            |group| self.quotas.iter().any(|quota| quota.has_room(group, false) || quota.has_room(group, true));
        let ranges = self.options.recipe.balance.ranges().iter().enumerate().filter(|&(group, _)| has_room(group));
        let words = |(group, [first, last]): (usize, &[u32; 2])| {
            format!("the range {first}-{last} cannot be filled, with {} candidates in it", grouped(self.groups[group]))
        };
        let list = Vec::from_iter(ranges.map(words)).join("; ");
        (!list.is_empty()).then(|| message! { "{list}; change " [Balance] ", " [Size] " or " [Endpoints] })
    }

    /// What such candidates were, and what to do about it.
    fn words_for(&self, rejection: Rejection) -> (&'static str, Option<Message>) {
        let is_lattice = self.options.recipe.kinds().all(Kind::is_on_lattice);
        let what = match rejection {
            Rejection::OtherShard => "belonged to other shards",
            Rejection::NoPath => "had no path between two cells",
            Rejection::TooShort => "were too short",
            Rejection::TooLong => "were too long",
            Rejection::InNoRange => "were in no range",
            Rejection::Tied => "had several shortest paths",
            Rejection::InPocket => "had the target outside the largest component",
            Rejection::Connected => "could not be unsolvable",
        };
        let advice = match rejection {
            Rejection::OtherShard | Rejection::InNoRange => return (what, None),
            Rejection::NoPath | Rejection::Connected if is_lattice => {
                message! { "raise " [Size] ", or leave out " [Unsolvable] }
            }
            Rejection::NoPath | Rejection::InPocket => message! { "lower " [Walls] ", or choose other " [Endpoints] },
            Rejection::TooShort => {
                message! { "lower " [MinLength] ", raise " [Size] ", or give " [Endpoints = "farthest"] }
            }
            Rejection::TooLong => message! { "raise " [MaxLength] ", or choose other " [Endpoints] },
            Rejection::Tied => message! { "leave out " [UniquePath] ", or choose a perfect " [Kind] },
            Rejection::Connected => message! { "raise " [Walls] " or " [Size] ", or leave out " [Unsolvable] },
        };
        (what, Some(advice))
    }

    fn failure(&self, cause: Message) -> Error {
        let count = self.options.count.map_or("more".into(), |_| grouped(self.wanted()));
        Error::unusable(format!("cannot make {count} maze{}", if self.wanted() == 1 { "" } else { "s" }), cause)
    }
}

fn more_variety() -> Message {
    message! { "raise " [Size] ", lower " [Count] ", or give " [AllowRepeats] }
}

/// `1,234,567`.
fn grouped(number: u64) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1000), number % 1000) }
}
