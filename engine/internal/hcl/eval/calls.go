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
	"github.com/iac-advisor/iac-advisor/internal/source"
)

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
		c.node = s.load(s.node, c.block, c.source, c.version)
		if c.node != nil {
			c.expansion = s.expand(c.block, "module."+name)
			for _, m := range c.members {
				c.scopes = append(c.scopes, s.newScope(c.node, s, m))
			}
			if len(c.scopes) == 0 || c.scopes[0].uncertain {
				s.checkConstantArguments(c.node)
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
		Remedy: model.RemedyFetch,
		Hides:  []string{s.prefix + "module." + name + ".", s.prefix + "module." + name + "["},
	}
	switch {
	case s.node.packageOwner(c.source) != nil:
	case modules.IsLocal(c.source) || c.source == "" || errors.Is(err, source.ErrOutside):
		gap.Remedy = "point its source at a module in the repository"
	case !modules.Downloadable(c.source):
		gap.Remedy = fmt.Sprintf("run `%s init -backend=false` first", s.command())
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
			if child.node.Module.Outputs.Get(output.Name) == nil {
				return nil, nil, &missingOutput{name, output.Name, child.node.Module}
			}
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
				v = child.failureAt(err, child.node.Module.Outputs.Get(name).Range(), sources{subject: "output." + name})
			}
			outputs[name] = v
		}
		values[i] = value.Mapping(value.Object, outputs)
	}
	return c.gather(values)
}
