package simulate

import (
	"sync"
	"time"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// The time that the simulations which end at a limit may take together in one run.
const (
	// MaxOverrun is when their own Compositions get no further XRs.
	MaxOverrun = 30 * time.Second
	// MaxRunOverrun is when no Composition gets any.
	MaxRunOverrun = 4 * MaxOverrun
)

// The Limit of an XR that was not simulated, since others had used up MaxOverrun or MaxRunOverrun.
const (
	Skipped    = "it was skipped"
	AllSkipped = "all were skipped"
)

// Overruns adds up the time of the XRs that ended at a limit, so that many of them cannot hold up
// a run. The time of the others does not count. It is safe for concurrent use.
type Overruns struct {
	mutex sync.Mutex
	// times holds at most MaxOverrun for each Composition, so that a few cannot stop all the others.
	// One that several environments compile has the same place in each.
	times map[model.Location]time.Duration
	total time.Duration
}

// Add counts a simulation that ended at a limit.
func (o *Overruns) Add(c *Composition, took time.Duration) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.times == nil {
		o.times = map[model.Location]time.Duration{}
	}
	place := c.Object.Locate(nil)
	took = min(took, MaxOverrun-o.times[place])
	o.times[place] += took
	o.total += took
}

// Skip returns the Limit of a Composition's next XR, or "" if it is to be simulated.
func (o *Overruns) Skip(c *Composition) string {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	_, overran := o.times[c.Object.Locate(nil)]
	switch {
	case o.total >= MaxRunOverrun:
		return AllSkipped
	case o.total >= MaxOverrun && overran:
		return Skipped
	}
	return ""
}
