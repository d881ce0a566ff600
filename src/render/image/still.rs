use std::io::{self, Write};

use super::picture::Picture;
use crate::render::Scene;

/// The longer side of the maze, in pixels. A maze with more cells than the most is scaled.
const WANTED_SIDE: u32 = 1024;
const MAX_SIDE: u32 = 2048;

/// Writes a picture of the path, over a heat map if the scene has a field.
pub fn write_png(scene: &Scene, out: impl Write) -> io::Result<()> {
    let has_legend = scene.field.is_some() || scene.grid().costs().is_some();
    let (picture, mut canvas) = Picture::alone(scene, WANTED_SIDE, MAX_SIDE, 1 + u32::from(has_legend));
    picture.draw(&mut canvas);
    picture.draw_answer(&mut canvas);
    picture.draw_legend(&mut canvas);
    canvas.write_png(out)
}

/// Writes the heat map of a scene that has targets and their field, but no source.
pub fn write_field_png(scene: &Scene, out: impl Write) -> io::Result<()> {
    let (picture, mut canvas) = Picture::alone(scene, WANTED_SIDE, MAX_SIDE, 2);
    picture.draw(&mut canvas);
    picture.draw_legend(&mut canvas);
    canvas.write_png(out)
}
