package validate

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/load"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate/kinds"
	"github.com/iac-advisor/iac-advisor/schemas"
)

// isOfOtherRelease reports whether an object may be for another release of its provider than the
// repository's copy of the CRD: it has a version or a field that the copy lacks, and several are installed.
func isOfOtherRelease(env *load.Environment, definer *load.Object, violations []schemas.Violation) bool {
	lacked := func(v schemas.Violation) bool {
		return v.Reason == "version" || v.Reason == schemas.UnknownField && violation(v).Misspelt == ""
	}
	if definer == nil || definer.Role != load.CRD || definer.Package != nil || !slices.ContainsFunc(violations, lacked) {
		return false
	}
	releases := map[string]bool{}
	for _, o := range env.Alternatives(".", load.Other) {
		if reference := path.Base(o.Text("spec", "package")); o.Kind == "Provider" && mayServe(reference, definer.Definition.Group) {
			releases[reference] = true
		}
	}
	return len(releases) > 1
}

// mayServe knows that sql.gcp.upbound.io comes with provider-gcp, provider-gcp-sql or a build named after that.
func mayServe(reference, group string) bool {
	service, rest, _ := strings.Cut(kinds.Family(group), ".")
	cloud, _, _ := strings.Cut(rest, ".")
	suffix, isOfCloud := strings.CutPrefix(reference[:strings.IndexAny(reference+":", ":@")], "provider-"+cloud)
	return isOfCloud && (suffix == "" || strings.HasPrefix(suffix+"-", "-"+service+"-"))
}

func (s subject) otherRelease(definer *load.Object) model.Gap {
	return model.Gap{
		Code: model.GapAmbiguousDefinition, Subject: s.Address, Location: s.Source.Location,
		Reason: fmt.Sprintf("the repository installs several releases of a provider, and %s may be for another than that of %s, so its fields were not checked", s.Address, definer.File()),
		Remedy: "bring that CRD up to date, or exclude it and run: iac-advisor fetch",
	}
}
