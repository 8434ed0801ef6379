package work

//go:noinline
func Work(x uint32, size int) uint32 {
	for i := 0; i < 1000*size; i++ {
		x = x*1664525 + 1013904223
	}
	return x
}
