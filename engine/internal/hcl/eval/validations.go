package eval

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/static"
	"github.com/iac-advisor/iac-advisor/internal/parallel"
)

// Validations keeps what validation found in the modules of one tree. Its zero value is ready, and
// it is safe for concurrent use.
type Validations struct{ byKey sync.Map }

// A validation is what is wrong with a module whatever its values.
type validation struct {
	faults   []fault
	hidden   map[hcl.Range]bool
	expanded map[*config.Block]bool
}

type begunValidation struct {
	node *node
	wait func() validation
}

// beginValidations starts on the nodes that are new. The plan goes on meanwhile.
// Roots that call the same module share the work.
func (e *evaluator) beginValidations() {
	e.tree.walk(func(n *node) {
		if n.validated {
			return
		}
		n.validated = true
		key := e.validationKey(n)
		shared, found := e.Validations.byKey.Load(key)
		if !found {
			shared, _ = e.Validations.byKey.LoadOrStore(key, sync.OnceValue(e.validator(n).validate))
		}
		e.begun = append(e.begun, begunValidation{n, shared.(func() validation)})
	})
	begun := e.begun
	// A panic comes again in awaitValidations or in the static checks.
	parallel.Begin(func() bool {
		for _, b := range begun {
			b.wait()
			static.Prepare(b.node.Module)
		}
		return true
	})
}

// awaitValidations reports the mistakes that the modules have whatever their values, and drops
// the faults that they explain.
func (e *evaluator) awaitValidations() {
	if e.begun == nil {
		return
	}
	earlier := e.faults
	e.faults = nil
	clear(e.faulted)
	for _, b := range e.begun {
		found := b.wait()
		maps.Copy(e.secrets.hidden, found.hidden)
		maps.Copy(b.node.expanded, found.expanded)
		for _, f := range found.faults {
			e.report(b.node, f)
		}
		b.node.mistakes = found.faults
	}
	e.begun = nil
	for _, f := range earlier {
		if !f.given || !f.node.explained(f.origin, f.name) {
			e.report(f.node, f.fault)
		}
	}
}

func (e *evaluator) validationKey(n *node) string {
	var key strings.Builder
	fmt.Fprintf(&key, "%p %v", n.Module, e.versions)
	for _, name := range n.Module.Calls.Names {
		if child := n.children[name]; child != nil {
			fmt.Fprintf(&key, " %s=%p", name, child.Module)
		}
	}
	providers := map[string]bool{}
	for name := range n.Module.RequiredProviders {
		providers[name] = true
	}
	maps.Copy(providers, providersOfResources(n.Module))
	for _, name := range n.Module.Providers.Names {
		providers[n.Module.Providers.Get(name).Labels[0]] = true
	}
	for _, name := range slices.Sorted(maps.Keys(providers)) {
		fmt.Fprintf(&key, " %p %t", e.providerFor(n.Module, name), e.used[sourceOf(n.Module, name)])
	}
	return key.String()
}

// validator returns an evaluator of one node, which shares nothing that the plan changes. It knows only the
// providers that validationKey has selected. Its graph is thrown away, and with it any gap: the plan has those that matter.
func (e *evaluator) validator(n *node) *evaluator {
	v := newEvaluator(context.WithoutCancel(e.ctx), Input{Project: e.Project, Loader: e.Loader})
	v.validating = true
	v.library.Files = noFiles{}
	v.tree = newNode(n.parent, n.call, n.Found)
	v.tree.children = maps.Clone(n.children)
	v.selected = maps.Clone(e.selected)
	v.versions, v.oldLanguage, v.used = e.versions, e.oldLanguage, e.used
	return v
}
