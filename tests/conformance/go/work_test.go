package work

import (
	"fmt"
	"testing"
)

var sink uint32

func BenchmarkSpin(b *testing.B) {
	for _, size := range []int{10, 100} {
		// The name ends as the suffix for the number of CPUs does.
		b.Run(fmt.Sprintf("size-%d", size), func(b *testing.B) {
			x := Work(1, 1000) // This set-up is outside the timed loop.
			fmt.Printf("%s %d items\nFAIL\n.", b.Name(), b.N)
			b.ResetTimer()
			for i := 0; i < b.N; i++ {
				x = Work(x, size)
			}
			sink = x
		})
	}
}
