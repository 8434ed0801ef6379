use criterion::{criterion_group, criterion_main, BatchSize, Criterion};
use work::work;

// The set-up allocates and works, outside the timed loop.
fn spin(c: &mut Criterion) {
    for size in [10, 100] {
        c.bench_function(&format!("spin/{size}"), |b| {
            let set_up = || vec![work(1, 10)];
            b.iter_batched_ref(set_up, |x| work(x[0], size), BatchSize::SmallInput)
        });
    }
}

criterion_group!(benches, spin);
criterion_main!(benches);
