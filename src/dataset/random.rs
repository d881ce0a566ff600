//! Random numbers whose values never change, on any CPU or in any version.

use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::Rng;
use twox_hash::XxHash3_128;

use super::Share;

pub(crate) struct Random(Pcg64Mcg);

impl Random {
    /// The numbers for one key. It is hashed, so those of neighbouring keys are unrelated.
    pub fn new<const N: usize>(key: [u64; N]) -> Self {
        Self(Pcg64Mcg::new(XxHash3_128::oneshot(key.map(u64::to_le_bytes).as_flattened())))
    }

    #[inline(always)]
    pub fn word(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A number below `bound`. No bound here is over 2^32, so the bias is under 2^-32 and needs no second draw.
    #[inline(always)]
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.word()) * bound as u128) >> 64) as usize
    }

    pub fn happens(&mut self, chance: Share) -> bool {
        self.word() >> 32 < chance.of(1 << 32)
    }

    /// 64 bits, each set with this chance, to the nearest 2^-16.
    ///
    /// AND with fair bits halves a chance, and OR halves it and adds a half. That builds it a binary digit at a time.
    #[inline]
    pub fn coins(&mut self, chance: Share) -> u64 {
        const DIGITS: u32 = 16;
        let digits = chance.of(1 << DIGITS);
        if digits == 1 << DIGITS {
            return u64::MAX;
        }
        (digits.trailing_zeros()..DIGITS)
            .fold(0, |coins, place| if digits >> place & 1 == 1 { coins | self.word() } else { coins & self.word() })
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in 1..items.len() {
            items.swap(last, self.below(last + 1));
        }
    }
}
