//! Predicted paths.
