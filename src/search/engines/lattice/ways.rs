//! The ways between the rooms of a lattice maze, and what can be told from each room's own.

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};
use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use crate::grid::{Grid, Point};
use crate::simd::{InstructionSet, Line, with_simd};

const LANES: usize = 8;

#[derive(Clone, Default)]
pub struct Ways {
    /// Which rooms have a way east, and which a way south.
    pub planes: [Grid; 2],
    /// The same with zeros before and after, so that a vector's neighbours load with no test of the edges.
    padded: [Vec<Line>; 2],
    /// Rooms with two or more ways, and the ends of the path.
    useful: Vec<Line>,
    margin: usize,
    length: usize,
}

#[derive(Clone, Copy)]
pub struct Census {
    pub ways: u64,
    /// Rooms with a way.
    pub rooms: u64,
    /// Rooms with three or four.
    pub junctions: u64,
}

impl Census {
    /// A connected maze with fewer ways than rooms has no loop.
    pub fn is_tree_like(self) -> bool {
        self.ways < self.rooms
    }
}

/// For 512 rooms, which have a way in each direction.
#[derive(Clone, Copy)]
pub struct Exits<S: Simd> {
    pub north: u64x8<S>,
    pub south: u64x8<S>,
    pub west: u64x8<S>,
    pub east: u64x8<S>,
}

impl<S: Simd> Exits<S> {
    /// From the ways east of these words and of the words before them, and the ways south of this row and the one above.
    #[inline(always)]
    fn new(simd: S, [east, before, south, above]: [&[u64; LANES]; 4]) -> Self {
        let east = u64x8::load_array_ref(simd, east);
        Self {
            north: u64x8::load_array_ref(simd, above),
            south: u64x8::load_array_ref(simd, south),
            west: east << 1 | u64x8::load_array_ref(simd, before) >> 63,
            east,
        }
    }

    #[inline(always)]
    pub fn two_or_more(self) -> u64x8<S> {
        (self.east | self.west) & (self.north | self.south) | self.east & self.west | self.north & self.south
    }

    #[inline(always)]
    pub fn three_or_more(self) -> u64x8<S> {
        self.east & self.west & (self.north | self.south) | self.north & self.south & (self.east | self.west)
    }
}

impl Ways {
    /// Counts the ways and the rooms. This comes before [`Self::exits`] and [`Self::close_dead_ends`].
    pub fn survey(&mut self, set: InstructionSet) -> Census {
        self.margin = self.planes[0].stride().next_multiple_of(LANES);
        self.length = self.planes[0].words().len().next_multiple_of(LANES);
        for (copy, plane) in self.padded.iter_mut().zip(&self.planes) {
            copy.resize((self.length + 2 * self.margin) / LANES, Line::zeroed());
            let (before, rest) = cast_slice_mut(copy).split_at_mut(self.margin);
            let (words, after) = rest.split_at_mut(plane.words().len());
            before.fill(0);
            words.copy_from_slice(plane.words());
            after.fill(0);
        }
        with_simd!(set, simd => {
            let [mut ways, mut rooms, mut junctions] = [u64x8::splat(simd, 0); 3];
            for i in 0..self.vectors() {
                let exits = self.exits(simd, i);
                ways += exits.east.count_ones() + exits.south.count_ones();
                rooms += (exits.north | exits.south | exits.west | exits.east).count_ones();
                junctions += exits.three_or_more().count_ones();
            }
            Census { ways: ways.reduce_sum(), rooms: rooms.reduce_sum(), junctions: junctions.reduce_sum() }
        })
    }

    /// How many vectors a plane takes.
    #[inline(always)]
    pub fn vectors(&self) -> usize {
        self.length / LANES
    }

    /// The last room of a row has no way east, so the rows can be taken as one long one.
    #[inline(always)]
    pub fn exits<S: Simd>(&self, simd: S, vector: usize) -> Exits<S> {
        let (east, south, at) =
            (cast_slice(&self.padded[0]), cast_slice(&self.padded[1]), self.margin + vector * LANES);
        let one = |words, at: usize| &vectors(words, at, LANES)[0];
        Exits::new(simd, [one(east, at), one(east, at - 1), one(south, at), one(south, at - self.planes[0].stride())])
    }

    /// Shortens every dead end by `rooms`, except those that hold one of `ends`. No path between the ends is lost.
    pub fn close_dead_ends(&mut self, set: InstructionSet, rooms: usize, ends: [Point; 4]) {
        let (stride, margin, length) = (self.planes[0].stride(), self.margin, self.length);
        self.useful.resize((length + 2 * margin) / LANES, Line::zeroed());
        let [east, south] = &mut self.padded;
        let [east, south, useful]: [&mut [u64]; 3] = [east, south, &mut self.useful].map(|lines| cast_slice_mut(lines));
        with_simd!(set, simd => for _ in 0..rooms {
            let (here, before) = (vectors(east, margin, length), vectors(east, margin - 1, length));
            let (below, above) = (vectors(south, margin, length), vectors(south, margin - stride, length));
            for (i, useful) in vectors_mut(useful, margin, length).iter_mut().enumerate() {
                Exits::new(simd, [&here[i], &before[i], &below[i], &above[i]]).two_or_more().store_array(useful);
            }
            for end in ends {
                useful[margin + end.row as usize * stride + end.col as usize / 64] |= 1 << (end.col % 64);
            }
            let (here, after, below) = (vectors(useful, margin, length), vectors(useful, margin + 1, length), vectors(useful, margin + stride, length));
            for (i, (east, south)) in vectors_mut(east, margin, length).iter_mut().zip(vectors_mut(south, margin, length)).enumerate() {
                let here = u64x8::load_array_ref(simd, &here[i]);
                let beside = here >> 1 | u64x8::load_array_ref(simd, &after[i]) << 63;
                (u64x8::load_array_ref(simd, east) & here & beside).store_array(east);
                (u64x8::load_array_ref(simd, south) & here & u64x8::load_array_ref(simd, &below[i])).store_array(south);
            }
        });
    }

    /// Takes the dead ends that were closed out of [`Self::planes`] too.
    pub fn update_planes(&mut self) {
        for (plane, copy) in self.planes.iter_mut().zip(&self.padded) {
            let words = plane.words_mut();
            words.copy_from_slice(&cast_slice(copy)[self.margin..][..words.len()]);
        }
    }

    /// Whether `room` has a way up, down, left and right.
    pub fn of_room(&self, room: Point) -> [bool; 4] {
        let pitch = 64 * self.planes[0].stride();
        let has = |plane: usize, bit: usize| cast_slice::<_, u64>(&self.padded[plane])[bit / 64] >> (bit % 64) & 1 == 1;
        let bit = 64 * self.margin + room.row as usize * pitch + room.col as usize;
        [has(1, bit - pitch), has(1, bit), has(0, bit - 1), has(0, bit)]
    }
}

#[inline(always)]
fn vectors(words: &[u64], start: usize, length: usize) -> &[[u64; LANES]] {
    words[start..][..length].as_chunks().0
}

#[inline(always)]
fn vectors_mut(words: &mut [u64], start: usize, length: usize) -> &mut [[u64; LANES]] {
    words[start..][..length].as_chunks_mut().0
}
