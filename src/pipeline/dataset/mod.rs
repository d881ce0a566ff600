//! Generating and converting datasets.
