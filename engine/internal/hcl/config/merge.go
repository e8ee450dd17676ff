package config

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// A merger gathers the top-level blocks of a module's files and applies overrides to them.
type merger struct {
	ordered  []*Block
	position map[blockKey]int
	locals   Ordered[*hclsyntax.Attribute]
}

type blockKey struct{ blockType, name string }

// labelCount returns the number of labels of a block that has a name, and 0 for any other.
func labelCount(blockType string) int {
	switch blockType {
	case "resource", "data", "ephemeral", "action":
		return 2
	case "variable", "output", "module", "provider", "check":
		return 1
	}
	return 0
}

func (m *merger) addFile(f *file, override bool) []*Problem {
	var problems []*Problem
	for _, block := range f.blocks {
		switch labels := labelCount(block.Type); {
		case block.Type == "locals":
			m.ordered = append(m.ordered, block)
			problems = append(problems, m.addLocals(block, override)...)
		case labels == 0:
			m.ordered = append(m.ordered, block)
		case labels != len(block.Labels):
			message := fmt.Sprintf("a %s block takes %d labels, not %d", block.Type, labels, len(block.Labels))
			problems = append(problems, &Problem{At: block.Range(), Message: message})
		default:
			problems = append(problems, m.addNamed(block, override)...)
		}
	}
	return problems
}

func (m *merger) addLocals(block *Block, override bool) []*Problem {
	var problems []*Problem
	for _, local := range block.Attributes {
		if first := m.locals.Get(local.Name); first != nil && !override {
			problems = append(problems, duplicate("local value "+strconv.Quote(local.Name), first.NameRange, local.NameRange))
		}
		m.locals.set(local.Name, local)
	}
	return problems
}

func (m *merger) addNamed(block *Block, override bool) []*Problem {
	key := blockKey{block.Type, strings.Join(block.Labels, ".")}
	if block.Type == "provider" {
		key.name = providerKey(block.syntax)
	}
	i, declared := m.position[key]
	switch {
	case declared && override:
		m.ordered[i] = newBlock(overridden(m.ordered[i].syntax, block.syntax))
	case declared:
		return []*Problem{duplicate(key.blockType+" "+strconv.Quote(key.name), m.ordered[i].Range(), block.Range())}
	default:
		if m.position == nil {
			m.position = map[blockKey]int{}
		}
		m.position[key] = len(m.ordered)
		m.ordered = append(m.ordered, block)
	}
	return nil
}

func duplicate(what string, first, second hcl.Range) *Problem {
	return &Problem{At: second, Message: what + " is already declared at " + Position(first)}
}

func providerKey(block *hclsyntax.Block) string {
	if alias := block.Body.Attributes["alias"]; alias != nil {
		return block.Labels[0] + "." + Constant(alias.Expr)
	}
	return block.Labels[0]
}

// overridden replaces arguments one by one, and nested blocks by type. Only lifecycle is merged.
func overridden(base, override *hclsyntax.Block) *hclsyntax.Block {
	body := &hclsyntax.Body{Attributes: maps.Clone(base.Body.Attributes), SrcRange: base.Body.SrcRange}
	maps.Copy(body.Attributes, override.Body.Attributes)
	added := slices.Clone(override.Body.Blocks)
	for _, nested := range base.Body.Blocks {
		i := slices.IndexFunc(added, func(other *hclsyntax.Block) bool { return generatedType(other) == generatedType(nested) })
		switch {
		case i >= 0 && nested.Type == "lifecycle":
			added[i] = overridden(nested, added[i])
		case i < 0 && override.Body.Attributes[generatedType(nested)] == nil:
			body.Blocks = append(body.Blocks, nested)
		}
	}
	body.Blocks = append(body.Blocks, added...)
	merged := *base
	merged.Body = body
	return &merged
}

func generatedType(block *hclsyntax.Block) string {
	if block.Type == "dynamic" && len(block.Labels) == 1 {
		return block.Labels[0]
	}
	return block.Type
}
