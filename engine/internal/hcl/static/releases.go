package static

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/internal/memo"
)

// A release is a minor version with all its patches.
type release int

const (
	v0_8  release = 8
	v0_12 release = 12
	v0_13 release = 13
	v0_15 release = 15
	v1_0  release = 100
	v1_1          = v1_0 + 1
	v1_3          = v1_0 + 3
	v1_4          = v1_0 + 4
	v1_5          = v1_0 + 5
	v1_7          = v1_0 + 7
	v1_10         = v1_0 + 10

	newestOpenTofu  = v1_0 + 12
	newestTerraform = v1_0 + 15

	// lastPatch is the highest that any release has had.
	lastPatch = 31
)

func (r release) String() string { return fmt.Sprintf("%d.%d", r/v1_0, r%v1_0) }

func (r release) next() release {
	if r == v0_15 {
		return v1_0
	}
	return r + 1
}

type allowsKey struct {
	constraints string
	first, end  release
}

// allowed has the answers of allows. Most modules of a repository have the same few constraints.
var allowed memo.Map[allowsKey, bool]

// allows reports whether some release from first up to, and without, end meets all constraints.
func allows(constraints []string, first, end release) bool {
	constraints = slices.Compact(slices.Sorted(slices.Values(constraints)))
	return allowed.Get(allowsKey{strings.Join(constraints, "\n"), first, end}, func() bool {
		var all version.Constraints
		for _, text := range constraints {
			// One that does not parse is a fault of its own.
			parsed, _ := version.NewConstraint(text)
			all = append(all, parsed...)
		}
		for r := first; r < end; r = r.next() {
			if slices.ContainsFunc(r.patches(), all.Check) {
				return true
			}
		}
		return false
	})
}

var patches memo.Map[release, []*version.Version]

func (r release) patches() []*version.Version {
	return patches.Get(r, func() (versions []*version.Version) {
		for patch := range lastPatch + 1 {
			versions = append(versions, version.Must(version.NewVersion(fmt.Sprintf("%s.%d", r, patch))))
		}
		return versions
	})
}

// allowsTerraformBefore goes by all modules, since one release runs the whole tree.
func (t *tree) allowsTerraformBefore(end release) bool {
	if answer, known := t.allowedBefore[end]; known {
		return answer
	}
	constraints := []string{t.Release}
	first := v0_12
	for _, p := range t.places {
		constraints = append(constraints, p.RequiredVersions...)
		for _, block := range p.Blocks {
			first = max(first, introducedIn(block))
		}
	}
	t.allowedBefore[end] = allows(constraints, first, end)
	return t.allowedBefore[end]
}

// introducedIn returns a release before which Terraform does not know a block.
func introducedIn(block *config.Block) release {
	switch block.Type {
	case "resource":
		if block.Labels[0] == "terraform_data" {
			return v1_4
		}
	case "variable":
		if block.Expr("nullable") != nil {
			return v1_1
		}
	case "moved":
		return v1_1
	case "import", "check":
		return v1_5
	case "removed":
		return v1_7
	case "ephemeral", "action":
		return v1_10
	}
	return v0_12
}

type (
	olderKey struct{}
	newerKey struct{ newest release }
)

// needsOlder and needsNewer also go by the callers, whose release runs this module too.
func (p *place) needsOlder() bool {
	needs := config.Derived(p.module, olderKey{}, func() bool {
		return DemandsOldLanguage(p.RequiredVersions)
	})
	if p.parent == nil {
		return needs || DemandsOldLanguage([]string{p.tree.Release})
	}
	return needs || p.parent.needsOlder()
}

func (p *place) needsNewer() bool {
	newest := newestOpenTofu
	if p.tree.Dialect == Terraform {
		newest = newestTerraform
	}
	needs := config.Derived(p.module, newerKey{newest}, func() bool {
		return !allows(slices.Concat(p.RequiredVersions, p.analysis.tofuVersions), v0_8, newest+1)
	})
	return needs || p.parent != nil && p.parent.needsNewer()
}

// DemandsNewer reports whether version constraints allow only releases that are newer than any we know.
func DemandsNewer(constraints []string) bool { return !allows(constraints, v0_8, newestTerraform+1) }

// AllowsListFunction reports whether there are constraints, and they allow a release that has list() and map().
func AllowsListFunction(constraints []string) bool {
	return len(constraints) > 0 && allows(constraints, v0_8, v0_15)
}

// GuaranteesLockfile reports whether version constraints allow no release in which the S3 backend lacks use_lockfile.
func GuaranteesLockfile(constraints []string) bool { return !allows(constraints, v0_8, v1_10) }

// DemandsOldLanguage reports whether version constraints allow only Terraform before 0.12.
func DemandsOldLanguage(constraints []string) bool { return demandsBefore(constraints, v0_12) }

// DemandsUnmarkedOutputs reports whether they allow only releases in which a provider's secret may be a plain output.
func DemandsUnmarkedOutputs(constraints []string) bool { return demandsBefore(constraints, v0_15) }

func demandsBefore(constraints []string, end release) bool {
	return !allows(constraints, end, newestTerraform+1) && allows(constraints, v0_8, end)
}

var versionInConstraint = regexp.MustCompile(`\d[\w.+-]*`)

// Satisfiable reports whether some version, released or not, may meet all constraints.
func Satisfiable(constraints []string) bool {
	text := strings.Join(constraints, ",")
	all, err := version.NewConstraint(text)
	if err != nil {
		return true
	}
	// The lowest version that meets them is zero, or is at or just above one of their bounds.
	for _, bound := range append(versionInConstraint.FindAllString(text, -1), "0") {
		v, err := version.NewVersion(bound)
		if err != nil || v.Prerelease() != "" {
			return true
		}
		parts := v.Segments()
		for step := range len(all) + 1 {
			if all.Check(version.Must(version.NewVersion(fmt.Sprintf("%d.%d.%d", parts[0], parts[1], parts[2]+step)))) {
				return true
			}
		}
	}
	return false
}
