package eval

import (
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/expr"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

const (
	maxInstances = 100_000
	// stepsPerInstance is what each instance adds to the budget.
	stepsPerInstance = 500
)

// A member is one instance of a block that may have count or for_each.
type member struct {
	key key
	// name and binding are count or each, and what it holds.
	name    string
	binding *value.Value
}

func (m member) bind(env expr.Env) expr.Env {
	if m.binding == nil {
		return env
	}
	return env.With(m.name, m.binding)
}

func counted(k key, index *value.Value) member {
	return member{k, "count", value.Mapping(value.Object, map[string]*value.Value{"index": index})}
}

func keyed(k key, name, item *value.Value) member {
	return member{k, "each", entry(name, item)}
}

func entry(name, item *value.Value) *value.Value {
	return value.Mapping(value.Object, map[string]*value.Value{"key": name, "value": item})
}

// An expansion is the instances of a block.
type expansion struct {
	members []member
	// shape is the kind of value that a reference to the block gives: Tuple for count, Object for
	// for_each, Null for a single instance and Unknown for a stand-in.
	shape value.Kind
	// by is the value of count, for_each or enabled.
	by *value.Value
}

// gather returns what a reference to the block gives, from the value of each member.
func (x expansion) gather(values []*value.Value) *value.Value {
	switch {
	case x.shape == value.Tuple:
		return value.Sequence(value.Tuple, values)
	case x.shape == value.Object:
		fields := make(map[string]*value.Value, len(values))
		for i, m := range x.members {
			fields[m.key.name] = values[i]
		}
		return value.Mapping(value.Object, fields)
	case len(values) == 0:
		return value.Nil
	case x.shape == value.Null:
		return values[0]
	case x.members[0].binding == nil:
		return value.Pending("enabled", x.by, values[0])
	}
	return value.Instances(x.by, values)
}

// A repetition is an option that decides a block's instances. room is how many more there may be.
type repetition struct {
	name       string
	expression hclsyntax.Expression
	expand     func(by *value.Value, room int) (expansion, error)
}

func repetitionOf(block *config.Block) (repetition, bool) {
	for _, option := range []repetition{
		{"count", block.Expr("count"), expandCount},
		{"for_each", block.Expr("for_each"), expandEach},
		{"enabled", block.Lifecycle("enabled"), expandEnabled},
	} {
		if option.expression != nil {
			return option, true
		}
	}
	return repetition{}, false
}

// expand returns the instances of the block with an address in the scope.
func (s *scope) expand(block *config.Block, address string) expansion {
	option, repeated := repetitionOf(block)
	if !repeated {
		return s.admit(expansion{members: []member{{}}}, block, address)
	}
	by := s.value(s.env, option.expression, address)
	option = s.forValue(option, by)
	x, err := option.expand(by, maxInstances-s.expanded)
	// An argument of another resource may be a list here, and a set to its provider.
	if option.name == "for_each" && err != nil && by.IsSequence() && s.basisOf(sources{subject: address, expression: option.expression}).loose {
		if set, notSet := by.Convert(cty.Set(cty.String)); notSet == nil {
			x, err = option.expand(set, maxInstances-s.expanded)
		}
	}
	if err != nil {
		by = s.failure(err, option.expression, address)
		// An unknown always expands, to its stand-in.
		x, _ = option.expand(by, 0)
	}
	x.by = by
	if x.shape == value.Unknown {
		s.unknownInstances(block, option, address, by)
	}
	return s.admit(x, block, address)
}

func (s *scope) admit(x expansion, block *config.Block, address string) expansion {
	s.expanded += len(x.members)
	if s.expanded > 2*maxInstances && !s.graph.Failed {
		s.fail(model.Gap{
			Code: model.GapLimit, Location: s.place(block.Range()), Remedy: "split the root module",
			Reason: fmt.Sprintf("with %s the root module has more than the limit of %d instances", s.node.prefix+address, maxInstances),
		})
	}
	if s.ctx.Err() != nil {
		s.fail(model.Gap{Code: model.GapInterrupted, Reason: "the evaluation was interrupted", Remedy: "run it again"})
	}
	if s.graph.Failed {
		return expansion{}
	}
	if x.shape != value.Unknown && !s.uncertain {
		for _, m := range x.members {
			s.node.existing[address], s.node.existing[address+m.key.String()] = true, true
		}
	}
	s.budget.Grant(stepsPerInstance * len(x.members))
	return x
}

func tooManyInstances() error {
	return expr.Limit("it would make more than the limit of %d instances in one root module", maxInstances)
}

func expandCount(by *value.Value, room int) (expansion, error) {
	switch {
	case by.Shape() == value.Bool:
		return expansion{}, &advisedError{"count must be a number, not a bool", "write CONDITION ? 1 : 0"}
	case !by.MayBe(value.Number, value.String):
		return expansion{}, &advisedError{"count must be a number, not " + by.Shape().Described(), "give it a number, such as the length() of a list"}
	case by.Kind() == value.Unknown:
		return expansion{shape: value.Unknown, members: []member{counted(key{kind: unknownKey}, value.Pending("index", by).Typed(cty.Number))}}, nil
	}
	count, err := by.AsInt()
	switch {
	case err != nil || count < 0:
		return expansion{}, errors.New("count must be a whole number that is not negative")
	case count > max(room, 0):
		return expansion{}, tooManyInstances()
	}
	x := expansion{shape: value.Tuple, members: make([]member, count)}
	for i := range x.members {
		x.members[i] = counted(key{kind: indexKey, index: i}, value.Int(i))
	}
	return x, nil
}

func expandEach(by *value.Value, room int) (expansion, error) {
	_, unchanged := by.Origin()
	switch {
	case by.Shape() == value.List || by.Shape() == value.Tuple:
		return expansion{}, &advisedError{"for_each must be a map or a set of strings, not a list", "wrap a list of strings in toset(), or build a map with a for expression"}
	case !by.MayBe(value.Map, value.Object, value.Set):
		return expansion{}, &advisedError{"for_each must be a map or a set of strings, not " + by.Shape().Described(), "give it a map or a set, and {} for no instance"}
	case by.Has(value.Sensitive) && (!by.Opaque() || unchanged):
		return expansion{}, &advisedError{"for_each must not be sensitive, since its keys would be shown", "pass keys that are no secrets through nonsensitive()"}
	case by.Kind() == value.Set && slices.ContainsFunc(by.Items(), func(item *value.Value) bool { return !item.MayBe(value.String) }):
		return expansion{}, &advisedError{"a set in for_each must hold only strings", "convert its elements with tostring(), or build a map with a for expression"}
	case by.Opaque() || by.Kind() == value.Set && !by.Known():
		return expandPartly(by, room)
	case len(by.Items()) > max(room, 0):
		return expansion{}, tooManyInstances()
	}
	x := expansion{shape: value.Object}
	for name, item := range by.All() {
		x.members = append(x.members, keyed(key{kind: nameKey, name: name.Str()}, name, item))
	}
	return x, nil
}

func isNull(v *value.Value) bool { return v.Kind() == value.Null }

func expandEnabled(by *value.Value, _ int) (expansion, error) {
	enabled, err := by.Convert(cty.Bool)
	switch {
	case err != nil || isNull(enabled):
		return expansion{}, errors.New("enabled must be true or false")
	case !enabled.Known():
		return expansion{shape: value.Unknown, members: []member{{key: key{kind: unknownKey}}}}, nil
	case enabled.IsTrue():
		return expansion{members: []member{{}}}, nil
	}
	return expansion{}, nil
}
