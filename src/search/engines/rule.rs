//! The move rules, as operations on whole sets of cells.

use super::bitboard::Cells;

/// A move rule with steps of equal cost. Engines are generic over it, so each rule compiles to its own loop.
pub trait MoveRule {
    /// Whether a step can change both the row and the column.
    const DIAGONALS: bool;
    /// Whether the rule reads the second plane of the terrain.
    const TWO_PLANES: bool = false;
    /// Whether a step depends on more than the cell that it ends on.
    const READS_SURROUNDINGS: bool = true;
    /// Whether every step changes the colour of a chessboard, and every search has one source and one target.
    const CHECKERED: bool = false;
    /// How many steps of the maze one step of the search stands for.
    const STRIDE: usize = 1;

    /// The reached cells, with all that are one step from them.
    fn spread<C: Cells>(reached: C, terrain: [C; 2]) -> C;
}

/// Evaluates `$body` with `$rule` naming the rule for steps of equal cost under these corners.
macro_rules! with_rule {
    ($corners:expr, $rule:ident => $body:expr) => {
        with_rule!(@ $corners, $rule => $body; None => Four, Some($crate::grid::Corners::Cut) => Cut,
            Some($crate::grid::Corners::Graze) => Graze, Some($crate::grid::Corners::Avoid) => Avoid)
    };
    (@ $corners:expr, $rule:ident => $body:expr; $($case:pat => $name:ident),*) => {
        match $corners {
            $($case => {
                type $rule = $crate::search::engines::rule::$name;
                $body
            })*
        }
    };
}
pub(crate) use with_rule;

/// Every cell beside one of `cells`, open or not.
#[inline(always)]
pub fn beside<C: Cells>(cells: C) -> C {
    cells.left() | cells.right() | cells.up() | cells.down()
}

#[inline(always)]
fn widen<C: Cells>(cells: C) -> C {
    cells.left() | cells.right() | cells
}

#[inline(always)]
fn heighten<C: Cells>(cells: C) -> C {
    cells.up() | cells.down() | cells
}

/// ```text
///   reached    spread     open       result
///   . . .      . 1 .      1 . 1      . . .
///   . 1 .  ->  1 1 1   &  1 1 1  =   1 1 1
///   . . .      . 1 .      . 1 1      . 1 .
/// ```
pub struct Four;

impl MoveRule for Four {
    const DIAGONALS: bool = false;
    const READS_SURROUNDINGS: bool = false;
    const CHECKERED: bool = true;

    #[inline(always)]
    fn spread<C: Cells>(reached: C, [open, _]: [C; 2]) -> C {
        (widen(reached) | reached.up() | reached.down()) & open
    }
}

/// ```text
///   reached    widen      heighten
///   . . .      . . .      1 1 1
///   . 1 .  ->  1 1 1  ->  1 1 1   &  open
///   . . .      . . .      1 1 1
/// ```
pub struct Cut;

impl MoveRule for Cut {
    const DIAGONALS: bool = true;
    const READS_SURROUNDINGS: bool = false;

    #[inline(always)]
    fn spread<C: Cells>(reached: C, [open, _]: [C; 2]) -> C {
        heighten(widen(reached)) & open
    }
}

/// A diagonal is two straight steps through an open cell, in either order.
pub struct Graze;

impl MoveRule for Graze {
    const DIAGONALS: bool = true;

    #[inline(always)]
    fn spread<C: Cells>(reached: C, [open, _]: [C; 2]) -> C {
        (heighten(widen(reached) & open) | widen(heighten(reached) & open)) & open
    }
}

/// A diagonal is a step across to `a` and a step up or down to `t`, where `b`, back across from `t`, is open too.
///
/// ```text
///   s a
///   b t
/// ```
pub struct Avoid;

impl MoveRule for Avoid {
    const DIAGONALS: bool = true;

    #[inline(always)]
    fn spread<C: Cells>(reached: C, [open, _]: [C; 2]) -> C {
        let leftward = heighten(reached.left() & open) & open.left();
        let rightward = heighten(reached.right() & open) & open.right();
        (leftward | rightward | heighten(reached)) & open
    }
}

/// Steps between the rooms of a lattice maze. The planes say which rooms have a way east, and which a way south.
pub struct Doors;

impl MoveRule for Doors {
    const DIAGONALS: bool = false;
    const TWO_PLANES: bool = true;
    const STRIDE: usize = 2;

    #[inline(always)]
    fn spread<C: Cells>(reached: C, [east, south]: [C; 2]) -> C {
        let across = reached | (reached.left() & east) | (reached.right() & east.right());
        across | (reached.up() & south) | (reached.down() & south.down())
    }
}
