//! Scoring files of predictions.
