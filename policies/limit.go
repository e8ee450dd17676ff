package policies

import (
	"context"
	"errors"
	"fmt"
	"runtime/metrics"
	"time"
)

// What one evaluation may take. A team's rule has less time, as it is evaluated alone.
const (
	builtinTimeLimit  = 2 * time.Minute
	customTimeLimit   = 10 * time.Second
	customMemoryLimit = 384 << 20
	memoryCheckPeriod = 20 * time.Millisecond
)

var errLimit = errors.New("it ran past the limit")

// limited returns the context that a rule runs in. Its cause wraps errLimit if a limit ended it.
func limited(ctx context.Context, rule Rule) (context.Context, context.CancelFunc) {
	limit := builtinTimeLimit
	if rule.custom {
		limit = customTimeLimit
	}
	ctx, stop := context.WithCancelCause(ctx)
	timer := time.AfterFunc(limit, func() { stop(fmt.Errorf("%w of %s", errLimit, limit)) })
	if rule.custom {
		go watchMemory(ctx, stop)
	}
	return ctx, func() {
		timer.Stop()
		stop(nil)
	}
}

// watchMemory goes by the growth of the whole heap, since OPA does not count its own.
func watchMemory(ctx context.Context, stop context.CancelCauseFunc) {
	ticker := time.NewTicker(memoryCheckPeriod)
	defer ticker.Stop()
	for allowed := liveHeap() + customMemoryLimit; liveHeap() <= allowed; {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
	}
	stop(fmt.Errorf("%w of %d MiB", errLimit, customMemoryLimit>>20))
}

func liveHeap() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
