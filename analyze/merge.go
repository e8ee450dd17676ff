package analyze

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/policies"
)

// A cause is a finding with the verdicts that it stands for.
type cause struct {
	Finding
	verdicts []policies.Verdict
}

// merge makes one finding of the verdicts that a rule gives at one place for one reason.
func merge(verdicts []policies.Verdict) []*cause {
	verdicts = slices.Clone(verdicts)
	slices.SortStableFunc(verdicts, func(a, b policies.Verdict) int {
		return cmp.Or(
			a.Location.Compare(b.Location), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Cause, b.Cause),
			cmp.Compare(b.Severity.Rank(), a.Severity.Rank()), cmp.Compare(a.Address, b.Address), cmp.Compare(a.Message, b.Message),
		)
	})
	var causes []*cause
	for _, verdict := range verdicts {
		if n := len(causes); n == 0 || !sameCause(causes[n-1].verdicts[0], verdict) {
			causes = append(causes, &cause{Finding: verdict.Finding})
		}
		last := causes[len(causes)-1]
		last.verdicts = append(last.verdicts, verdict)
	}
	taken := fingerprints{}
	for _, c := range causes {
		c.summarize()
		c.New = true
		c.Fingerprint = taken.unique(generalIdentity(c.verdicts[0]))
	}
	return causes
}

func sameCause(a, b policies.Verdict) bool {
	return a.Rule == b.Rule && a.Cause == b.Cause && a.Location.Compare(b.Location) == 0
}

func (c *cause) summarize() {
	c.Environments, c.Others, c.Proposed = nil, nil, nil
	seen := map[string]bool{model.WithoutStack(c.Address): true}
	for _, verdict := range c.verdicts {
		c.Environments = append(c.Environments, verdict.Environments...)
		c.Proposed = append(c.Proposed, verdict.Proposed...)
		if address := model.WithoutStack(verdict.Address); !seen[address] && address != "" {
			seen[address] = true
			c.Others = append(c.Others, verdict.Address)
		}
	}
	slices.Sort(c.Environments)
	c.Environments = slices.Compact(c.Environments)
}

// identity says what a verdict is about, in terms that survive moved lines and a moved project.
func identity(verdict policies.Verdict, address string) string {
	if address == "" {
		address = path.Base(verdict.Location.File)
	}
	return strings.Join([]string{verdict.Rule, string(verdict.Tool), model.WithoutStack(address), verdict.Path.Keys().String(), verdict.Cause}, "\x00")
}

// generalIdentity also survives a change in which instances of a block there are.
func generalIdentity(verdict policies.Verdict) string {
	if verdict.Tool == model.OpenTofu {
		return identity(verdict, engine.BlockOf(verdict.Address))
	}
	return identity(verdict, verdict.Address)
}

func fingerprint(identity string) string {
	sum := sha256.Sum256([]byte(identity))
	return hex.EncodeToString(sum[:12])
}

// fingerprints counts identities, so that the second finding with one gets another fingerprint.
type fingerprints map[string]int

func (f fingerprints) unique(identity string) string {
	f[identity]++
	if f[identity] > 1 {
		return fingerprint(identity + "\x00" + strconv.Itoa(f[identity]))
	}
	return fingerprint(identity)
}

// mergeGaps lists each gap of the graphs once, with the environments that have it.
func mergeGaps(tool model.Tool, graphs []*model.Graph) []Gap {
	type key struct {
		code, subject, reason string
		at                    Location
	}
	index := map[key]int{}
	gaps := []Gap{}
	for _, graph := range graphs {
		for _, gap := range graph.Gaps {
			k := key{gap.Code, gap.Subject, gap.Reason, gap.Location}
			if _, seen := index[k]; !seen {
				gap.Environments = nil
				index[k] = len(gaps)
				gaps = append(gaps, gap)
			}
			if merged := &gaps[index[k]]; !slices.Contains(merged.Environments, graph.Environment) {
				merged.Environments = append(merged.Environments, graph.Environment)
			}
		}
	}
	slices.SortStableFunc(gaps, func(a, b Gap) int {
		return cmp.Or(a.Location.Compare(b.Location), cmp.Compare(a.Code, b.Code), cmp.Compare(a.Subject, b.Subject), cmp.Compare(a.Reason, b.Reason))
	})
	taken := fingerprints{}
	for i, gap := range gaps {
		gaps[i].Fingerprint = taken.unique(strings.Join([]string{"gap", string(tool), gap.Code, model.WithoutStack(gap.Subject)}, "\x00"))
	}
	return gaps
}
