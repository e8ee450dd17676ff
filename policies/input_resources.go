package policies

import (
	"cmp"
	"maps"
	"runtime"
	"slices"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/parallel"
	"github.com/iac-advisor/iac-advisor/policies/internal/normal"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

// commonFields are the fields of a resource that need its provider's schema.
var commonFields = []string{"common", "taggable", "opentofu_type"}

// A shownResource is a resource on its way into a document.
type shownResource struct {
	*model.Resource
	part  part
	entry *catalog.Entry
}

func (r shownResource) kind() *normal.Type {
	return r.part.types.Of(r.part.input.Project.Tool, r.Resource)
}

// A resourceField is computed only for a document whose rules may read it.
type resourceField struct {
	name  string
	value func(shownResource) any
}

var identityFields = []resourceField{
	{"address", func(r shownResource) any { return r.Address }},
	{"type", func(r shownResource) any { return r.Type }},
	{"name", func(r shownResource) any { return r.Name }},
	{"mode", func(r shownResource) any { return cmp.Or(string(r.Mode), "managed") }},
	{"uncertain", func(r shownResource) any { return r.Uncertain }},
	{"provider", func(r shownResource) any { return r.Provider }},
	{"lifecycle", func(r shownResource) any { return r.part.lifecycle(r.Lifecycle) }},
	{"catalog", func(r shownResource) any { return entryTerm(r.entry) }},
	{"physical", func(r shownResource) any { return physical(r.Resource, r.entry) }},
	{"file", func(r shownResource) any { return r.Location.File }},
	{"line", func(r shownResource) any { return r.Location.Line }},
}

var otherFields = []resourceField{
	{"parent", func(r shownResource) any { return r.Parent }},
	{"details", func(r shownResource) any { return r.Details }},
	{"dependencies", func(r shownResource) any { return r.AllDependencies() }},
	{"dependency_lists", func(r shownResource) any { return dependencyLists(r.Resource) }},
	{"inputs", func(r shownResource) any { return r.Inputs }},
	{"unknown", func(r shownResource) any { return r.part.unknowns(r.Unknown) }},
	{"secrets", func(r shownResource) any { return r.part.secrets(r.Secrets) }},
	{"opentofu_type", func(r shownResource) any { return r.kind().OpenTofu }},
	{"taggable", func(r shownResource) any { return r.kind().Taggable() }},
	{"common", func(r shownResource) any { return r.kind().Fields(r.Resource) }},
}

// A selection is what a document shows of resources, which are most of a large one.
type selection struct {
	fields          []resourceField
	common, aliases bool
}

// selecting takes a test for a field, or for a path such as lifecycle.aliases.
func selecting(isRead func(field string) bool) selection {
	isUnread := func(field resourceField) bool { return !isRead(field.name) }
	return selection{
		fields:  slices.DeleteFunc(slices.Concat(identityFields, otherFields), isUnread),
		common:  isRead("common"),
		aliases: isRead("lifecycle.aliases"),
	}
}

func everything() selection { return selecting(func(string) bool { return true }) }

func (p part) resourceTerm(fields []resourceField, r *model.Resource, inBase bool) *ast.Term {
	shown := shownResource{Resource: r, part: p, entry: catalog.Lookup(p.input.Project.Tool, r.Type)}
	items := make([][2]*ast.Term, 0, len(fields)+1)
	items = append(items, ast.Item(p.text("ref"), p.text(p.resourceRef(r, inBase))))
	for _, field := range fields {
		items = append(items, ast.Item(p.text(field.name), p.of(field.value(shown))))
	}
	return ast.ObjectTerm(items...)
}

func (p part) resourceRef(r *model.Resource, inBase bool) string {
	ref := r.Address
	if inBase {
		ref = "base:" + ref
	}
	source := r.Source
	if p.shown.common {
		// A finding's path may be one in the field common.
		kind := p.types.Of(p.input.Project.Tool, r)
		source.Field = func(path model.Path) model.Location { return r.Locate(kind.Origin(r, path)) }
	}
	return p.register(ref, &subject{address: r.Address, source: source, secrets: r.Secrets, inBase: inBase})
}

// identity is the part of a resource that says which physical thing it is.
func (p part) identity(r *model.Resource, inBase bool) *ast.Term {
	return p.resourceTerm(identityFields, r, inBase)
}

func (p part) resource(r *model.Resource, inBase bool) *ast.Term {
	return p.resourceTerm(p.shown.fields, r, inBase)
}

// minShare is the number of resources that are worth a core of their own.
const minShare = 200

// resources builds shares of a long list in parallel, each as a document of its own.
func (p part) resources(all []*model.Resource) *ast.Term {
	count := max(1, min(len(all)/minShare, runtime.GOMAXPROCS(0)))
	items := make([]*ast.Term, len(all))
	shares := []part{p}
	for len(shares) < count {
		shares = append(shares, part{newDocument(p.shown), p.input, p.prefix})
	}
	parallel.Times(count, func(share int) {
		for i := share * len(all) / count; i < (share+1)*len(all)/count; i++ {
			items[i] = shares[share].resource(all[i], false)
		}
	})
	for _, share := range shares[1:] {
		maps.Copy(p.subjects, share.subjects)
	}
	return ast.ArrayTerm(items...)
}

func dependencyLists(r *model.Resource) []any {
	var lists []any
	if len(r.Dependencies) > 0 {
		lists = append(lists, r.Dependencies)
	}
	for _, list := range r.SharedDependencies {
		lists = append(lists, list)
	}
	return lists
}

// entryTerms holds the term of each catalog entry, which is large and the same in every document.
var entryTerms sync.Map

func entryTerm(entry *catalog.Entry) *ast.Term {
	term, found := entryTerms.Load(entry)
	if !found {
		term, _ = entryTerms.LoadOrStore(entry, newTerms().of(entry))
	}
	return term.(*ast.Term)
}

// lifecycle has empty lists where JSON would have null.
func (p part) lifecycle(l model.Lifecycle) model.Lifecycle {
	if !p.shown.aliases {
		// Without them most resources share one term.
		l.Aliases = nil
	}
	l.Aliases = append([]string{}, l.Aliases...)
	l.IgnoreChanges = append([]model.Path{}, l.IgnoreChanges...)
	l.ReplaceOnChanges = append([]model.Path{}, l.ReplaceOnChanges...)
	l.ReplaceTriggers = append([]model.Origin{}, l.ReplaceTriggers...)
	return l
}
