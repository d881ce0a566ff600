//! Judging predicted paths, and finding what two datasets share.
