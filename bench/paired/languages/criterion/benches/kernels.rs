use criterion::{black_box, criterion_group, criterion_main, Criterion};

fn kernels(c: &mut Criterion) {
    let next = |x: &u32| Some(x.wrapping_mul(1664525).wrapping_add(1013904223).rotate_left(7));
    let input: Vec<u32> = std::iter::successors(Some(1), next).take(1 << 16).collect();
    macro_rules! measure {
        ($($kernel:ident),*) => {$(
            c.bench_function(stringify!($kernel), |b| b.iter(|| work::$kernel(black_box(&input))));
        )*};
    }
    measure!(hash, sort, tree, table, chase, append, format, root);
}

criterion_group!(benches, kernels);
criterion_main!(benches);
