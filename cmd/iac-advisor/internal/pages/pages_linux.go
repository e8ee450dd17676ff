package pages

import (
	"runtime"
	"syscall"
	"unsafe"
)

const (
	// size is about what a small run allocates.
	size     = 24 << 20
	hugePage = 2 << 20
	// populateWrite is MADV_POPULATE_WRITE, which the package syscall lacks.
	populateWrite = 23
)

func init() {
	// The runtime takes the lowest free addresses first, and so those of this block once it is collected.
	start := uintptr(unsafe.Pointer(unsafe.SliceData(make([]byte, size))))
	runtime.GC()
	go func() {
		advise(start, size, syscall.MADV_HUGEPAGE)
		// One long call would hold up every other change to the process's mappings.
		for at := start; at < start+size; at += hugePage {
			advise(at, hugePage, populateWrite)
		}
	}()
}

// advise changes no content, so it does not matter if the kernel refuses.
func advise(start, length, advice uintptr) {
	_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, start, length, advice)
}
