//! Generators, labels and splits.
