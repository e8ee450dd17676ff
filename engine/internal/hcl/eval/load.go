package eval

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/modules"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

const (
	maxModuleDepth = 32
	maxModuleCalls = 20_000
)

// loadCalls loads the modules under a node, as init does: whether or not they have instances. A call
// whose source or version is computed is left until it is evaluated.
func (e *evaluator) loadCalls(n *node) {
	for _, name := range n.Module.Calls.Names {
		block := n.Module.Calls.Get(name)
		source, version := config.Constant(block.Expr("source")), config.Constant(block.Expr("version"))
		if source != "" && (version != "" || block.Expr("version") == nil) && !e.graph.Failed {
			e.load(n, block, source, version)
		}
	}
}

// load resolves a call once for all instances of the calling module. It returns nil for a module that was not read.
func (e *evaluator) load(n *node, block *config.Block, source, version string) *node {
	name := block.Labels[0]
	if child, tried := n.children[name]; tried {
		return child
	}
	n.children[name] = nil
	found, err := e.resolve(n, name, source, version)
	if err != nil {
		n.missing[name] = err
		e.checkLocalSource(n, block, source, err)
		return nil
	}
	child := newNode(n, block, found)
	if found.Mount != "" {
		e.disk.mounts[found.Mount] = found.Module.Loader.Tree
	}
	if !e.checkNesting(child) || !e.accept(found.Module) {
		return nil
	}
	n.children[name] = child
	e.loadCalls(child)
	return child
}

var errNoConfiguration = errors.New("its folder has no configuration files")

func (e *evaluator) resolve(n *node, name, source, version string) (modules.Found, error) {
	if source == "" {
		return modules.Found{}, errors.New("its source is not known")
	}
	call := modules.Call{Root: e.disk.root, Key: n.callKey + name, Source: source, Version: version, From: e.caller(n, source), Own: e.Loader}
	call.Owner = n.packageOwner(source)
	found, err := e.Resolver.Resolve(e.ctx, call)
	switch {
	case err != nil:
	case len(found.Module.Files) == 0:
		err = errNoConfiguration
	case found.Module.Foreign() && len(found.Module.Problems) > 0:
		err = errors.New("one of its files does not parse")
	}
	return found, err
}

// packageOwner returns the root's call into whose download a local source leads, or nil.
func (n *node) packageOwner(source string) *config.Block {
	inside, isInstalled := strings.CutPrefix(modules.LocalDir(n.Path, source), modules.InstallDir+"/")
	if !isInstalled || !modules.IsLocal(source) || n.Module.Foreign() {
		return nil
	}
	root := n
	for root.parent != nil {
		root = root.parent
	}
	name, _, _ := strings.Cut(inside, "/")
	owner := root.Module.Calls.Get(name)
	if owner == nil || !modules.Downloadable(config.Constant(owner.Expr("source"))) {
		return nil
	}
	return owner
}

// checkLocalSource reports a call of a folder that is not there.
func (e *evaluator) checkLocalSource(n *node, block *config.Block, source string, err error) {
	if !errors.Is(err, fs.ErrNotExist) || !modules.IsLocal(source) || n.Module.Foreign() || n.parent == nil && e.Static.Open {
		return
	}
	missing := &missingFile{e.Loader.Tree, modules.LocalDir(n.Module.Dir, source)}
	if missing.mayBeSupplied() || n.parent == nil && e.Copied != nil && e.Copied() {
		return
	}
	data := &model.InvalidConfig{
		Message: fmt.Sprintf("the module's folder %s does not exist", missing.name), Fix: "correct the source",
		Name: missing.name, Nearest: missing.nearest(),
	}
	e.report(n, fault{subject: "module." + block.Labels[0], origin: block.Expr("source").Range(), data: data})
}

func (e *evaluator) checkNesting(child *node) bool {
	gap := model.Gap{Subject: strings.TrimSuffix(child.prefix, "."), Location: e.locate(child.parent.ownRange(child.call.Range()))}
	for n := child.parent; n != nil; n = n.parent {
		if n.Module == child.Module {
			gap.Code, gap.Reason, gap.Remedy = model.GapModuleCycle, gap.Subject+" calls a module that it is itself in", "change its source"
		}
	}
	e.loaded++
	switch {
	case gap.Code != "":
		data := &model.InvalidConfig{Message: gap.Reason, Fix: gap.Remedy}
		e.report(child.parent, fault{subject: "module." + child.name(), origin: child.call.Range(), data: data})
	case child.depth > maxModuleDepth+1:
		gap.Code, gap.Reason, gap.Remedy = model.GapLimit, fmt.Sprintf("modules nest deeper than the limit of %d", maxModuleDepth), "flatten the modules"
	case e.loaded > maxModuleCalls:
		gap.Code, gap.Reason, gap.Remedy = model.GapLimit, fmt.Sprintf("the root module has more than the limit of %d module calls", maxModuleCalls), "split it"
	default:
		return true
	}
	e.fail(gap)
	return false
}
