//! One question at a time: a reusable [`Solver`], its engines, and the choice among them.

mod batch;
mod choice;
mod engines;
mod rules;
mod solver;

pub use batch::BatchSolver;
#[doc(hidden)]
pub use choice::Engine;
pub(crate) use choice::is_lattice;
pub(crate) use engines::jump::JumpMap;
#[doc(hidden)]
pub use engines::relax::SumType;
pub use rules::Rules;
pub use solver::Solver;
pub(crate) use solver::fields::Overflow;
