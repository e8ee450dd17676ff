package policies

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

// Judge runs the project rules on one environment. With an error, it still returns the verdicts of
// the rules that ran.
func (s *Set) Judge(ctx context.Context, input *Input) ([]Verdict, error) {
	return s.judgeOne(ctx, s.selected(ProjectScope, input), input)
}

// JudgeSynthetic runs the built-in rules about a change on the plan for a synthetic XR. A team's
// own rules are written for resources that exist, and do not see it.
func (s *Set) JudgeSynthetic(ctx context.Context, project *model.Project, change *model.SyntheticChange) ([]Verdict, error) {
	input := &Input{Project: project, Graph: change.Graph, Steps: change.Steps}
	rules := slices.DeleteFunc(s.selected(ProjectScope, input), func(rule Rule) bool { return rule.custom || !rule.NeedsBase })
	verdicts, err := s.judgeOne(ctx, rules, input)
	for i := range verdicts {
		verdicts[i].Message += "; that is for " + change.XR
		verdicts[i].doubt(change.Doubt)
	}
	return verdicts, err
}

// JudgeFacts runs the built-in rules on facts about one environment that its own graph cannot show.
func (s *Set) JudgeFacts(ctx context.Context, project *model.Project, environment string, facts []*model.Fact) ([]Verdict, error) {
	input := &Input{Project: project, Graph: &model.Graph{Environment: environment, Facts: facts}}
	return s.judgeOne(ctx, slices.DeleteFunc(s.selected(ProjectScope, input), func(rule Rule) bool { return rule.custom }), input)
}

// JudgeComments runs the rules about ignore comments, which are the facts of the input's graph.
func (s *Set) JudgeComments(ctx context.Context, input *Input) ([]Verdict, error) {
	return s.judgeOne(ctx, s.selected(CommentScope, input), input)
}

func (s *Set) judgeOne(ctx context.Context, rules []Rule, input *Input) ([]Verdict, error) {
	return s.judge(ctx, input.Project.Path+":"+input.Graph.Environment, rules, s.readBy(rules), func(doc *document) object {
		return part{document: doc, input: input}.whole()
	})
}

// readBy returns what some project rules can see of a resource.
func (s *Set) readBy(rules []Rule) selection {
	var ids strings.Builder
	for _, rule := range rules {
		ids.WriteString(rule.ID + " ")
	}
	return s.selections.Get(ids.String(), func() selection {
		// Most reads are of facts and declarations, or of the rules' own values.
		var all reads
		for _, rule := range rules {
			all = append(all, rule.reads()...)
		}
		all = slices.DeleteFunc(all, func(r read) bool { return !r.mayReach("resources") && !r.mayReach("steps") })
		return selecting(func(name string) bool {
			field := strings.Split(name, ".")
			now, before := append([]string{"resources", anyKey}, field...), append([]string{"steps", anyKey, "before"}, field...)
			return all.mayReach(now...) || all.mayReach(before...)
		})
	})
}

// JudgeRepository runs the repository rules on an index of the resources that have a physical name.
func (s *Set) JudgeRepository(ctx context.Context, inputs []*Input) ([]Verdict, error) {
	rules := s.selected(RepositoryScope, inputs...)
	// The built-in ones compare projects, and the index of one large project takes long to build.
	mayShare := func(input *Input) bool { return input.Project != inputs[0].Project || len(sharedResources(input)) > 0 }
	if !slices.ContainsFunc(inputs, mayShare) {
		rules = slices.DeleteFunc(rules, func(rule Rule) bool { return !rule.custom })
	}
	// The index has no values.
	shown := selecting(func(field string) bool { return field != "common" })
	return s.judge(ctx, string(RepositoryScope), rules, shown, func(doc *document) object { return doc.repository(inputs) })
}

func (d *document) repository(inputs []*Input) object {
	projects := make([]any, len(inputs))
	for i, input := range inputs {
		projects[i] = part{d, input, strconv.Itoa(i) + "/"}.index()
	}
	return object{"version": inputVersion, "projects": projects}
}

func (p part) index() object {
	var named []any
	for _, resource := range p.input.Graph.Resources {
		if physical(resource, catalog.Lookup(p.input.Project.Tool, resource.Type)) != nil {
			named = append(named, p.identity(resource, false))
		}
	}
	fields := p.project()
	fields["environment"] = p.input.Graph.Environment
	fields["resources"] = named
	if shared := sharedResources(p.input); len(shared) > 0 {
		fields["facts"] = p.facts(shared)
	}
	return fields
}

func sharedResources(input *Input) []*model.Fact {
	return slices.DeleteFunc(slices.Clone(input.Graph.Facts), func(fact *model.Fact) bool {
		_, shared := fact.Data.(*model.SharedResource)
		return !shared
	})
}

func (s *Set) selected(scope Scope, inputs ...*Input) []Rule {
	return slices.DeleteFunc(slices.Clone(s.rules), func(rule Rule) bool {
		return rule.Scope != scope || !slices.ContainsFunc(inputs, rule.mayFindIn)
	})
}

// judge puts the label before what the rules print.
func (s *Set) judge(ctx context.Context, label string, rules []Rule, shown selection, build func(*document) object) ([]Verdict, error) {
	if len(rules) == 0 {
		return nil, nil
	}
	doc := newDocument(shown)
	input := doc.of(build(doc)).Value
	var verdicts []Verdict
	var faults []error
	for _, batch := range batches(rules) {
		var output printer
		found, err := s.evaluate(ctx, batch, input, &output)
		s.printed.add(label, output.lines)
		if err != nil && len(batch) == 1 {
			err = fmt.Errorf("rule %s: %w", batch[0].ID, err)
		}
		faults = append(faults, err)
		for i, results := range found {
			some, err := doc.verdicts(batch[i], results)
			verdicts = append(verdicts, some...)
			faults = append(faults, err)
		}
	}
	return supersede(verdicts, rules), errors.Join(faults...)
}

// batches keeps the built-in rules of a unit together, so that they share the library's indexes, and each of
// a team's alone, so that its fault costs no other rule.
func batches(rules []Rule) [][]Rule {
	var all, builtins [][]Rule
	for _, rule := range rules {
		switch i := slices.IndexFunc(builtins, func(batch []Rule) bool { return batch[0].unit == rule.unit }); {
		case rule.custom:
			all = append(all, []Rule{rule})
		case i < 0:
			builtins = append(builtins, []Rule{rule})
		default:
			builtins[i] = append(builtins[i], rule)
		}
	}
	return append(all, builtins...)
}

func supersede(verdicts []Verdict, rules []Rule) []Verdict {
	type claim struct {
		rule  string
		about string
		at    model.Location
	}
	supersedes := map[string][]string{}
	for _, rule := range rules {
		supersedes[rule.ID] = rule.Supersedes
	}
	claimed := map[claim]bool{}
	for _, verdict := range verdicts {
		for _, weaker := range supersedes[verdict.Rule] {
			claimed[claim{rule: weaker, about: verdict.about}] = true
			claimed[claim{rule: weaker, at: verdict.Location}] = true
		}
	}
	return slices.DeleteFunc(verdicts, func(v Verdict) bool {
		return claimed[claim{rule: v.Rule, about: v.about}] || claimed[claim{rule: v.Rule, at: v.Location}]
	})
}
