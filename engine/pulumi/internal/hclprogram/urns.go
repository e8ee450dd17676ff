package hclprogram

import (
	"cmp"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/eval"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/urn"
)

// An object is a resource or a module instance, as Pulumi names it.
type object struct {
	*eval.Registration
	token, urn string
	// parent is nil under the stack.
	parent   *object
	aliases  []string
	spelling spelling
	resolved bool
}

func (o *object) parentURN() string {
	if o.parent == nil {
		return ""
	}
	return o.parent.urn
}

// resolve names an object, and first its ancestors.
func (t *translation) resolve(o *object) {
	if o.resolved {
		return
	}
	o.resolved = true
	if parent := cmp.Or(t.objects[o.Parent], t.objects[o.Module]); parent != nil {
		t.resolve(parent)
		// In a ring of parents, one has no URN yet.
		if parent.urn != "" {
			o.parent = parent
		}
	}
	o.urn = urn.New(t.stack.Name, t.project, o.parentURN(), o.token, o.Name)
	for _, alias := range o.Aliases {
		o.aliases = append(o.aliases, t.aliasURN(o, alias))
	}
	for _, steps := range o.Former {
		o.aliases = append(o.aliases, t.formerURN(o, steps), t.priorURNs[strings.Join(steps, ".")])
	}
	o.aliases = append(o.aliases, t.inheritedAliases(o)...)
	slices.Sort(o.aliases)
	o.aliases = slices.DeleteFunc(slices.Compact(o.aliases), func(alias string) bool { return alias == "" || alias == o.urn })
}

func (t *translation) aliasURN(o *object, alias any) string {
	if whole, isURN := alias.(string); isURN {
		return whole
	}
	fields, _ := alias.(map[string]any)
	field := func(name, otherwise string) string {
		text, _ := fields[name].(string)
		return cmp.Or(text, otherwise)
	}
	parent := field("parent_urn", o.parentURN())
	if fields["no_parent"] == true {
		parent = ""
	}
	return urn.New(field("stack", t.stack.Name), field("project", t.project), parent, field("type", o.token), field("name", o.Name))
}

// formerURN names the address that a moved block leads from. A module call that is gone is taken to
// have had the source of the one that now stands at its depth.
func (t *translation) formerURN(o *object, steps []string) string {
	var present []string
	for at := o; at != nil; at = t.objects[at.Module] {
		if at.Type == "" {
			present = slices.Insert(present, 0, at.token)
		}
	}
	var types, names []string
	for depth, step := range steps {
		kind, name, _ := strings.Cut(step, ".")
		token := t.components[engine.BlockOf(strings.Join(steps[:depth+1], "."))]
		switch {
		case kind != "module":
			token = tokenOf(o.Source, kind)
		case token == "" && depth < len(present):
			token = present[depth]
		}
		types, names = append(types, token), append(names, name)
	}
	return urn.URN{Stack: t.stack.Name, Project: t.project, Types: strings.Join(types, "$"), Name: strings.Join(names, ".")}.String()
}

func (t *translation) inheritedAliases(o *object) []string {
	if o.parent == nil {
		return nil
	}
	var aliases []string
	for _, formerParent := range o.parent.aliases[:min(len(o.parent.aliases), urn.MaxInherited)] {
		for _, address := range append([]string{o.urn}, o.aliases...) {
			aliases = append(aliases, urn.Inherited(t.stack.Name, t.project, address, o.parent.Name, formerParent))
		}
	}
	return aliases
}

// address returns the URN for an address of the evaluator, or that address if it has none.
func (t *translation) address(evaluated string) string {
	if o := t.objects[evaluated]; o != nil {
		return o.urn
	}
	return evaluated
}

// hides turns the prefix of some addresses into one of their URNs. Those start with types, so it may cover more.
func (t *translation) hides(prefix string) string {
	call, inModule := strings.CutPrefix(prefix, "module.")
	types := ""
	if inModule {
		name, _, _ := strings.Cut(strings.ReplaceAll(call, "[", "."), ".")
		types = t.components["module."+name]
	} else if standIn := cmp.Or(t.objects[prefix+"*]"], t.objects[prefix+"[*]"]); standIn != nil {
		types = urn.Parse(standIn.urn).Types + "::"
	}
	if types == "" {
		return ""
	}
	return urn.URN{Stack: t.stack.Name, Project: t.project, Types: types}.TypePrefix()
}
