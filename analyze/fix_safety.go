package analyze

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/policies"
)

// A findingKey is what an edit to other text leaves the same.
type findingKey struct {
	projectKey
	identity string
}

func keyOfFinding(f Finding) findingKey {
	return findingKey{projectKey{f.Tool, f.Project}, f.Fingerprint}
}

// objection says why the repairs that lead to another snapshot are not safe, or is "".
func (s *snapshot) objection(after *snapshot, repairs []*repair) string {
	if harmed := s.harmed(after, repairs); harmed != "" {
		return "with its edit, " + harmed + " may be replaced or deleted"
	}
	if gained := s.gained(after); len(gained) > 0 {
		return fmt.Sprintf("its edit would bring a finding of %s: %s", gained[0].Rule, gained[0].Message)
	}
	failed := map[projectKey]bool{}
	for _, project := range s.result.Projects {
		failed[keyOf(&project.Project)] = project.Status == model.Failed
	}
	for _, project := range after.result.Projects {
		if project.Status == model.Failed && !failed[keyOf(&project.Project)] {
			return "with its edit, " + project.Path + " could not be evaluated"
		}
	}
	left := map[findingKey]bool{}
	for _, finding := range after.result.Findings {
		left[keyOfFinding(finding)] = true
	}
	if slices.ContainsFunc(repairs, func(r *repair) bool { return left[keyOfFinding(*r.finding)] }) {
		return "its edit does not repair it"
	}
	return ""
}

// gained returns the findings of another snapshot that this one lacks, or has with a lower severity.
// A warning that the base has, and a finding that this snapshot supersedes, were only hidden.
func (s *snapshot) gained(after *snapshot) []Finding {
	rules := map[string]policies.Rule{}
	for _, rule := range s.result.Rules {
		rules[rule.ID] = rule
	}
	onBlock := func(rule string, f Finding) findingKey {
		return findingKey{projectKey{f.Tool, f.Project}, rule + " " + engine.BlockOf(f.Address)}
	}
	ranks := map[findingKey]int{}
	for _, f := range s.result.Findings {
		keys := []findingKey{keyOfFinding(f)}
		// An edit may turn a replacement into a deletion, which is the same loss with another fingerprint.
		if rules[f.Rule].NeedsBase {
			keys = append(keys, onBlock(f.Rule, f))
		}
		for _, weaker := range rules[f.Rule].Supersedes {
			keys = append(keys, onBlock(weaker, f))
		}
		for _, key := range keys {
			ranks[key] = max(ranks[key], f.Severity.Rank())
		}
	}
	return slices.DeleteFunc(slices.Clone(after.result.Findings), func(f Finding) bool {
		isOld := !f.New && f.Severity != model.Error
		return isOld || f.Severity.Rank() <= max(ranks[keyOfFinding(f)], ranks[onBlock(f.Rule, f)])
	})
}

// followUps returns the edits of the findings that a repair brings about, and of its own if that stays.
func (s *snapshot) followUps(after *snapshot, r *repair) []model.Edit {
	var edits []model.Edit
	for _, finding := range s.gained(after) {
		edits = append(edits, finding.Proposed...)
	}
	for _, finding := range after.result.Findings {
		if keyOfFinding(finding) == keyOfFinding(*r.finding) && proposes(*r.finding, model.KeyByValue) {
			edits = append(edits, finding.Proposed...)
		}
	}
	return edits
}

type stepKey struct {
	projectKey
	environment, address string
}

// harmed names a resource that only another snapshot may destroy, or is "".
func (s *snapshot) harmed(after *snapshot, repairs []*repair) string {
	// While a name is misspelt, a step is a guess. So it excuses only one that the correction does not feed.
	respelt := slices.ContainsFunc(repairs, func(r *repair) bool { return respells(*r.finding) })
	before := destructiveSteps(s.result)
	var addresses []string
	for key, step := range destructiveSteps(after.result) {
		old := before[key]
		if old == nil || old.Successor != "" && step.Successor == "" && step.Action != model.Update || respelt && !sameInputs(old.After, step.After) {
			addresses = append(addresses, model.WithoutStack(step.Resource().Address))
		}
	}
	slices.Sort(addresses)
	return cmp.Or(addresses...)
}

func destructiveSteps(result *Result) map[stepKey]*model.Step {
	mayReplace := func(change model.Change) bool { return change.Forces || change.MayForce }
	steps := map[stepKey]*model.Step{}
	for _, project := range result.Projects {
		for _, environment := range project.Environments {
			for _, step := range environment.Steps {
				if step.Before != nil && (step.Action == model.Replace || step.Action == model.Delete || slices.ContainsFunc(step.Changes, mayReplace)) {
					steps[stepKey{keyOf(&project.Project), environment.Name, step.Before.Address}] = step
				}
			}
		}
	}
	return steps
}

func sameInputs(a, b *model.Resource) bool {
	if a == nil || b == nil {
		return a == b
	}
	return reflect.DeepEqual(a.Inputs, b.Inputs) && reflect.DeepEqual(a.Unknown, b.Unknown)
}
