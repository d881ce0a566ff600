use std::io::{self, Write};

use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};

use super::canvas::Canvas;
use super::picture::Picture;
use crate::render::palette;
use crate::render::scene::{Scene, short_number};

/// The longer side of the maze, in pixels. A maze with more cells than the most is scaled.
const WANTED_SIDE: u32 = 640;
const MAX_SIDE: u32 = 1024;
const MAX_FRAMES: u32 = 80;

/// In hundredths of a second: the whole search, the slowest frame, and the rest on the answer.
const SEARCH_TIME: u32 = 480;
const MAX_DELAY: u32 = 45;
const ANSWER_DELAY: u16 = 250;

/// Writes a looping animation of the search, which spreads until it meets the target or has nowhere to go.
pub fn write_gif(scene: &Scene, out: impl Write) -> io::Result<()> {
    animate(scene, out).map_err(|error| match error {
        EncodingError::Io(error) => error,
        error => io::Error::other(error),
    })
}

fn animate(scene: &Scene, out: impl Write) -> Result<(), EncodingError> {
    let (picture, blank) = Picture::alone(scene, WANTED_SIDE, MAX_SIDE, 1);
    let last = scene.answer.distance().or(picture.overview.farthest).map_or(0.0, |distance| distance.to_f64());
    // Cells past `settled` and up to `reach` are the front.
    let spread = |settled: f64, reach: f64| {
        let mut canvas = blank.clone();
        picture.draw_blocks(&mut canvas, |block| {
            block.shade(match block.distance.map(|distance| distance.to_f64()) {
                Some(distance) if distance <= settled => palette::heat((distance / last.max(f64::MIN_POSITIVE)) as f32),
                Some(distance) if distance <= reach => palette::QUEUE,
                _ => block.ground(),
            })
        });
        picture.draw_distances(&mut canvas, reach);
        canvas
    };

    let mut encoder = Encoder::new(out, blank.width as u16, blank.height as u16, &[])?;
    encoder.set_repeat(Repeat::Infinite)?;
    let mut shown = None;
    let mut show = |canvas: Canvas, delay: u16| {
        let frame = Frame { delay, dispose: DisposalMethod::Keep, ..changes(shown.as_ref(), &canvas) };
        shown = Some(canvas);
        encoder.write_frame(&frame)
    };
    // Costs have any scale, so there the path's steps set the pace.
    let has_levels = scene.grid().costs().is_none();
    let steps = if scene.path.is_empty() && last > 0.0 { MAX_FRAMES } else { scene.path.len() as u32 };
    let frames = if has_levels { last as u32 } else { steps }.min(MAX_FRAMES);
    let mut settled = -1.0;
    for frame in (0..=frames).filter(|_| frames > 0) {
        let part = |whole: f64| whole * f64::from(frame) / f64::from(frames);
        let reach = if has_levels || !scene.has_fractions() { part(last.floor()).round() } else { part(last) };
        let mut canvas = spread(std::mem::replace(&mut settled, reach), reach);
        picture.draw_ends(&mut canvas);
        let cost = scene.frame().filter(|_| !has_levels).map_or(reach, |frame| frame.in_units(reach));
        picture.draw_caption(
            &mut canvas,
            &format!(
                "{} {}",
                if has_levels { "LEVEL" } else { "COST" },
                short_number(if scene.subject.is_lattice { (reach / 2.0).floor() } else { cost })
            ),
        );
        show(canvas, (SEARCH_TIME / frames).min(MAX_DELAY) as u16)?;
    }
    let mut canvas = spread(last, last);
    picture.draw_path(&mut canvas);
    picture.draw_ends(&mut canvas);
    picture.draw_answer(&mut canvas);
    show(canvas, ANSWER_DELAY)?;
    encoder.into_inner().map(drop)
}

/// A frame that is transparent wherever nothing changed. It compresses well, and has all 255 colours for the rest.
fn changes(before: Option<&Canvas>, after: &Canvas) -> Frame<'static> {
    /// The quantiser's advised trade of quality for time. Few frames have enough colours to need it.
    const QUANTISER_SPEED: i32 = 10;
    let changed = |index: usize| before.is_none_or(|before| before.pixels[index] != after.pixels[index]);
    let mut colours: Vec<[u8; 4]> = (after.pixels.iter().enumerate())
        .filter_map(|(index, &[red, green, blue])| changed(index).then_some([red, green, blue, u8::MAX]))
        .collect();
    // Only the changed pixels go through the quantiser, as rows of any width, with one clear pixel to name the rest.
    let width = after.width as usize;
    let count = colours.len();
    colours.resize((count / width + 1) * width, [0; 4]);
    let height = (colours.len() / width) as u16;
    let packed = Frame::from_rgba_speed(width as u16, height, colours.as_flattened_mut(), QUANTISER_SPEED);
    let (mut codes, clear) = (packed.buffer.iter().copied(), packed.buffer[count]);
    let code = |index: usize| if changed(index) { codes.next().unwrap_or(clear) } else { clear };
    let buffer = (0..after.pixels.len()).map(code).collect();
    Frame { height: after.height as u16, buffer, ..packed }
}
