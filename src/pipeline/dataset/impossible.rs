//! Telling, before any maze is drawn, that a recipe asks for distances which its mazes cannot have.

use crate::dataset::{Endpoints, Kind, Recipe};
use crate::error::{Message, message};
use crate::grid::Moves;

/// Why no candidate can pass the filters on length, if that is so.
pub(super) fn impossible_length(recipe: &Recipe, moves: Moves) -> Option<Message> {
    // One kind that can have the distance is enough.
    let impossible = |least: u32, most| {
        let causes = recipe.each_kind().map(|recipe| Impossible::of(&recipe, moves, least.max(1), most));
        causes.collect::<Option<Vec<_>>>()?.pop()
    };
    let least = recipe.min_length.unwrap_or(0).max(1);
    match impossible(least, recipe.max_length) {
        Some(Impossible::TooLong(why)) => {
            Some(message! { "no candidate can pass, since {why}; lower " [MinLength] " or raise " [Size] })
        }
        Some(Impossible::Parity(why)) => Some(
            message! { "no candidate can pass, because of parity: {why}; give " [MaxLength = u64::from(least) + 1] },
        ),
        None => recipe.balance.ranges().iter().find_map(|&[first, last]| {
            let is_excluded = last < least || recipe.max_length.is_some_and(|most| most < first);
            let why = match impossible(first, Some(last)) {
                _ if last == 0 => "the ends are always apart".into(),
                _ if is_excluded => message! { "it lies outside " [MinLength] " and " [MaxLength] },
                cause => cause.map(|(Impossible::TooLong(why) | Impossible::Parity(why))| Message::from(why))?,
            };
            Some(message! { "the range {first}-{last} cannot be filled, since " (why) "; change " [Balance] })
        }),
    }
}

/// Why no maze of a kind can have a distance within some bounds.
enum Impossible {
    TooLong(String),
    Parity(String),
}

impl Impossible {
    fn of(recipe: &Recipe, moves: Moves, least: u32, most: Option<u32>) -> Option<Self> {
        let [rows, cols] = recipe.sizes().most().map(u64::from);
        let longest_step = if moves.is_octile() { 2 } else { 1 } * if recipe.kind == Kind::Terrain { 9 } else { 1 };
        if u64::from(least) >= longest_step * rows * cols {
            return Some(Self::TooLong(format!("no path in a {rows}x{cols} grid is {least} long")));
        }
        // Each of four moves changes the parity of row plus column, so the ends can decide that of the distance.
        let (parity, ends) = match (recipe.kind, recipe.endpoints) {
            _ if moves != Moves::Four || most != Some(least) => return None,
            (Kind::Noise, Endpoints::Corners) => (recipe.sizes().parity()?, "opposite corners of this size"),
            (Kind::Rooms, Endpoints::Corners) => (0, "the corners of this kind"),
            (kind, _) => (kind.is_perfect().then_some(0)?, "the nodes of a perfect maze"),
        };
        let word = ["even", "odd"][parity as usize];
        let why = || format!("with 4 moves every distance between {ends} is {word}, and {least} is not");
        (least % 2 != parity).then(|| Self::Parity(why()))
    }
}
