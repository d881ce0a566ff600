//! One maze on a canvas, layer by layer.

use super::canvas::{Canvas, Spot};
use super::font::Align;
use crate::grid::{Answer, Cost, Point};
use crate::render::overview::{Block, Overview, Scale};
use crate::render::palette::{self, Colour};
use crate::render::scene::{Scene, short_number};

/// The space around a maze, which its markers may reach into.
pub(super) const MARGIN: u32 = 18;
/// The height of a line of the caption.
pub(super) const CAPTION: u32 = 26;
const CAPTION_SIZE: f32 = 12.0;
/// The width that the longest caption needs.
const LEAST_WIDTH: u32 = 330;

/// In pixels: the largest cell, and the smallest that has an outline and its distance written in it.
const MAX_CELL: u32 = 72;
const ROOMY_CELL: u32 = 36;

/// The pixels to give to `cells` in a line: a whole number each, near `wanted` in all, and never over `most`.
pub(super) fn span(cells: u32, wanted: u32, most: u32) -> u32 {
    let each = ((wanted + cells / 2) / cells.max(1)).min(most / cells.max(1));
    (each.clamp(1, MAX_CELL) * cells).clamp(1, most)
}

/// The distance, or why there is none.
pub(super) fn outcome(scene: &Scene) -> String {
    match scene.answer {
        Answer::Found(_) => scene.distance(),
        Answer::Unreachable => "NO PATH".into(),
        Answer::Blocked => "BLOCKED".into(),
    }
}

pub(super) struct Picture<'a> {
    scene: &'a Scene<'a>,
    pub overview: Overview,
    /// The side of a block, in pixels.
    block: u32,
    /// The top left corner on the canvas.
    pub origin: [u32; 2],
}

impl<'a> Picture<'a> {
    /// The largest picture that fits this width and height.
    pub fn within(scene: &'a Scene, [width, height]: [u32; 2]) -> Self {
        let overview = Overview::new(scene, Scale::to_fit(scene.grid(), height, width));
        let block = (width / overview.cols.max(1)).min(height / overview.rows.max(1)).clamp(1, MAX_CELL);
        Self { scene, overview, block, origin: [0; 2] }
    }

    /// A picture whose longer side is as [`span`] gives it, and a canvas for it and `lines` of caption.
    pub fn alone(scene: &'a Scene, wanted: u32, most: u32, lines: u32) -> (Self, Canvas) {
        let mut picture = Self::within(scene, [span(scene.grid().rows().max(scene.grid().cols()), wanted, most); 2]);
        let [width, height] = picture.size();
        let canvas = Canvas::new(width.max(LEAST_WIDTH) + 2 * MARGIN, height + 2 * MARGIN + lines * CAPTION);
        picture.origin = [(canvas.width - width) / 2, MARGIN];
        (picture, canvas)
    }

    pub fn size(&self) -> [u32; 2] {
        [self.overview.cols * self.block, self.overview.rows * self.block]
    }

    /// Draws every layer.
    pub fn draw(&self, canvas: &mut Canvas) {
        self.draw_blocks(canvas, |block| self.overview.colour(block));
        self.draw_distances(canvas, f64::INFINITY);
        self.draw_path(canvas);
        self.draw_ends(canvas);
    }

    pub fn draw_blocks(&self, canvas: &mut Canvas, colour_of: impl Fn(Block) -> Colour) {
        let ([left, top], [width, height]) = (self.origin, self.size());
        canvas.fill([left - 2, top - 2], [width + 4, height + 4], palette::WALL);
        for (at, block) in self.blocks() {
            let (corner, colour) = ([left + at.col * self.block, top + at.row * self.block], colour_of(block));
            if self.is_roomy() {
                canvas.fill(corner, [self.block; 2], palette::mix(colour, palette::WALL, 0.16));
                canvas.fill(corner.map(|edge| edge + 1), [self.block - 2; 2], colour);
            } else {
                canvas.fill(corner, [self.block; 2], colour);
            }
        }
    }

    /// Writes each distance up to `reach` in its cell, if there is room.
    pub fn draw_distances(&self, canvas: &mut Canvas, reach: f64) {
        if self.is_roomy() {
            for (at, block) in self.blocks() {
                if block.distance.is_some_and(|distance| distance.to_f64() <= reach) {
                    self.draw_distance(canvas, at, palette::WALL);
                }
            }
        }
    }

    pub fn draw_path(&self, canvas: &mut Canvas) {
        let (block, has_field) = (self.block as f32, self.scene.field.is_some());
        let spots: Vec<Spot> = self.overview.path(self.scene).map(|at| self.centre(at)).collect();
        let numbered = has_field && self.is_roomy();
        let width = (block * if numbered { 0.2 } else { 0.42 }).max((self.longer_side() / 170.0).clamp(2.0, 3.5));
        // The far end of the heat map is as dark as the path, so a white edge sets them apart.
        if has_field && !numbered {
            canvas.stroke(&spots, width + (block * 0.2).clamp(2.0, 4.0), palette::WHITE);
        }
        canvas.stroke(&spots, width, palette::PATH);
        if numbered {
            for at in self.overview.path(self.scene) {
                canvas.badge(self.centre(at), block * 0.34, block * 0.34, palette::PATH);
                self.draw_distance(canvas, at, palette::WHITE);
            }
        }
    }

    /// A disc for the source and a square for each target, large enough to find at any scale.
    pub fn draw_ends(&self, canvas: &mut Canvas) {
        let radius = (self.block as f32 * 0.36).max((self.longer_side() / 64.0).clamp(4.0, 12.0));
        let targets = self.scene.maze().targets.iter().map(|&cell| (cell, "T", radius * 0.3, palette::TARGET));
        let source = Some(self.scene.maze().source).filter(|&cell| self.scene.grid().contains(cell));
        for (cell, letter, corner, colour) in targets.chain(source.map(|cell| (cell, "S", radius, palette::SOURCE))) {
            let (centre, ring) = (self.centre(self.overview.scale.block_of(cell)), (radius * 0.2).min(2.5));
            canvas.badge(centre, radius + ring, corner + ring, palette::WHITE);
            canvas.badge(centre, radius, corner, colour);
            if radius >= 7.0 {
                canvas.write(letter, centre, Align::Centre, radius * 0.9, palette::WHITE);
            }
        }
    }

    /// Writes the id and `text` under a picture that is [alone](Self::alone).
    pub fn draw_caption(&self, canvas: &mut Canvas, text: &str) {
        let (id, middle) = (format!("#{}", self.scene.subject.id), self.caption_middle(0));
        canvas.write(&id, [MARGIN as f32, middle], Align::Left, CAPTION_SIZE, palette::FAINT);
        canvas.write(text, [(canvas.width - MARGIN) as f32, middle], Align::Right, CAPTION_SIZE, palette::WALL);
    }

    /// Writes the answer under a picture that is [alone](Self::alone).
    pub fn draw_answer(&self, canvas: &mut Canvas) {
        let word = if self.scene.obstacle().is_none() { "DISTANCE " } else { "" };
        self.draw_caption(canvas, &format!("{word}{}", outcome(self.scene)));
    }

    /// The heat map's colours from 0 to the greatest distance, or else the shades of the costs, as a second line of the
    /// caption.
    pub fn draw_legend(&self, canvas: &mut Canvas) {
        const BAR: [u32; 2] = [200, 10];
        let ([least, most], colour_of): (_, fn(f32) -> Colour) = match (self.overview.farthest, self.overview.costs) {
            (Some(farthest), _) => (["0".into(), self.label(farthest)], palette::heat),
            (None, Some(costs)) => {
                (costs.map(|cost| self.label(cost)), |weight| Block { weight, ..Block::default() }.ground())
            }
            (None, None) => return,
        };
        let (left, middle) = (MARGIN + 4 + 12 * least.len() as u32, self.caption_middle(1));
        let width = BAR[0].min((canvas.width - MARGIN - left).saturating_sub(12 * most.len() as u32));
        for x in 0..width {
            canvas.fill([left + x, middle as u32 - BAR[1] / 2], [1, BAR[1]], colour_of(x as f32 / width as f32));
        }
        for (text, x) in [(least, MARGIN), (most, left + width + 9)] {
            canvas.write(&text, [x as f32, middle], Align::Left, CAPTION_SIZE, palette::FAINT);
        }
    }

    fn draw_distance(&self, canvas: &mut Canvas, at: Point, colour: Colour) {
        let is_door = self.scene.subject.is_lattice && at.row & at.col & 1 == 0;
        if let Some(distance) = self.overview.blocks[self.overview.index(at)].distance.filter(|_| !is_door) {
            let text = self.label(distance);
            let size = self.block as f32 * (0.62 / text.len() as f32).min(0.26);
            canvas.write(&text, self.centre(at), Align::Centre, size, colour);
        }
    }

    fn label(&self, distance: Cost) -> String {
        match self.scene.own_cost(distance) {
            Cost::Steps(steps) => format!("{:.*}", usize::from(self.scene.moves.is_octile()), steps.to_f64()),
            cost => short_number(cost.to_f64()),
        }
    }

    fn blocks(&self) -> impl Iterator<Item = (Point, Block)> {
        let cols = self.overview.cols;
        let points = (0..self.overview.rows).flat_map(move |row| (0..cols).map(move |col| Point { row, col }));
        points.zip(self.overview.blocks.iter().copied())
    }

    fn centre(&self, at: Point) -> Spot {
        [(0, at.col), (1, at.row)].map(|(axis, n)| self.origin[axis] as f32 + (n as f32 + 0.5) * self.block as f32)
    }

    fn caption_middle(&self, line: u32) -> f32 {
        (self.origin[1] + self.size()[1] + MARGIN / 2 + CAPTION / 2 + line * CAPTION) as f32
    }

    fn is_roomy(&self) -> bool {
        self.block >= ROOMY_CELL
    }

    fn longer_side(&self) -> f32 {
        self.size()[0].max(self.size()[1]) as f32
    }
}
