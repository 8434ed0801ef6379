use std::hint::black_box;

#[inline(never)]
pub fn work(mut x: u32, size: u32) -> u32 {
    for _ in 0..1000 * size { x = black_box(x).wrapping_mul(1664525) ^ 1013904223 }
    // Planted code goes here.
    x
}
