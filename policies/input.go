package policies

import (
	"strconv"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/policies/internal/normal"
)

// inputVersion changes only when a rule written for the present input would break.
const inputVersion = 1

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
	shown    selection
	types    normal.Types
}

func newDocument(shown selection) *document {
	return &document{terms: newTerms(), subjects: map[string]*subject{}, shown: shown}
}

// Document returns the whole input of a project rule, as JSON.
func (i *Input) Document() any {
	doc := newDocument(everything())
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
		"resources":    p.resources(graph.Resources),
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

func (p part) declaration(d *model.Declaration) any {
	ref := p.register("declaration:"+d.Kind+":"+d.Name, &subject{address: d.Name, source: d.Source, secrets: d.Secrets})
	return object{
		"ref": ref, "kind": d.Kind, "name": d.Name, "details": d.Details, "file": d.Location.File, "line": d.Location.Line,
		"inputs": d.Inputs, "unknown": p.unknowns(d.Unknown), "secrets": p.secrets(d.Secrets),
	}
}

func (p part) unknowns(unknowns []model.Unknown) *ast.Term {
	return listOf(p.terms, unknowns, func(u model.Unknown) any {
		return object{"path": u.Path, "origins": listOf(p.terms, u.Origins, func(o model.Origin) any {
			return object{"kind": string(o.Kind), "address": o.Address, "attribute": o.Attribute}
		})}
	})
}

func (p part) secrets(secrets []model.Secret) *ast.Term {
	return listOf(p.terms, secrets, func(s model.Secret) any {
		return object{
			"path": s.Path, "evidence": string(s.Evidence), "marked": s.Marked, "source": s.Source, "literal": s.Literal.File != "",
		}
	})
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
