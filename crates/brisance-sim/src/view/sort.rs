//! A stable sort of floats with payloads, which allocates only to grow.

/// Below this many items, comparing beats clearing and summing the digits' counts.
const RADIX_FROM: usize = 96;
/// From this many, it pays to save a pass by taking longer digits.
const LONG_DIGITS_FROM: usize = 2000;

/// An integer that orders as the float does, with both zeros equal.
#[inline]
pub fn sortable(key: f32) -> u32 {
    let bits = (key + 0.0).to_bits();
    bits ^ (((bits as i32 >> 31) as u32) | 1 << 31)
}

#[derive(Debug, Default)]
pub struct Sorter {
    /// A key in the high half and its index in the low one.
    items: Vec<u64>,
    spare: Vec<u64>,
}

impl Sorter {
    /// The indices of `keys` from the least key to the greatest; equal keys keep their order.
    ///
    /// Keys are compared whole. Rounding them would let near neighbours swap from frame to frame.
    pub fn order(&mut self, keys: &[u32]) -> impl ExactSizeIterator<Item = usize> + use<'_> {
        let (least, greatest) =
            keys.iter().fold((u32::MAX, 0), |(least, greatest), &key| (least.min(key), greatest.max(key)));
        self.items.clear();
        self.items.extend(keys.iter().zip(0..).map(|(&key, index)| u64::from(key - least) << 32 | index));
        let bits = u32::BITS - greatest.saturating_sub(least).leading_zeros();
        match keys.len() {
            ..RADIX_FROM => self.items.sort_unstable(),
            RADIX_FROM..LONG_DIGITS_FROM => self.radix_sort::<{ 1 << 8 }, 4>(bits),
            _ => self.radix_sort::<{ 1 << 11 }, 3>(bits),
        }
        self.items.iter().map(|&item| item as u32 as usize)
    }

    fn radix_sort<const DIGITS: usize, const PASSES: usize>(&mut self, key_bits: u32) {
        let digit = |item: u64, pass: usize| (item >> (32 + pass as u32 * DIGITS.ilog2())) as usize % DIGITS;
        let (passes, mut counts) = (key_bits.div_ceil(DIGITS.ilog2()) as usize, [[0u32; DIGITS]; PASSES]);
        for &item in &self.items {
            (0..PASSES).filter(|&pass| pass < passes).for_each(|pass| counts[pass][digit(item, pass)] += 1);
        }
        self.spare.resize(self.items.len(), 0);
        for (pass, next) in counts.iter_mut().enumerate().take(passes) {
            next.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
            for &item in &self.items {
                let next = &mut next[digit(item, pass)];
                self.spare[*next as usize] = item;
                *next += 1;
            }
            std::mem::swap(&mut self.items, &mut self.spare);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_equals_a_stable_comparison_sort() {
        for len in [0, 1, RADIX_FROM - 1, RADIX_FROM, LONG_DIGITS_FROM] {
            let depths: Vec<_> =
                (0..len as u32).map(|i| (brisance_kernel::hash(i, 7) % 2001) as f32 * 0.37 - 370.0).collect();
            let mut expected: Vec<_> = (0..len).collect();
            expected.sort_by(|&a, &b| depths[a].total_cmp(&depths[b]));
            let keys: Vec<_> = depths.into_iter().map(sortable).collect();
            assert_eq!(Sorter::default().order(&keys).collect::<Vec<_>>(), expected);
        }
        assert_eq!(sortable(-0.0), sortable(0.0));
    }
}
