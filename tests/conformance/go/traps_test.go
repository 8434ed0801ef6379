package work

import (
	"runtime"
	"testing"
)

func BenchmarkTrapPaused(b *testing.B) {
	for i := 0; i < b.N; i++ {
		b.StopTimer()
		Work(1, 3000)
		b.StartTimer()
		sink = Work(1, 1000)
	}
}

// The length of the loop before, by which RunParallel sizes its batches.
var previous int

func BenchmarkTrapParallel(b *testing.B) {
	if runtime.GOMAXPROCS(0) == 1 {
		b.Skip("it takes two cores")
	}
	b.RunParallel(func(pb *testing.PB) {
		for pb.Next() {
			Work(1, 10)
		}
	})
	b.ReportMetric(float64(previous), "previous")
	previous = b.N
}
