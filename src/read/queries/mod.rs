//! Lists of source and target pairs.
