package eval

import (
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/modules"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

const maxModuleDepth = 32

// A call is a module block in one scope.
type call struct {
	expansion
	block           *config.Block
	source, version string
	// node is nil for a module that was not read.
	node   *node
	scopes []*scope
}

func (s *scope) call(name string) (*call, error) {
	_, err := s.memo(config.Reference{"call", name}, func() *value.Value {
		c := &call{block: s.node.Module.Calls.Get(name)}
		c.source, c.version = s.callSetting(c.block, "source"), s.callSetting(c.block, "version")
		c.node = s.load(c)
		if c.node != nil {
			c.expansion = s.expand(c.block, "module."+name)
			for _, m := range c.members {
				c.scopes = append(c.scopes, s.newScope(c.node, s, m))
			}
		} else {
			s.missingModule(c)
		}
		s.calls[name] = c
		return value.Nil
	})
	return s.calls[name], err
}

// callSetting may use variables and locals, as OpenTofu allows.
func (s *scope) callSetting(block *config.Block, name string) string {
	if block.Expr(name) == nil {
		return ""
	}
	v := s.value(s.env, block.Expr(name), "module."+block.Labels[0])
	if v.Kind() == value.Number {
		return fmt.Sprint(v.Plain())
	}
	if v.Has(value.Sensitive) {
		return ""
	}
	return v.Str()
}

// load resolves a call once for all instances of the calling module.
func (s *scope) load(c *call) *node {
	name := c.block.Labels[0]
	if child, tried := s.node.children[name]; tried {
		return child
	}
	found, err := s.resolve(c)
	s.node.children[name] = nil
	if err != nil {
		s.node.missing[name] = err
		return nil
	}
	child := newNode(s.node, c.block, found)
	if found.Mount != "" {
		s.disk.mounts[found.Mount] = found.Module.Loader.Tree
	}
	if !s.checkNesting(child) || !s.accept(found.Module) {
		return nil
	}
	s.node.children[name] = child
	return child
}

func (s *scope) resolve(c *call) (modules.Found, error) {
	if c.source == "" {
		return modules.Found{}, errors.New("its source is not known")
	}
	found, err := s.Resolver.Resolve(s.ctx, modules.Call{
		Root: s.Project.Path, Key: s.node.callKey + c.block.Labels[0], Source: c.source, Version: c.version,
		From: s.node.Found, Own: s.Loader,
	})
	switch {
	case err != nil:
	case len(found.Module.Files) == 0:
		err = errors.New("its folder has no configuration files")
	case found.Module.Foreign() && len(found.Module.Problems) > 0:
		err = errors.New("one of its files does not parse")
	}
	return found, err
}

func (s *scope) checkNesting(child *node) bool {
	gap := model.Gap{Subject: strings.TrimSuffix(child.prefix, "."), Location: s.place(child.call.Range())}
	depth := 0
	for n := child.parent; n != nil; n, depth = n.parent, depth+1 {
		if n.Module == child.Module {
			gap.Code, gap.Reason, gap.Remedy = model.GapModuleCycle, gap.Subject+" calls a module that it is itself in", "change its source"
		}
	}
	if depth > maxModuleDepth {
		gap.Code, gap.Reason, gap.Remedy = model.GapLimit, fmt.Sprintf("modules nest deeper than the limit of %d", maxModuleDepth), "flatten the modules"
	}
	if gap.Code != "" {
		s.fail(gap)
	}
	return gap.Code == ""
}

// missingModule has the source and version in its subject, so that another version is a new gap.
func (s *scope) missingModule(c *call) {
	name := c.block.Labels[0]
	err := s.node.missing[name]
	if err == nil {
		return
	}
	if x, known := s.knownToBeEmpty(c.block); known {
		c.expansion = x
		return
	}
	c.shape = value.Unknown
	described := strings.TrimSpace(modules.Display(c.source) + " " + c.version)
	gap := model.Gap{
		Code: model.GapModuleNotRead, Subject: s.node.prefix + "module." + name + " " + described, Location: s.place(c.block.Range()),
		Reason: fmt.Sprintf("%smodule.%s (%s) was not read: %v", s.node.prefix, name, described, err),
		Remedy: fmt.Sprintf("run `%s init -backend=false` first, or use --fetch-modules", s.command()),
		Hides:  []string{s.prefix + "module." + name + ".", s.prefix + "module." + name + "["},
	}
	if modules.IsLocal(c.source) || c.source == "" {
		gap.Remedy = "point its source at a module in the repository"
	}
	s.gap(gap)
}

// knownToBeEmpty spares the gap for a module that is switched off.
func (s *scope) knownToBeEmpty(block *config.Block) (expansion, bool) {
	if option, repeated := repetitionOf(block); repeated {
		if by, err := s.env.Eval(option.expression); err == nil {
			x, err := option.expand(by, 0)
			return x, err == nil && len(x.members) == 0
		}
	}
	return expansion{}, false
}

// resolveCall evaluates one output alone where it can, since two modules may use each other's.
func (s *scope) resolveCall(name string, rest hcl.Traversal) (*value.Value, hcl.Traversal, error) {
	c, err := s.call(name)
	if err != nil {
		return nil, nil, fmt.Errorf("module.%s: %w", name, err)
	}
	if child, after := c.instanceAt(rest); child != nil && len(after) > 0 {
		if output, isAttribute := after[0].(hcl.TraverseAttr); isAttribute {
			v, err := child.output(output.Name)
			if err != nil {
				return nil, nil, fmt.Errorf("the output %q of module.%s: %w", output.Name, name, err)
			}
			return v, after[1:], nil
		}
	}
	v, err := s.memo(config.Reference{"module", name}, func() *value.Value { return s.callValue(c) })
	if err != nil {
		return nil, nil, fmt.Errorf("module.%s: %w", name, err)
	}
	return v, rest, nil
}

func (c *call) instanceAt(steps hcl.Traversal) (*scope, hcl.Traversal) {
	if len(c.scopes) == 1 && c.shape == value.Null {
		return c.scopes[0], steps
	}
	if len(steps) == 0 {
		return nil, nil
	}
	if index, isIndex := steps[0].(hcl.TraverseIndex); isIndex {
		if v, err := value.FromCty(index.Key); err == nil {
			for _, child := range c.scopes {
				if child.member.key == keyOf(v) {
					return child, steps[1:]
				}
			}
		}
	}
	return nil, nil
}

func (s *scope) callValue(c *call) *value.Value {
	if c.node == nil && c.shape == value.Unknown {
		return value.FromOrigin(model.Origin{
			Kind: model.FromPlaceholder, Address: s.prefix + "module." + c.block.Labels[0],
			Version: value.Text(c.source + " " + c.version + " " + s.node.Module.BlockSource(c.block)).Identity().Expression,
		})
	}
	values := make([]*value.Value, len(c.scopes))
	for i, child := range c.scopes {
		outputs := map[string]*value.Value{}
		for _, name := range child.node.Module.Outputs.Names {
			v, err := child.output(name)
			if err != nil {
				v = child.failure(err, child.node.Module.Outputs.Get(name).Range(), "output."+name)
			}
			outputs[name] = v
		}
		values[i] = value.Mapping(value.Object, outputs)
	}
	return c.gather(values)
}

func (s *scope) output(name string) (*value.Value, error) {
	block := s.node.Module.Outputs.Get(name)
	if block.Expr("value") == nil {
		return nil, errUndeclared
	}
	return s.memo(config.Reference{"output", name}, func() *value.Value {
		v := s.value(s.env, block.Expr("value"), "output."+name)
		if config.IsTrue(block.Expr("sensitive")) && s.parent != nil {
			v = v.Mark(value.Sensitive)
		}
		return v
	})
}
