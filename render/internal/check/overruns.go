package check

import (
	"sync"
	"time"

	"github.com/iac-advisor/iac-advisor/render/internal/simulate"
)

// overruns adds up the time of the XRs that ended at a limit, so that many of them cannot hold up
// a run. It is safe for concurrent use.
type overruns struct {
	mutex        sync.Mutex
	total        time.Duration
	compositions map[*simulate.Composition]bool
}

func (o *overruns) add(c *simulate.Composition, took time.Duration) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.compositions == nil {
		o.compositions = map[*simulate.Composition]bool{}
	}
	o.compositions[c] = true
	o.total += took
}

// skips spares the Compositions that have kept within the limits.
func (o *overruns) skips(c *simulate.Composition) bool {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return o.compositions[c] && o.total >= simulate.MaxOverrun
}
