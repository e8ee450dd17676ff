package check

import (
	"reflect"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/check/validate"
	"github.com/iac-advisor/iac-advisor/render/internal/load"
)

// transitionsOf returns the rules on oldSelf that the change to an XR or a claim breaks.
func (b *builder) transitionsOf(o *load.Object) []*model.Fact {
	before := b.prior.xrs[b.addresses[o]]
	if before == nil || b.prior.evaluation == nil || isSample(o) || reflect.DeepEqual(before.Inputs, o.Fields) {
		return nil
	}
	update := validate.Update{Address: o.Address(), Before: before.Values, After: b.written(o), Source: o.Source(), XR: true}
	return validate.Transition(b.prior.cluster.Environment, b.cluster.Environment, update)
}

// addTransitions does the same for the graph's resources, composed or not.
func (b *builder) addTransitions() {
	if b.prior.evaluation == nil {
		return
	}
	former := b.prior.graph.ByAddress()
	for _, r := range b.graph.Resources {
		if before := former[r.Address]; before != nil && r.Sample == "" {
			update := validate.Update{Address: r.Address, Before: before.Values, After: r.Values, Source: r.Source}
			b.graph.Facts = append(b.graph.Facts, validate.Transition(b.prior.cluster.Environment, b.cluster.Environment, update)...)
		}
	}
}
