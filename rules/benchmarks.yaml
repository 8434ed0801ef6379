# No benchmark gets clearly slower or allocates more. A change must also stand clear of the noise.
# Each rule is optional because harnesses differ in what they measure; at least one must apply.
version: 1
rules:
  - id: benchmark-time # With no metric, it takes each one that is a time.
    max_regression: [10%, 1ns] # A nanosecond either way is code alignment.
    optional: true
  - id: benchmark-time-without-unit
    metric: [time, cpu_time, real_time, latency, duration, elapsed]
    max_regression: [10%, 0.000000000001] # A bare floor keeps it to the times that have no unit.
    optional: true
  - id: benchmark-throughput
    metric: throughput
    max_regression: 10%
    optional: true
  - id: benchmark-allocations
    metric: allocs_per_op
    max_regression: [10%, 0.5] # Less than half an allocation is amortised growth.
    optional: true
  - id: benchmark-bytes
    metric: [bytes_per_op, b/op, '*alloc*', max_bytes_used, net_heap_growth]
    max_regression: [10%, 4B] # Less than any real allocation.
    optional: true
  - id: benchmark-instructions
    metric: [instructions, 'instructions:*']
    max_regression: 5%
    optional: true
  - id: benchmark-system-calls
    metric: syscalls_per_op
    max_regression: [10%, 0.5]
    optional: true
