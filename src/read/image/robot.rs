//! The YAML that describes a robot's map, as ROS saves it.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use saphyr_parser::{Event, Parser};

use super::occupancy::{Mode, Occupancy};
use crate::grid::{MapFrame, Position};
use crate::read::fault::unusable;
use crate::read::source::HEAD_BYTES;
use crate::stream;

pub(super) struct Description {
    pub image: PathBuf,
    pub occupancy: Occupancy,
    resolution: f64,
    /// The x, y and yaw of the lower left corner.
    origin: [f64; 3],
}

/// Whether `head` is all of a file that has the key `image`, and another of a robot map.
pub(in crate::read) fn is_robot_map(head: &[u8]) -> bool {
    let has_key = |key: &str| {
        let mut places = memchr::memmem::find_iter(head, key);
        places.any(|at| matches!(head[at + key.len()..].trim_ascii_start(), [b':', ..] | [b'"' | b'\'', b':', ..]))
    };
    head.len() < HEAD_BYTES
        && has_key("image")
        && (has_key("free_thresh") || has_key("resolution") && has_key("origin"))
}

/// The image that the file at `path` names, if it is a robot map.
pub(crate) fn image_of(path: &Path) -> Option<PathBuf> {
    stream::file_size(path).filter(|&bytes| bytes < HEAD_BYTES as u64)?;
    let file = std::fs::read(path).ok().filter(|file| is_robot_map(file))?;
    Some(Description::parse(&file, path).ok()?.image)
}

impl Description {
    /// `path` is where `file` is, since it names its image from there.
    pub fn parse(file: &[u8], path: &Path) -> io::Result<Self> {
        if file.len() >= HEAD_BYTES {
            return Err(unusable("the YAML of a robot map has less than 64 KiB"));
        }
        let fields = fields(&String::from_utf8_lossy(file))?;
        let wrong = |key: &str, wanted: &str| match fields.contains_key(key) {
            true => unusable(format_args!("the {key} of a robot map must be {wanted}")),
            false => unusable(format_args!("a robot map needs the key {key}; add it as {wanted}")),
        };
        let word = |key: &str| fields.get(key).filter(|words| words.len() == 1).map(|words| &*words[0]);
        let finite = |word: &str| word.parse().ok().filter(|number: &f64| number.is_finite());
        let number = |key: &str| word(key).and_then(finite).ok_or_else(|| wrong(key, "a number"));

        let image =
            word("image").filter(|name| !name.is_empty()).ok_or_else(|| wrong("image", "the name of a file"))?;
        let resolution = number("resolution").ok().filter(|&side| side > 0.0);
        let origin =
            fields.get("origin").and_then(|words| words.iter().map(|word| finite(word)).collect::<Option<Vec<_>>>());
        let mode = match fields.contains_key("mode") {
            true => word("mode").and_then(|mode| mode.to_ascii_lowercase().parse().ok()),
            false => Some(Mode::Trinary),
        };
        Ok(Self {
            image: path.with_file_name("").join(image),
            resolution: resolution.ok_or_else(|| wrong("resolution", "a number above 0"))?,
            origin: origin.and_then(|origin| origin.try_into().ok()).ok_or_else(|| wrong("origin", "[x, y, yaw]"))?,
            occupancy: Occupancy {
                mode: mode.ok_or_else(|| wrong("mode", "trinary, scale or raw"))?,
                negate: word("negate").and_then(truth).ok_or_else(|| wrong("negate", "0 or 1"))?,
                free: number("free_thresh")? as f32,
                occupied: number("occupied_thresh")? as f32,
            },
        })
    }

    /// The frame of a picture with this many rows and columns.
    pub fn frame(&self, size: [u32; 2]) -> MapFrame {
        let [x, y, yaw] = self.origin;
        MapFrame::new(size, self.resolution, Position { x, y }, yaw)
    }
}

/// An integer or a truth value, as yaml-cpp takes them.
fn truth(word: &str) -> Option<bool> {
    match &*word.to_ascii_lowercase() {
        "true" | "yes" | "y" | "on" => Some(true),
        "false" | "no" | "n" | "off" => Some(false),
        number => number.parse().ok().map(|number: i32| number != 0),
    }
}

/// The scalars under each top-level key of the first document. No tree is built and no alias is followed, so the work
/// cannot outgrow the text.
fn fields(text: &str) -> io::Result<HashMap<String, Vec<String>>> {
    let (mut items, mut depth) = (Vec::<Vec<String>>::new(), 0);
    for event in Parser::new_from_str(text) {
        let (event, _) = event.map_err(|error| unusable(format_args!("this is not valid YAML: {error}")))?;
        if depth == 1 && !matches!(event, Event::MappingEnd | Event::SequenceEnd) {
            items.push(Vec::new());
        }
        match event {
            Event::MappingStart(..) | Event::SequenceStart(..) => depth += 1,
            Event::MappingEnd | Event::SequenceEnd => depth -= 1,
            Event::Scalar(word, ..) if let Some(item) = items.last_mut() => item.push(word.into()),
            Event::DocumentEnd => break,
            _ => {}
        }
    }
    // Of two equal keys, yaml-cpp finds the first.
    Ok(items.as_chunks().0.iter().rev().map(|[key, value]| (key.concat(), value.clone())).collect())
}
