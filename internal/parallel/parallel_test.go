package parallel

import (
	"slices"
	"sync/atomic"
	"testing"
)

func TestEachItemIsTakenOnce(t *testing.T) {
	for _, size := range []int{0, 1, 1000} {
		calls := make([]*atomic.Int64, size)
		for i := range calls {
			calls[i] = &atomic.Int64{}
		}
		Each(calls, func(count *atomic.Int64) { count.Add(1) })
		if i := slices.IndexFunc(calls, func(count *atomic.Int64) bool { return count.Load() != 1 }); i >= 0 {
			t.Errorf("item %d of %d was taken %d times", i, size, calls[i].Load())
		}
	}
}

func TestAPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if cause := recover(); cause != "broken" {
			t.Errorf("recovered %v", cause)
		}
	}()
	Times(3, func(int) { panic("broken") })
}

func TestAPanicOfBegunWorkReachesWhoeverWaits(t *testing.T) {
	wait := Begin(func() int { panic("broken") })
	defer func() {
		if cause := recover(); cause != "broken" {
			t.Errorf("recovered %v", cause)
		}
	}()
	wait()
}
