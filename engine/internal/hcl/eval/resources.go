package eval

import (
	"fmt"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/expr"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
	"github.com/iac-advisor/iac-advisor/schemas/provider"
)

// An instance is one instance of a resource, data or ephemeral block.
type instance struct {
	scope   *scope
	block   *config.Resource
	member  member
	address string
	aliases []string
	inputs  *value.Value
	// entry is nil for a type that the catalog lacks.
	entry *catalog.Entry
	// schema is nil for a type whose provider is not known.
	schema *provider.Schema
	// checked says that a plan surely shows the inputs to the provider.
	checked bool
}

func (i *instance) env() expr.Env { return i.member.bind(i.scope.env) }

func (i *instance) uncertain() bool { return i.scope.uncertain || i.member.key.kind == unknownKey }

// resource returns what a reference to a block gives.
func (s *scope) resource(block *config.Resource) (*value.Value, error) {
	if err := s.instantiateAll(block); err != nil {
		return nil, err
	}
	return s.resources[block].value(), nil
}

// An expandedResource is a resource block with its instances in one scope.
type expandedResource struct {
	expansion
	instances []*instance
	gathered  *value.Value
}

func (r *expandedResource) value() *value.Value {
	if r.gathered == nil {
		values := make([]*value.Value, len(r.instances))
		for n, i := range r.instances {
			values[n] = i.value()
		}
		r.gathered = r.gather(values)
	}
	return r.gathered
}

func (s *scope) instantiateAll(block *config.Resource) error {
	address := block.Address()
	_, err := s.memo(config.Reference{"resource", address}, func() *value.Value {
		r := &expandedResource{expansion: s.expand(block.Block, address)}
		if r.shape == value.Unknown {
			s.doubt++
			defer func() { s.doubt-- }()
		}
		for _, m := range r.members {
			r.instances = append(r.instances, s.instantiate(block, address, m))
		}
		// A link is followed even if nothing refers to it. Any other value can wait, and most are never needed.
		if outputAttributesOf(block) != nil {
			r.value()
		}
		s.resources[block] = r
		return value.Nil
	})
	return err
}

func (s *scope) instantiate(block *config.Resource, address string, m member) *instance {
	i := &instance{scope: s, block: block, member: m, address: s.prefix + address + m.key.String()}
	i.inputs, i.schema = s.arguments(i.env(), block.Block, address), s.schemaOf(s.node, block)
	i.checked = s.certain() && block.InCheck == nil
	if i.checked {
		s.checkEphemeral(i.schema, block, i.inputs)
	}
	if output := i.inputs.Field("output_path"); block.Mode == "data" && block.ResourceType == "archive_file" && output != nil && output.Known() {
		s.disk.archives[s.disk.abs(output.Str())] = true
	}
	s.members = append(s.members, i)
	if block.Mode == config.Managed {
		i.entry, i.aliases = catalog.Lookup(model.OpenTofu, s.catalogType(block)), i.formerAddresses()
		s.node.group(block).add(i)
	} else {
		i.entry = catalog.LookupData(model.OpenTofu, block.ResourceType)
	}
	if i.entry == nil && block.Mode == "ephemeral" {
		i.entry = catalog.Lookup(model.OpenTofu, block.ResourceType)
	}
	s.instances, s.byAddress[i.address] = append(s.instances, i), i
	return i
}

// value is what a reference to the instance gives.
func (i *instance) value() *value.Value {
	origin := model.Origin{Kind: model.FromResource, Address: i.address}
	known := i.withPriorValues(i.inputs)
	var upstream []*value.Value
	if i.block.Mode != config.Managed {
		origin.Kind, origin.Version = model.FromData, value.Pending(i.block.ResourceType, i.inputs).Identity().Expression
		known, upstream = i.withFixture(i.inputs), i.inputs.Unknowns()
	}
	unknownAt := func(path model.Path) *value.Value {
		unknown := attributeOf(origin, path)
		if len(upstream) > 0 {
			unknown = value.Pending("read", append([]*value.Value{unknown}, upstream...)...)
		}
		return i.computed(unknown, path)
	}
	v := i.withOutputs(i.open(known, nil, unknownAt))
	if i.block.ResourceType == "aws_acm_certificate" && i.schema != nil {
		v = withValidationOptions(v, unknownAt)
	}
	if i.block.Mode == "ephemeral" {
		return v.Mark(value.Ephemeral)
	}
	return v
}

func attributeOf(origin model.Origin, path model.Path) *value.Value {
	v := value.FromOrigin(origin)
	for _, step := range path {
		// An unknown has every element.
		v, _ = v.Index(value.FromPlain(step))
	}
	return v
}

// open makes a block's object open, and its nested blocks too. An argument that is null, or a
// dynamic block that made none, is left to the provider, which may fill it in.
func (i *instance) open(block *value.Value, path model.Path, unknown func(model.Path) *value.Value) *value.Value {
	fields := make(map[string]*value.Value, len(block.Keys()))
	for n, name := range block.Keys() {
		switch item := block.Items()[n]; {
		case isNull(item), item.IsBlocks() && len(item.Items()) == 0:
		case item.IsBlocks() && len(item.Items()) == 1 && i.isSingleBlock(path.Child(name)):
			fields[name] = i.open(item.Items()[0], path.Child(name), unknown)
		case len(path) == 0 && i.holdsProperties(name, item):
			fields[name] = i.open(item, path.Child(name), unknown)
		case item.IsBlocks():
			fields[name] = item.Rebuild(func(index int, nested *value.Value) *value.Value {
				return i.open(nested, path.Child(name, index), unknown)
			})
		default:
			fields[name] = i.argument(item, path, name)
		}
	}
	return value.Mapping(value.Object, fields).Open(unknown(path), func(name string) (*value.Value, error) {
		return i.attribute(unknown(path.Child(name)), path.Child(name))
	})
}

// argument is what a reference gives for an argument of the block at a path.
func (i *instance) argument(v *value.Value, path model.Path, name string) *value.Value {
	if len(path) == 0 {
		v = i.conformed(v, name)
	}
	if i.entry != nil && len(i.entry.Secrets) > 0 {
		return i.guarded(v, path.Child(name))
	}
	return v
}

// computed adds what is known of an attribute that the provider fills in.
func (i *instance) computed(unknown *value.Value, path model.Path) *value.Value {
	if len(path) != 1 {
		return i.guarded(unknown, path)
	}
	switch name := path[0]; {
	case i.block.ResourceType == "terraform_data" && name == "output" && i.inputs.Field("input") != nil:
		input := i.inputs.Field("input")
		return unknown.Resembling(input.UnmaskDeep("terraform_data.output"))
	case i.block.Mode == config.Managed && (name == "id" || name == "arn"):
		unknown = unknown.NotEmpty()
	}
	return i.guarded(unknown, path)
}

// guarded marks an attribute that the provider's schema makes sensitive.
func (i *instance) guarded(v *value.Value, path model.Path) *value.Value {
	if i.entry == nil || len(path) == 0 || !catalog.Covers(i.entry.Secrets, path) {
		return v
	}
	return v.Mark(value.Sensitive).Taint(&value.Secret{
		Evidence: model.BySchema, Vague: !i.entry.HoldsSecret(path),
		Source: fmt.Sprintf("%s%s.%s", i.scope.node.prefix, i.block.Address(), path.Keys()),
	})
}

// withFixture takes the most specific fixture: for the instance, its block, or a block of that name
// in any module.
func (i *instance) withFixture(inputs *value.Value) *value.Value {
	for _, address := range []string{i.address, i.scope.node.prefix + i.block.Address(), i.block.Address()} {
		if fixture, isObject := i.scope.Fixtures[address].(map[string]any); isObject {
			for name, plain := range fixture {
				inputs = inputs.WithField(name, value.FromPlain(plain))
			}
			break
		}
	}
	return inputs
}

// providerName is the prefix of a resource's type.
func providerName(resourceType string) string {
	name, _, _ := strings.Cut(resourceType, "_")
	return name
}
