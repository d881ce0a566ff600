//! Pictures of a maze and its search.
