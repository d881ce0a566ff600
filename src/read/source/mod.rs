//! From paths to jobs: runs of whole records that can be read in parallel. Nothing here knows what a record means.
//!
//! ```text
//!   paths  ->  files  ->  a shard's part of each  ->  bytes   ->  pieces  ->  jobs
//!              folder     jobs                        chunks      piece       jobs
//! ```

mod boundary;
mod chunks;
mod folder;
mod jobs;
mod mapping;
mod piece;
mod shard;
#[cfg(unix)]
mod sigbus;
mod signature;

pub(super) use self::boundary::{RowEnds, TextSource};
pub(super) use self::chunks::{Chunk, Chunks, Window};
pub use self::folder::{files_of, is_part, natural_order};
pub(crate) use self::jobs::name_of;
pub(super) use self::jobs::{Job, Jobs, Opener};
pub(crate) use self::piece::QUERY_BYTES;
pub(super) use self::piece::{JobSize, Piece, Source, map, single};
pub(crate) use self::shard::Portion;
pub use self::shard::Shard;
pub(super) use self::signature::{HEAD_BYTES, MAX_HEAD_BYTES, binary_format, expect_text};
