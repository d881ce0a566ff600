//! Pictures of one maze, with one pixel a cell.

use std::io::{self, Cursor};
use std::sync::Arc;

use image::ImageDecoder;
use image::codecs::pnm::PnmDecoder;

use super::chunks::Chunk;
use super::format::{Draft, Format, Piece, Source, cut_off, unusable};
use super::legend::Cell;
use super::{Fault, ReadOptions};
use crate::grid::{Grid, Point};

/// Robot maps use this grey for the unknown, so it is the lightest wall.
const LIGHTEST_WALL: u8 = 205;
/// Deflate never shrinks data by more than this.
const MAX_DEFLATE_RATIO: u64 = 1032;

/// A picture is decoded as it is opened, so that a damaged one fails the run.
pub(super) struct Picture(Option<Piece>);

pub(super) fn is_pnm(head: &[u8]) -> bool {
    matches!(head, [b'P', b'1'..=b'6', space, ..] if space.is_ascii_whitespace()) && PnmDecoder::new(head).is_ok()
}

impl Picture {
    pub fn png(file: Chunk, options: &ReadOptions) -> io::Result<Self> {
        let failure = |error| match error {
            png::DecodingError::IoError(_) => cut_off(),
            error => unusable(format_args!("a damaged PNG: {error}")),
        };
        let mut decoder = png::Decoder::new(Cursor::new(file.bytes()));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let info = decoder.read_header_info().map_err(failure)?;
        let (least_bits, is_interlaced) = (info.bits_per_pixel() as u64, info.interlaced);
        let mut canvas =
            Canvas::new(info.height, info.width, least_bits, file.bytes().len() as u64 * MAX_DEFLATE_RATIO, options)?;
        let mut reader = decoder.read_info().map_err(failure)?;
        let channels = reader.output_color_type().0.samples();
        if is_interlaced {
            let mut pixels = zeros(reader.output_buffer_size().unwrap_or(usize::MAX))?;
            let row_len = reader.next_frame(&mut pixels).map_err(failure)?.line_size;
            pixels.chunks_exact(row_len).for_each(|row| canvas.push_row(row, channels));
        } else {
            while let Some(row) = reader.next_row().map_err(failure)? {
                canvas.push_row(row.data(), channels);
            }
        }
        reader.finish().map_err(failure)?;
        canvas.finish(&file)
    }

    pub fn pnm(file: Chunk, options: &ReadOptions) -> io::Result<Self> {
        let decoder = PnmDecoder::new(file.bytes()).map_err(unusable)?;
        let ((cols, rows), color) = (decoder.dimensions(), decoder.color_type());
        let mut canvas = Canvas::new(rows, cols, 1, file.bytes().len() as u64, options)?;
        let mut pixels = zeros(decoder.total_bytes() as usize)?;
        decoder
            .read_image(&mut pixels)
            .map_err(|error| unusable(format_args!("a damaged or cut off image: {error}")))?;
        if color.bytes_per_pixel() > color.channel_count() {
            pixels = pixels.as_chunks().0.iter().map(|&sample| (u16::from_ne_bytes(sample) >> 8) as u8).collect();
        }
        let channels = color.channel_count().into();
        pixels.chunks_exact(cols as usize * channels).for_each(|row| canvas.push_row(row, channels));
        canvas.finish(&file)
    }
}

fn zeros(length: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(length)?;
    bytes.resize(length, 0);
    Ok(bytes)
}

struct Canvas {
    grid: Grid,
    rows: u32,
    sources: Vec<Point>,
    targets: Vec<Point>,
    /// Whether each grey is open.
    is_open: [bool; 256],
}

impl Canvas {
    /// Refuses a size that `most_bytes` of pixels could not fill.
    fn new(rows: u32, cols: u32, pixel_bits: u64, most_bytes: u64, options: &ReadOptions) -> io::Result<Self> {
        Grid::check_size(rows.into(), cols.into()).map_err(unusable)?;
        match u64::from(rows) * u64::from(cols) * pixel_bits {
            0 => return Err(unusable("the image has no pixels")),
            bits if bits / 8 > most_bytes => return Err(cut_off()),
            _ => {}
        }
        let is_turned =
            options.open.values().any(|grey| grey == 0.0) || options.wall.values().any(|grey| grey == 255.0);
        let is_open = std::array::from_fn(|grey| {
            let is_named = |value: f64| value == grey as f64;
            !options.wall.values().any(is_named)
                && (options.open.values().any(is_named) || (grey > LIGHTEST_WALL.into()) != is_turned)
        });
        Ok(Self {
            grid: Grid::new(rows, cols).map_err(unusable)?,
            rows: 0,
            sources: Vec::new(),
            targets: Vec::new(),
            is_open,
        })
    }

    fn push_row(&mut self, pixels: &[u8], channels: usize) {
        let (row, stride) = (self.rows, self.grid.stride());
        let words = self.grid.words_mut().chunks_exact_mut(stride).nth(row as usize).unwrap_or_default();
        for ((word, pixels), first) in words.iter_mut().zip(pixels.chunks(64 * channels)).zip((0..).step_by(64)) {
            if channels == 1 {
                *word =
                    pixels.iter().rev().fold(0, |word, &grey| word << 1 | u64::from(self.is_open[usize::from(grey)]));
                continue;
            }
            for (pixel, bit) in pixels.chunks_exact(channels).zip(0..) {
                let cell = match pixel {
                    [0, 255, 0] | [0, 255, 0, 255] => Cell::Source,
                    [255, 0, 0] | [255, 0, 0, 255] => Cell::Target,
                    _ if self.is_open[grey(pixel)] => Cell::Floor,
                    _ => Cell::Wall,
                };
                *word |=
                    u64::from(cell.note(Point::new(row, first + bit), &mut self.sources, &mut self.targets)) << bit;
            }
        }
        self.rows += 1;
    }

    fn finish(mut self, file: &Chunk) -> io::Result<Picture> {
        file.check_intact()?;
        // Without one green pixel to start from, green and red are colours like any other.
        if self.sources.len() != 1 {
            for (marks, colour) in [(&mut self.sources, [0, 255, 0]), (&mut self.targets, [255, 0, 0])] {
                marks.drain(..).for_each(|cell| self.grid.set_open(cell, self.is_open[grey(&colour)]));
            }
        }
        let weight = file.bytes().len() as u64;
        Ok(Picture(Some(Piece { chunk: Chunk::of(vec![0]), format: Arc::new(self), weight, first_index: Some(0) })))
    }
}

/// How light a pixel looks on white paper.
fn grey(pixel: &[u8]) -> usize {
    let sample = |channel: usize| usize::from(pixel[channel]);
    let light = if pixel.len() < 3 { sample(0) } else { (299 * sample(0) + 587 * sample(1) + 114 * sample(2)) / 1000 };
    let alpha = if pixel.len().is_multiple_of(2) { sample(pixel.len() - 1) } else { 255 };
    (light * alpha + 255 * (255 - alpha)) / 255
}

impl Format for Canvas {
    fn read(&self, bytes: &[u8], at: &mut usize, draft: &mut Draft) -> Result<(), Fault> {
        *at = bytes.len();
        draft.sources.clone_from(&self.sources);
        draft.record.maze.targets.clone_from(&self.targets);
        draft.record.maze.grid.clone_from(&self.grid);
        Ok(())
    }
}

impl Source for Picture {
    fn next(&mut self, _: usize) -> io::Result<Option<Piece>> {
        Ok(self.0.take())
    }

    fn extent(&self) -> Option<u64> {
        self.0.as_ref().map(|piece| piece.weight)
    }
}
