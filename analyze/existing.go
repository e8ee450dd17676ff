package analyze

import (
	"cmp"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/secret"
	"github.com/iac-advisor/iac-advisor/policies"
)

// markOld clears New on the findings that the base has too. Each of the base's accounts for one.
func (c *checker) markOld(j *job, causes []*cause, texts *texts) {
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
		address := cmp.Or(previous[verdict.Address], verdict.Address)
		environment := j.priorOf(verdict.Environments[0]).Environment
		for _, found := range old[key{identity(verdict, address), environment}] {
			if !claimed[found] && found.Severity.Rank() >= now.Rank() && !j.replacesSecret(found.Finding, verdict.Finding, texts) {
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

// replacesSecret reports whether another secret now stands where the base has one in clear. The two
// findings have one fingerprint, which must not depend on a secret.
func (j *job) replacesSecret(before, after Finding, texts *texts) bool {
	if after.Rule != "secret-in-repo" || j.untouched {
		return false
	}
	var was, now []string
	for _, graph := range j.prior {
		was = append(was, secretDigests(graph, before.Location, model.BaseRevision, texts)...)
	}
	for _, environment := range j.environments {
		now = append(now, secretDigests(environment.Graph, after.Location, "", texts)...)
	}
	return len(was) > 0 && len(now) > 0 && !slices.ContainsFunc(now, func(digest string) bool { return slices.Contains(was, digest) })
}

// secretDigests identifies the secret that is written at a place in two ways, of which one match is
// enough: by its text, which may be spelt anew, and by the values made of it, whose other parts may change.
func secretDigests(graph *model.Graph, at Location, revision string, texts *texts) []string {
	var digests []string
	for _, found := range secretsOf(graph) {
		if found.Digest != "" && found.Literal.File == at.File && found.Literal.Line == at.Line && found.Literal.Column == at.Column {
			digests = append(digests, found.Digest)
		}
	}
	at.Revision = revision
	if literal := texts.literal(at); literal != "" {
		digests = append(digests, secret.Digest(secret.Core(literal)))
	}
	return digests
}
