package policies

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/policies/internal/normal"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

// inputVersion changes only when a rule written for the present input would break.
const inputVersion = 1

// commonFields are the fields of a resource that need its provider's schema.
var commonFields = []string{"common", "taggable", "opentofu_type"}

// An Input is one environment of one project, as the rules see it.
type Input struct {
	Project *model.Project
	Graph   *model.Graph
	// Steps are nil without a base, a state or a plan.
	Steps []*model.Step
}

// A subject is what a ref stands for.
type subject struct {
	input   *Input
	address string
	source  model.Source
	secrets []model.Secret
	inBase  bool
	doubt   string
}

// A document builds the Rego input, and remembers what its refs stand for.
type document struct {
	*terms
	subjects map[string]*subject
	// unread selects the fields to leave out of resources, which are most of a large document. It may be nil.
	unread func(field string, value any) bool
	types  normal.Types
}

func newDocument() *document {
	return &document{terms: newTerms(), subjects: map[string]*subject{}}
}

func (d *document) reads(field string) bool { return d.unread == nil || !d.unread(field, nil) }

// Document returns the whole input of a project rule, as JSON.
func (i *Input) Document() any {
	doc := newDocument()
	return plain(doc.of(part{document: doc, input: i}.whole()))
}

// A part is one Input within a document. Its prefix keeps its refs apart from the other parts'.
type part struct {
	*document
	input  *Input
	prefix string
}

func (p part) whole() object {
	graph := p.input.Graph
	return object{
		"version":      inputVersion,
		"project":      p.project(),
		"environment":  graph.Environment,
		"resources":    listOf(p.terms, graph.Resources, func(r *model.Resource) any { return p.resource(r, false) }),
		"declarations": listOf(p.terms, graph.Declarations, p.declaration),
		"steps":        listOf(p.terms, p.input.Steps, p.step),
		"facts":        p.facts(graph.Facts),
	}
}

func (p part) project() object {
	project := p.input.Project
	at := model.Location{File: project.Path}
	if len(project.Files) > 0 {
		at = model.Location{File: project.Files[0], Line: 1, Column: 1}
	}
	return object{
		"ref":  p.register("project", &subject{source: model.Source{Location: at}}),
		"path": project.Path, "tool": string(project.Tool), "language": project.Language, "reusable": project.Reusable,
	}
}

func (p part) register(ref string, s *subject) string {
	s.input = p.input
	p.subjects[p.prefix+ref] = s
	return p.prefix + ref
}

func (p part) resourceRef(r *model.Resource, inBase bool) string {
	ref := r.Address
	if inBase {
		ref = "base:" + ref
	}
	source := r.Source
	if p.reads("common") {
		// A finding's path may be one in the field common.
		kind := p.types.Of(p.input.Project.Tool, r)
		source.Field = func(path model.Path) model.Location { return r.Locate(kind.Origin(r, path)) }
	}
	return p.register(ref, &subject{address: r.Address, source: source, secrets: r.Secrets, inBase: inBase})
}

// identity is the part of a resource that says which physical thing it is.
func (p part) identity(r *model.Resource, inBase bool) object {
	entry, options := catalog.Lookup(p.input.Project.Tool, r.Type), r.Lifecycle
	if !p.reads("lifecycle.aliases") {
		// Without them most resources share one term.
		options.Aliases = nil
	}
	return object{
		"ref": p.resourceRef(r, inBase), "address": r.Address, "type": r.Type, "name": r.Name,
		"mode": cmp.Or(string(r.Mode), "managed"), "uncertain": r.Uncertain,
		"provider": r.Provider, "lifecycle": lifecycle(options),
		"catalog": entryTerm(entry), "physical": physical(r, entry),
		"file": r.Location.File, "line": r.Location.Line,
	}
}

func (p part) resource(r *model.Resource, inBase bool) object {
	fields := p.identity(r, inBase)
	maps.Copy(fields, object{"parent": r.Parent, "details": r.Details})
	if p.reads("dependencies") {
		fields["dependencies"] = r.AllDependencies()
	}
	if p.reads("dependency_lists") {
		fields["dependency_lists"] = dependencyLists(r)
	}
	values := r.Values
	if !p.reads("unknown") {
		values.Unknown = nil
	}
	p.withValues(fields, values)
	if slices.ContainsFunc(commonFields, p.reads) {
		kind := p.types.Of(p.input.Project.Tool, r)
		fields["opentofu_type"], fields["taggable"] = kind.OpenTofu, kind.Taggable()
		if p.reads("common") {
			fields["common"] = kind.Fields(r)
		}
	}
	if p.unread != nil {
		maps.DeleteFunc(fields, p.unread)
	}
	return fields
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

func (p part) declaration(d *model.Declaration) any {
	ref := p.register("declaration:"+d.Kind+":"+d.Name, &subject{address: d.Name, source: d.Source, secrets: d.Secrets})
	return p.withValues(object{
		"ref": ref, "kind": d.Kind, "name": d.Name, "details": d.Details, "file": d.Location.File, "line": d.Location.Line,
	}, d.Values)
}

func (p part) withValues(fields object, values model.Values) object {
	fields["inputs"] = values.Inputs
	fields["unknown"] = listOf(p.terms, values.Unknown, func(u model.Unknown) any {
		return object{"path": u.Path, "origins": listOf(p.terms, u.Origins, func(o model.Origin) any {
			return object{"kind": string(o.Kind), "address": o.Address, "attribute": o.Attribute}
		})}
	})
	fields["secrets"] = listOf(p.terms, values.Secrets, func(s model.Secret) any {
		return object{
			"path": s.Path, "evidence": string(s.Evidence), "marked": s.Marked, "source": s.Source, "literal": s.Literal.File != "",
		}
	})
	return fields
}

func (p part) facts(facts []*model.Fact) object {
	byKind := object{}
	for i, fact := range facts {
		fields := fact.Fields()
		fields["address"] = fact.Address
		fields["file"], fields["line"] = fact.Location.File, fact.Location.Line
		fields["ref"] = p.register("fact:"+strconv.Itoa(i), &subject{address: fact.Address, source: fact.Source, doubt: fact.Doubt})
		list, _ := byKind[fact.Kind()].([]any)
		byKind[fact.Kind()] = append(list, p.of(fields))
	}
	return byKind
}

func (p part) step(step *model.Step) any {
	resource := step.Resource()
	fields := object{
		"address": resource.Address, "action": string(step.Action), "certain": step.Certain, "refused": step.Refused,
		"create_first": step.CreateFirst, "trigger": step.Trigger, "successor": step.Successor, "note": step.Note,
		"why": step.Why(), "tainted": step.Before != nil && step.Before.Tainted, "move": step.Move, "before": nil,
		"changes": listOf(p.terms, step.Changes, func(c model.Change) any {
			return object{
				"path": c.Path, "certain": c.Certain, "forces": c.Forces, "may_force": c.MayForce, "refusal": c.Refusal,
				"cause": c.Cause, "was": c.Was, "now": c.Now,
			}
		}),
	}
	if step.Before != nil && (step.Action != model.Same || losesProtection(step)) {
		fields["before"] = p.resource(step.Before, true)
	}
	fields["ref"] = p.resourceRef(resource, step.After == nil)
	return fields
}

func losesProtection(step *model.Step) bool {
	was, now := step.Before.Lifecycle, step.After.Lifecycle
	return was.Protect && !now.Protect || was.Retain && !now.Retain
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
func lifecycle(l model.Lifecycle) model.Lifecycle {
	l.Aliases = append([]string{}, l.Aliases...)
	l.IgnoreChanges = append([]model.Path{}, l.IgnoreChanges...)
	l.ReplaceOnChanges = append([]model.Path{}, l.ReplaceOnChanges...)
	l.ReplaceTriggers = append([]model.Origin{}, l.ReplaceTriggers...)
	return l
}
