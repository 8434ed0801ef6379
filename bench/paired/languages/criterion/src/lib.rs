use std::collections::{BTreeMap, HashMap};
use std::hint::black_box;

pub fn hash(input: &[u32]) -> u64 {
    let step = |hash: u64, each: &u32| (hash ^ u64::from(*each)).wrapping_mul(0x100000001b3);
    input[..20000].iter().fold(0, step)
}

pub fn sort(input: &[u32]) -> u64 {
    let mut some = [0; 64];
    for chunk in input.chunks(64).take(400) {
        some.copy_from_slice(chunk);
        black_box(&mut some).sort_unstable();
    }
    some[32].into()
}

pub fn tree(input: &[u32]) -> u64 {
    let mut tree = BTreeMap::new();
    for each in &input[..20000] {
        *tree.entry(each % 32).or_insert(0) += 1;
    }
    tree[&0]
}

pub fn table(input: &[u32]) -> u64 {
    let mut table = HashMap::new();
    for each in &input[..5000] {
        *table.entry(each % 8).or_insert(0) += 1;
    }
    table[&0]
}

pub fn chase(input: &[u32]) -> u64 {
    let step = |at: u32, i: u32| input[at.wrapping_add(i) as usize % 4096];
    (0..20000).fold(0, step).into()
}

pub fn append(input: &[u32]) -> u64 {
    let step = |each: &u32| black_box("x".repeat(*each as usize % 40) + "tail").len() as u64;
    input[..2000].iter().map(step).sum()
}

pub fn format(input: &[u32]) -> u64 {
    let step = |each: &u32| each.to_string().len() as u64;
    input[..2000].iter().map(step).sum()
}

pub fn root(input: &[u32]) -> u64 {
    let step = |value: f64, each: &u32| (value + f64::from(*each)).sqrt();
    input[..5000].iter().fold(1.0, step) as u64
}
