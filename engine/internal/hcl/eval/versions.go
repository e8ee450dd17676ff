package eval

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/static"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// chooseRelease gathers what is known of the tool's own version. A version file that the modules refuse is stale.
func (e *evaluator) chooseRelease() {
	e.tree.walk(func(n *node) { e.versions = append(e.versions, n.Module.RequiredVersions...) })
	slices.Sort(e.versions)
	e.versions = slices.Compact(e.versions)
	if pinned := append(slices.Clip(e.versions), e.Static.Release); e.Static.Release != "" && static.Satisfiable(pinned) {
		e.versions = pinned
	} else {
		e.Static.Release = ""
	}
	e.oldLanguage = static.DemandsOldLanguage(e.versions)
}

// mayBeHeldBack reports whether something that we do not see may keep init from taking a provider's newest
// version: a module that was not read, a generated file, or the caller of a library.
func (e *evaluator) mayBeHeldBack() bool {
	held := e.Library || e.Static.Open
	e.tree.walk(func(n *node) { held = held || len(n.missing) > 0 })
	return held
}

// checkConstraints reports the first constraint that, with those before it, leaves no version of the tool or of a provider.
func (e *evaluator) checkConstraints() {
	const tool = "the tool"
	constraints, refused := map[string][]string{}, map[string]bool{}
	add := func(n *node, of, constraint, argument string) {
		if constraint == "" || refused[of] || slices.Contains(constraints[of], constraint) {
			return
		}
		constraints[of] = append(constraints[of], constraint)
		refused[of] = !static.Satisfiable(constraints[of])
		if refused[of] {
			data := &model.InvalidConfig{
				Message: fmt.Sprintf("no version of %s meets all of %q", of, constraints[of]),
				Fix:     "make the modules agree on a version", Name: argument,
			}
			e.report(n, fault{subject: "terraform", origin: settingAt(n.Module, argument), name: of, data: data})
		}
	}
	e.tree.walk(func(n *node) {
		e.checkNumericVersion(n)
		for _, constraint := range n.Module.RequiredVersions {
			add(n, tool, constraint, "required_version")
		}
		for _, name := range slices.Sorted(maps.Keys(n.Module.RequiredProviders)) {
			source := sourceOf(n.Module, name)
			add(n, source, n.Module.RequiredProviders[name].Version, name)
			refused[source] = refused[source] || e.refuseLock(n, name)
		}
	})
}

// refuseLock reports a constraint on a provider that its locked version does not meet.
func (e *evaluator) refuseLock(n *node, name string) bool {
	// The version that init downloads of a module may be another than the one that we have.
	if n.Module.Foreign() {
		return false
	}
	source, constraint := sourceOf(n.Module, name), n.Module.RequiredProviders[name].Version
	locked := e.Locked[source]
	if locked == "" || constraint == "" || static.Satisfiable([]string{constraint, locked}) || e.KeepsLock == nil || !e.KeepsLock() {
		return false
	}
	data := &model.InvalidConfig{
		Message: fmt.Sprintf("the lock file has version %s of %s, which does not meet %q", locked, source, constraint),
		Fix:     "run init -upgrade, and commit the lock file", Name: name,
	}
	e.report(n, fault{subject: "terraform", origin: settingAt(n.Module, name), name: source, data: data})
	return true
}

// checkNumericVersion reports required_version = 1.10, which the tools read as "1.1". Any other number is
// a pin to one release, as it would be in quotes.
func (e *evaluator) checkNumericVersion(n *node) {
	for _, settings := range n.Module.Blocks {
		number, isLiteral := settings.Expr("required_version").(*hclsyntax.LiteralValueExpr)
		if settings.Type != "terraform" || !isLiteral || number.Val.Type() != cty.Number || e.Static.Release != "" {
			continue
		}
		text, _ := config.LiteralText(number)
		release, err := version.NewVersion(text)
		meant, _ := version.NewVersion(n.Module.Loader.Source(number.Range()))
		if err == nil && !release.Equal(meant) && slices.Contains(n.Module.RequiredVersions, text) {
			data := &model.InvalidConfig{
				Message: fmt.Sprintf("required_version is a number, so every release but %s refuses the configuration", release),
				Fix:     `write a constraint in quotes, such as ">= 1.10"`, Name: "required_version",
			}
			e.report(n, fault{subject: "terraform", origin: number.Range(), data: data})
		}
	}
}

// settingAt finds an argument of a terraform block, or of its required_providers.
func settingAt(module *config.Module, name string) (at hcl.Range) {
	for _, settings := range module.Blocks {
		if settings.Type != "terraform" {
			continue
		}
		for _, block := range []*config.Block{settings, settings.Nested("required_providers")} {
			if block != nil && block.Expr(name) != nil {
				at = block.Expr(name).Range()
			}
		}
	}
	return at
}
