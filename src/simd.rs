//! The choice of instruction set, and the few operations that have no portable form.
//!
//! A kernel is written once, generic over [`fearless_simd::Simd`], and entered through `with_simd!`. Everything that
//! it calls must be `#[inline(always)]`: a function that is not inlined is compiled for the baseline CPU, and runs
//! ten or more times slower without any warning.

use std::fmt;
use std::str::FromStr;

use fearless_simd::prelude::*;
use fearless_simd::{Level, u64x8};

/// An instruction set that this CPU can run. The default is the widest.
#[derive(Clone, Copy, Debug)]
pub struct InstructionSet {
    name: &'static str,
    level: Level,
}

impl InstructionSet {
    /// Every instruction set that this CPU can run, widest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let best = Level::new();
        let wide: [(&str, Option<Level>); _] = cfg_select! {
            target_arch = "x86_64" => [
                ("avx512", best.as_avx512().map(Level::Avx512)),
                ("avx2", best.as_avx2().map(Level::Avx2)),
            ],
            target_arch = "aarch64" => [("neon", best.as_neon().map(Level::Neon))],
            _ => [("portable", Some(best))],
        };
        let wide = wide.into_iter().filter_map(|(name, level)| Some(Self { name, level: level? }));
        wide.chain([Self { name: "baseline", level: Level::baseline() }])
    }

    /// Whether one register holds a whole [`Line`].
    #[inline]
    pub(crate) fn has_line_vectors(self) -> bool {
        cfg_select! {
            target_arch = "x86_64" => matches!(self.level, Level::Avx512(_)),
            _ => false,
        }
    }

    #[inline(always)]
    pub(crate) fn level(self) -> Level {
        self.level
    }
}

impl PartialEq for InstructionSet {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for InstructionSet {}

impl Default for InstructionSet {
    fn default() -> Self {
        Self::available().next().expect("the baseline is always available")
    }
}

impl fmt::Display for InstructionSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

impl FromStr for InstructionSet {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::available().find(|set| set.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names: Vec<_> = Self::available().map(|set| set.name).collect();
            format!("this CPU has {}", names.join(", "))
        })
    }
}

/// Compiles the expression once for each instruction set, and runs the copy for the given [`InstructionSet`].
#[cfg(not(target_arch = "x86_64"))]
macro_rules! with_simd {
    ($set:expr, $simd:ident => $kernel:expr) => {
        fearless_simd::dispatch!($set.level(), $simd => $kernel)
    };
}

/// As above, without the copy for SSE4.2, which would add a third to the build and gains the kernels next to nothing.
#[cfg(target_arch = "x86_64")]
macro_rules! with_simd {
    ($set:expr, $simd:ident => $kernel:expr) => {
        match $set.level() {
            fearless_simd::Level::Avx512($simd) => fearless_simd::Simd::vectorize(
                $simd,
                #[inline(always)]
                || $kernel,
            ),
            fearless_simd::Level::Avx2($simd) => fearless_simd::Simd::vectorize(
                $simd,
                #[inline(always)]
                || $kernel,
            ),
            level => {
                let $simd = level.as_sse2().expect("every x86-64 CPU has SSE2");
                $crate::simd::out_of_line(
                    #[inline(always)]
                    || $kernel,
                )
            }
        }
    };
}
pub(crate) use with_simd;

/// Keeps the baseline copy of a kernel, and its large stack frame, out of the caller.
#[cfg(target_arch = "x86_64")]
#[inline(never)]
pub(crate) fn out_of_line<T>(kernel: impl FnOnce() -> T) -> T {
    kernel()
}

/// A cache line, which is one vector at rest in memory.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Line(pub [u8; 64]);

/// The words from `at` on, with zeros past the end.
#[inline(always)]
pub(crate) fn load_words<S: Simd, V: SimdBase<S, Element = u64>>(simd: S, words: &[u64], at: usize) -> V {
    if let Some(whole) = words.get(at..at + V::LEN) {
        return V::from_slice(simd, whole);
    }
    let mut padded = [0; 8];
    for (i, word) in padded[..V::LEN].iter_mut().enumerate() {
        *word = words.get(at + i).copied().unwrap_or(0);
    }
    V::from_slice(simd, &padded[..V::LEN])
}

/// Stores as many of the first lanes as `words` holds, with no call to `memcpy`.
#[inline(always)]
pub(crate) fn store_words<S: Simd>(vector: u64x8<S>, words: &mut [u64]) {
    let lanes = vector.to_array();
    match words.len() {
        8 => words.copy_from_slice(&lanes),
        4 => words.copy_from_slice(&lanes[..4]),
        _ => {
            for (i, lane) in lanes.into_iter().enumerate() {
                if let Some(word) = words.get_mut(i) {
                    *word = lane;
                }
            }
        }
    }
}

/// Asks for the cache line at `index`, which need not be inside `items`.
#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T], index: usize) {
    let address = items.as_ptr().wrapping_add(index);
    cfg_select! {
        target_arch = "x86_64" => {
            use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            // SAFETY: every x86-64 CPU has SSE, and a prefetch never faults, whatever the address.
            unsafe { _mm_prefetch::<_MM_HINT_T0>(address.cast()) }
        }
        _ => {
            let _ = address;
        }
    }
}
