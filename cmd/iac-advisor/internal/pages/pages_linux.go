package pages

import (
	"runtime"
	"syscall"
	"unsafe"
)

const (
	// size is about what a small run allocates.
	size = 20 << 20
	// step is small, since a call holds up every other change to the process's mappings.
	step = 256 << 10
	// populateWrite is MADV_POPULATE_WRITE. Huge pages would be slower, in a virtual machine that gives free memory back.
	populateWrite = 23
)

func init() {
	// The runtime takes the lowest free addresses first, and so those of this block once it is collected.
	start := uintptr(unsafe.Pointer(unsafe.SliceData(make([]byte, size))))
	runtime.GC()
	go func() {
		for at := start; at < start+size; at += step {
			// This changes no content, so it does not matter if the kernel refuses.
			_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, at, step, populateWrite)
		}
	}()
}
