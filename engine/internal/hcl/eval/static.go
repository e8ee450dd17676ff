package eval

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/funcs"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/static"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/suggest"
)

// checkStatically reports what is wrong with the syntax and the tree of modules. Where the evaluation
// failed at the same place, this is the better report and takes its place.
func (e *evaluator) checkStatically() {
	nodes := map[*static.Module]*node{}
	var mirror func(n *node) *static.Module
	mirror = func(n *node) *static.Module {
		m := &static.Module{Module: n.Module, Call: n.call, Children: map[string]*static.Module{}, Instances: n.existing, Expanded: n.expanded}
		nodes[m] = n
		for name, child := range n.children {
			if child != nil {
				m.Children[name] = mirror(child)
			}
		}
		return m
	}
	root := mirror(e.tree)
	if e.FindObstacles {
		e.findObstacles(root, nodes)
	}
	faults := append(static.Check(root, e.Static), e.checkValues(root)...)
	e.faults = slices.DeleteFunc(e.faults, func(f placedFault) bool {
		return f.name == "" && slices.ContainsFunc(faults, func(found static.Fault) bool { return found.At.Overlaps(f.origin) })
	})
	for _, found := range faults {
		e.reportStatic(nodes[found.In], found)
	}
	if len(faults) == 0 {
		for _, gap := range e.unresolved {
			e.gap(gap)
		}
	}
}

func (e *evaluator) findObstacles(root *static.Module, nodes map[*static.Module]*node) {
	for _, found := range static.OpenTofuObstacles(root, e.Static) {
		n := nodes[found.In]
		if n.Module.Foreign() {
			found.Message = "in " + strings.TrimSuffix(n.prefix, ".") + ", " + found.Message
		}
		e.graph.Obstacles = append(e.graph.Obstacles, model.Obstacle{
			Topic: found.Topic, Message: found.Message, Fix: found.Fix, Blocks: found.Blocks,
			Subject: n.prefix + found.Subject, Location: e.locate(n.ownRange(found.At)),
		})
	}
}

// checkValues returns the faults of the environment's tfvars files, and masks those that may be secrets.
func (e *evaluator) checkValues(root *static.Module) []static.Fault {
	var faults []static.Fault
	for _, body := range e.Values {
		for _, found := range static.CheckValues(body, root.Module, e.Static.Dialect) {
			found.In = root
			faults = append(faults, found)
			name := strings.TrimPrefix(found.Subject, "var.")
			variable, attribute := root.Variables.Get(name), body.Attributes[name]
			if variable != nil && attribute != nil && mayBeSecret(variable) {
				e.secrets.hidden[attribute.Expr.Range()] = true
			}
		}
	}
	return faults
}

func (e *evaluator) reportStatic(n *node, found static.Fault) {
	if found.Doubt != "" {
		e.gap(model.Gap{
			Code: model.GapExpression, Subject: n.prefix + found.Subject, Location: e.locate(n.ownRange(found.At)),
			Reason: fmt.Sprintf("%s, but %s", found.Message, found.Doubt), Remedy: fmt.Sprintf("check it with `%s plan`", e.command()),
		})
		return
	}
	data := &model.InvalidConfig{Message: found.Message, Fix: found.Fix, Name: found.Name, Nearest: found.Nearest}
	if found.Obvious {
		data.Misspelt = found.In.Loader.Source(found.NameAt)
	}
	e.report(n, fault{subject: found.Subject, origin: found.At, name: found.Message, data: data})
}

// mayExist reports whether a provider, or the release in use, may have a function that the library lacks.
func (e *evaluator) mayExist(function *funcs.Undefined) bool {
	switch {
	case strings.HasPrefix(function.Name, "provider::"):
		return true
	case function.Name == "list" || function.Name == "map":
		return static.AllowsListFunction(e.versions)
	}
	return !suggest.Misspelt(function.Name, function.Nearest()) && static.DemandsNewer(e.versions)
}

// checkEncodings reports the files that we can decode and the real tool cannot.
func (e *evaluator) checkEncodings() {
	seen := map[string]bool{}
	check := func(n *node, name string) {
		encoding := e.Loader.RefusedEncoding(name)
		if encoding != "" && !seen[name] {
			seen[name] = true
			data := &model.InvalidConfig{
				Message: fmt.Sprintf("the file is saved as %s, which %s cannot read", encoding, e.command()),
				Fix:     "save it as UTF-8, with no byte order mark", Name: path.Base(name),
			}
			e.report(n, fault{origin: hcl.Range{Filename: name, Start: hcl.InitialPos, End: hcl.InitialPos}, data: data})
		}
	}
	e.tree.walk(func(n *node) {
		if !n.Module.Foreign() {
			for _, name := range n.Module.Files {
				check(n, name)
			}
		}
	})
	for _, body := range e.Values {
		if config.Own(body.SrcRange) {
			check(e.tree, body.SrcRange.Filename)
		}
	}
}
