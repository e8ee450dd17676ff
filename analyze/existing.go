package analyze

import (
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/policies"
)

// markOld clears New on the findings that the base has too. Each of the base's accounts for one.
func (c *checker) markOld(j *job, causes []*cause) {
	if c.base == nil {
		return
	}
	type key struct{ identity, environment string }
	old := map[key][]*cause{}
	for _, found := range merge(j.priorVerdicts) {
		for _, verdict := range found.verdicts {
			k := key{identity(verdict, verdict.Address), verdict.Environments[0]}
			old[k] = append(old[k], found)
		}
	}
	previous := j.previousAddresses()
	claimed := map[*cause]bool{}
	claim := func(verdict policies.Verdict, now Severity) bool {
		address, environment := verdict.Address, verdict.Environments[0]
		if moved := previous[address]; moved != "" {
			address = moved
		}
		environment = j.priorOf(&model.Graph{Environment: environment}, len(j.environments)).Environment
		for _, found := range old[key{identity(verdict, address), environment}] {
			if !claimed[found] && found.Severity.Rank() >= now.Rank() {
				claimed[found] = true
				return true
			}
		}
		return false
	}
	baseFailed := slices.ContainsFunc(j.priorInputs(), func(input *policies.Input) bool { return input.Graph.Failed })
	for _, found := range causes {
		found.New = !slices.ContainsFunc(found.verdicts, func(verdict policies.Verdict) bool { return claim(verdict, found.Severity) })
		// With no findings of the base to compare with, only the files tell what is new.
		if baseFailed && !c.base.touches([]string{found.Location.File}) {
			found.New = false
		}
	}
}

func (j *job) previousAddresses() map[string]string {
	previous := map[string]string{}
	for _, environment := range j.environments {
		for _, step := range environment.Steps {
			if step.Before != nil && step.After != nil && step.Before.Address != step.After.Address {
				previous[step.After.Address] = step.Before.Address
			}
		}
	}
	return previous
}
