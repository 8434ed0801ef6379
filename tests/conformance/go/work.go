package work

import (
	"syscall"
	"time"
)

// These are for the planted code.
var (
	kept  []byte
	calls int
	_     = syscall.Chdir
	_     = time.Sleep
)

//go:noinline
func Work(x uint32, size int) uint32 {
	for i := 0; i < 1000*size; i++ {
		x = x*1664525 + 1013904223
	}
	// Planted code goes here.
	return x
}
