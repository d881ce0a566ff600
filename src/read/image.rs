//! Pictures of one maze, with one pixel a cell.

use std::io::{self, Cursor};
use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::u8x64;
use image::ImageDecoder;
use image::codecs::pnm::PnmDecoder;

use super::chunks::Chunk;
use super::format::{Draft, Format, Piece, Source, cut_off, unusable};
use super::{Fault, ReadOptions, Symbols};
use crate::grid::{Grid, Point};
use crate::simd::{InstructionSet, with_simd};

/// Robot maps use this grey for the unknown, so it is the lightest wall.
const LIGHTEST_WALL: u8 = 205;
/// The colours of the source and of the targets.
const GREEN: [u8; 4] = [0, 255, 0, 255];
const RED: [u8; 4] = [255, 0, 0, 255];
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
        let mut rest = file.bytes();
        let decoder = PnmDecoder::new(&mut rest).map_err(unusable)?;
        let ((cols, rows), color) = (decoder.dimensions(), decoder.color_type());
        let mut canvas = Canvas::new(rows, cols, 1, file.bytes().len() as u64, options)?;
        let mut pixels = zeros(decoder.total_bytes() as usize)?;
        decoder
            .read_image(&mut pixels)
            .map_err(|error| unusable(format_args!("a damaged or cut off image: {error}")))?;
        if is_pnm(rest.trim_ascii_start()) {
            return Err(unusable("a second image follows the first; save each in a file of its own"));
        }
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
    shades: Shades,
    set: InstructionSet,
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
        Ok(Self {
            grid: Grid::new(rows, cols).map_err(unusable)?,
            rows: 0,
            sources: Vec::new(),
            targets: Vec::new(),
            shades: Shades::new(options),
            set: options.instruction_set,
        })
    }

    fn push_row(&mut self, pixels: &[u8], channels: usize) {
        with_simd!(self.set, simd => match channels {
            1 => self.push_pixels::<_, 1>(simd, pixels),
            2 => self.push_pixels::<_, 2>(simd, pixels),
            3 => self.push_pixels::<_, 3>(simd, pixels),
            _ => self.push_pixels::<_, 4>(simd, pixels),
        });
        self.rows += 1;
    }

    #[inline(always)]
    fn push_pixels<S: Simd, const CHANNELS: usize>(&mut self, simd: S, pixels: &[u8]) {
        let (row, stride) = (self.rows, self.grid.stride());
        let words = self.grid.words_mut().chunks_exact_mut(stride).nth(row as usize).unwrap_or_default();
        for ((word, pixels), first) in
            words.iter_mut().zip(pixels.as_chunks::<CHANNELS>().0.chunks(64)).zip((0..).step_by(64))
        {
            let (mut greys, mut has_marks) = ([0; 64], false);
            for (shade, pixel) in greys.iter_mut().zip(pixels) {
                *shade = grey(pixel);
                has_marks |= is_colour(pixel, GREEN) | is_colour(pixel, RED);
            }
            *word = self.shades.open(simd, greys) & u64::MAX >> (64 - pixels.len());
            for (pixel, bit) in pixels.iter().zip(0..).take(if has_marks { 64 } else { 0 }) {
                for (marks, colour) in [(&mut self.sources, GREEN), (&mut self.targets, RED)] {
                    marks.extend(is_colour(pixel, colour).then_some(Point::new(row, first + bit)));
                }
            }
        }
    }

    fn finish(mut self, file: &Chunk) -> io::Result<Picture> {
        file.check_intact()?;
        // Without one green pixel to start from, green and red are colours like any other.
        if self.sources.len() != 1 {
            (self.sources, self.targets) = Default::default();
        }
        self.sources.iter().chain(&self.targets).for_each(|&end| self.grid.set_open(end, true));
        let weight = file.bytes().len() as u64;
        Ok(Picture(Some(Piece { chunk: Chunk::of(vec![0]), format: Arc::new(self), weight, first_index: Some(0) })))
    }
}

/// Which greys are open.
struct Shades {
    /// Whether dark is open and light is wall.
    is_turned: bool,
    named_open: Vec<u8>,
    named_wall: Vec<u8>,
}

impl Shades {
    fn new(options: &ReadOptions) -> Self {
        let greys = |named: &Symbols| {
            (0..=u8::MAX).filter(|&grey| named.values().any(|value| value == f64::from(grey))).collect::<Vec<_>>()
        };
        let (named_open, named_wall) = (greys(&options.open), greys(&options.wall));
        Self { is_turned: named_open.contains(&0) || named_wall.contains(&u8::MAX), named_open, named_wall }
    }

    /// A bit for each of `greys`.
    #[inline(always)]
    fn open<S: Simd>(&self, simd: S, greys: [u8; 64]) -> u64 {
        let greys = u8x64::load_array(simd, greys);
        let mut open = greys.simd_gt(LIGHTEST_WALL).to_bitmask() ^ u64::from(self.is_turned).wrapping_neg();
        for &grey in &self.named_open {
            open |= greys.simd_eq(grey).to_bitmask();
        }
        for &grey in &self.named_wall {
            open &= !greys.simd_eq(grey).to_bitmask();
        }
        open
    }
}

/// How light a pixel looks on white paper.
#[inline(always)]
fn grey<const CHANNELS: usize>(pixel: &[u8; CHANNELS]) -> u8 {
    let sample = |channel: usize| u32::from(pixel[channel % CHANNELS]);
    let light = if CHANNELS < 3 { sample(0) } else { (299 * sample(0) + 587 * sample(1) + 114 * sample(2)) / 1000 };
    let alpha = sample(CHANNELS - 1);
    (if CHANNELS.is_multiple_of(2) { (light * alpha + 255 * (255 - alpha)) / 255 } else { light }) as u8
}

/// Whether a pixel is exactly this colour, and opaque.
#[inline(always)]
fn is_colour<const CHANNELS: usize>(pixel: &[u8; CHANNELS], colour: [u8; 4]) -> bool {
    CHANNELS >= 3 && pixel.iter().zip(colour).fold(true, |is_same, (&sample, wanted)| is_same & (sample == wanted))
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
