//! Finding the evenly spaced lines that divide one side of a picture.
//!
//! An edge is a place where wall meets floor. Edges that are close together make one line, which may be a thin wall, a
//! ruling or a blur. A line of one edge has no thickness, and a line with no wall along it is found from the others.
//!
//! ```text
//!   pixels   ##......##..............##......##
//!   edges    ^ ^     ^ ^             ^ ^     ^ ^
//!   lines    ==      ==      ==      ==      ==
//! ```

use std::ops::Range;

use super::tiling::Medium;

/// Fewer spaces between lines than this may all be multiples of a larger size by chance.
const ENOUGH_SPACES: usize = 6;

/// The lines that show along one side.
pub(super) struct Lines {
    lines: Vec<Range<u32>>,
    /// Edges that are one side of a thick line.
    lone: Vec<u32>,
    medium: Medium,
}

/// The places that have `edges`, and both ends, down and across. JPEG, letters and round marks make weak edges
/// everywhere, so each item ignores those below another share of the strongest.
pub(super) fn places(edges: &[Vec<u64>; 2], medium: Medium) -> impl Iterator<Item = [Vec<u32>; 2]> {
    let shares: &[f64] = match medium {
        Medium::Characters => &[0.0],
        Medium::Pixels => &[0.0, 0.0625, 0.25, 0.5],
        // JPEG's noise follows its own blocks, and may pass for smaller cells.
        Medium::LossyPixels => &[0.125, 0.25, 0.5, 0.0],
    };
    let above = |edges: &[u64], share: f64| {
        let (noise, last) = ((edges.iter().copied().max().unwrap_or(0) as f64 * share) as u64, edges.len() - 1);
        (0..=last).filter(|&at| edges[at] > noise || at == 0 || at == last).map(|at| at as u32).collect()
    };
    shares.iter().map(move |&share| edges.each_ref().map(|edges| above(edges, share)))
}

impl Lines {
    /// Joins the `places` that are up to `gap` apart.
    pub fn join(edges: &[u64], places: &[u32], gap: u32, medium: Medium) -> Self {
        let line = |near: &[u32]| {
            // Specks beside a line are no part of it.
            let most = near.iter().map(|&at| edges[at as usize]).max().unwrap_or(0);
            let mut strong = near.iter().filter(|&&at| edges[at as usize] == 0 || 4 * edges[at as usize] >= most);
            let first = *strong.next().expect("the greatest is strong");
            first..*strong.next_back().unwrap_or(&first)
        };
        let mut lines = Vec::from_iter(places.chunk_by(|at, next| next - at <= gap).map(line));
        // Among thick lines, a lone edge may be either side of one. It is set aside, and must fit what the others say.
        let (last, thick) = (edges.len() as u32 - 1, lines.iter().filter(|line| !line.is_empty()).count());
        let is_lone = |line: &Range<u32>| line.is_empty() && (1..last).contains(&line.start);
        let are_aside = thick >= 2 && thick >= lines.iter().filter(|line| is_lone(line)).count();
        let lone = lines.extract_if(.., |line| are_aside && is_lone(line)).map(|line| line.start).collect();
        Self { lines, lone, medium }
    }

    pub fn are_few(&self) -> bool {
        self.lines.len() <= ENOUGH_SPACES
    }

    /// The share of `edges` that lies on the lines.
    pub fn share_of(&self, edges: &[u64]) -> f64 {
        let on_lines: u64 = self.lines.iter().flat_map(|line| &edges[line.start as usize..=line.end as usize]).sum();
        let on_lines = on_lines + self.lone.iter().map(|&at| edges[at as usize]).sum::<u64>();
        (on_lines + 1) as f64 / (edges.iter().sum::<u64>() + 1) as f64
    }

    /// The distances between the middles of lines. The outer two may include a margin, and count only among few.
    pub fn spaces(&self) -> Vec<f64> {
        let outer = usize::from(!self.are_few());
        let lines = &self.lines[outer..self.lines.len() - outer];
        lines.array_windows().map(|[line, next]| middle(next) - middle(line)).collect()
    }

    /// The greatest pitch of which all `spaces` are multiples. It need not be whole, since a picture may have been scaled.
    pub fn pitch(&self, mut spaces: Vec<f64>) -> Option<f64> {
        spaces.sort_by(f64::total_cmp);
        let (least, thickness) = (*spaces.first()?, self.thickness());
        let fit = |parts: u32| {
            // Each space sharpens the estimate for the longer ones.
            let (mut pitch, mut length, mut count) = (least / f64::from(parts), 0.0, 0.0);
            for space in &spaces {
                (length, count) = (length + space, count + (space / pitch).round());
                pitch = length / count;
            }
            spaces.iter().all(|&space| self.is_multiple(space, pitch, thickness)).then_some(pitch)
        };
        match thickness {
            0 => (1..=least as u32).find_map(fit),
            _ => (1..=self.lone.len().min(2) as u32 + 1).filter_map(fit).find(|&pitch| self.are_thin(pitch)),
        }
    }

    /// Whether `length` is a whole number of times `pitch`, but for rounding to pixels and a line's unseen side.
    pub fn is_multiple(&self, length: f64, pitch: f64, thickness: u32) -> bool {
        let slack = match self.medium {
            Medium::Characters => 0.0,
            Medium::Pixels | Medium::LossyPixels => (pitch / 4.0).min(1.25 + f64::from(thickness) / 2.0),
        };
        (length - (length / pitch).round() * pitch).abs() <= slack
    }

    pub fn thickness(&self) -> u32 {
        self.lines.iter().map(|line| line.len() as u32).max().unwrap_or(0)
    }

    /// Whether the lines are very thin, or else all alike. Otherwise they are cells that lie evenly by chance.
    fn are_thin(&self, pitch: f64) -> bool {
        let (all, thickness) = (self.all(pitch, 0), self.thickness());
        let shown = if self.lines.len() > 3 { &self.lines[1..self.lines.len() - 1] } else { &self.lines[..] };
        let slack = u32::from(self.medium != Medium::Characters);
        let are_alike =
            shown.iter().all(|line| !line.is_empty() && line.len().abs_diff(shown[0].len()) <= slack as usize);
        let is_on_a_line = |&edge: &u32| {
            let next = all.get(all.partition_point(|line| line.end + slack < edge));
            next.is_some_and(|line| line.start <= edge + slack)
        };
        let (count, thickness) = (self.lines.len() + self.lone.len(), f64::from(thickness));
        let are_very_thin = count >= 4 && 4.0 * thickness <= pitch + 0.5 && self.medium != Medium::Characters;
        (count >= 3 && 2.0 * thickness < pitch && are_alike || are_very_thin) && self.lone.iter().all(is_on_a_line)
    }

    /// Every line, shown or not, `offset` further on.
    pub fn all(&self, pitch: f64, offset: u32) -> Vec<Range<u32>> {
        let mut all = vec![self.lines[0].clone()];
        for [line, next] in self.lines.array_windows() {
            let count = ((middle(next) - middle(line)) / pitch).round() as u64;
            let between =
                |from: u32, to: u32, step: u64| from + ((u64::from(to - from) * step + count / 2) / count) as u32;
            all.extend(
                (1..=count).map(|step| between(line.start, next.start, step)..between(line.end, next.end, step)),
            );
        }
        all.into_iter().map(|line| line.start + offset..line.end + offset).collect()
    }
}

fn middle(line: &Range<u32>) -> f64 {
    f64::from(line.start + line.end) / 2.0
}

/// The bands between `lines`.
pub(super) fn tiles(lines: &[Range<u32>]) -> Vec<Range<u32>> {
    lines.array_windows().map(|[line, next]| line.end..next.start).filter(|tile| !tile.is_empty()).collect()
}

/// The bands between `lines`, and the lines as bands too. An inner line that shows one side only is given its other.
pub(super) fn tiles_and_lines(lines: &[Range<u32>]) -> Vec<Range<u32>> {
    let thickness = lines.iter().map(|line| line.len() as u32).filter(|&length| length > 0).min().unwrap_or(0);
    let mut cuts = vec![lines[0].start, lines[0].end];
    for [before, line, after] in lines.array_windows() {
        cuts.extend(match line.is_empty() {
            false => [line.start, line.end],
            true if 2.0 * middle(line) > middle(before) + middle(after) => {
                [line.end.saturating_sub(thickness), line.end]
            }
            true => [line.start, line.start + thickness],
        });
    }
    cuts.extend(lines.last().into_iter().flat_map(|last| [last.start, last.end]));
    cuts.sort_unstable();
    cuts.dedup();
    cuts.array_windows().map(|&[cut, next]| cut..next).collect()
}
