// Package parallel spreads independent work over the cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls work on every item. A panic in one call goes on in the caller, who can recover.
func Each[T any](items []T, work func(T)) {
	Times(len(items), func(index int) { work(items[index]) })
}

// Times is Each for the numbers below a count. One goroutine takes many, since a new one must first grow its stack.
func Times(count int, work func(index int)) {
	var group sync.WaitGroup
	var taken atomic.Int64
	var crash atomic.Pointer[any]
	for range min(count, runtime.GOMAXPROCS(0)) {
		group.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					crash.CompareAndSwap(nil, &cause)
				}
			}()
			for next := taken.Add(1); next <= int64(count); next = taken.Add(1) {
				work(int(next - 1))
			}
		})
	}
	group.Wait()
	if cause := crash.Load(); cause != nil {
		panic(*cause)
	}
}

// Begin starts some work, and returns a function that waits for its result. A panic goes on in whoever waits.
func Begin[T any](work func() T) func() T {
	wait := sync.OnceValue(work)
	go func() {
		defer func() { _ = recover() }()
		wait()
	}()
	return wait
}
