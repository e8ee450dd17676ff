package validate

import (
	"slices"
	"sync"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/load"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

// Repeats spares the work on a sound resource that comes again, as most do from one synthetic XR to the
// next. It serves one Composition, and is safe for concurrent use.
type Repeats struct {
	// last holds a sound by its address.
	last sync.Map
}

type sound struct {
	Rendered
	result Result
}

// Composed is the function of that name.
func (p *Repeats) Composed(env *load.Environment, r Rendered) Result {
	stored, _ := p.last.Load(r.Address)
	if last, found := stored.(sound); found && last.Source.Location == r.Source.Location &&
		function.Equal(last.Object, r.Object) && slices.EqualFunc(last.Unknown, r.Unknown, slices.Equal[model.Path]) {
		return last.result
	}
	result := Composed(env, r)
	if len(result.Facts) == 0 {
		p.last.Store(r.Address, sound{r, result})
	}
	return result
}
