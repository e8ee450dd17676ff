package eval

import (
	"fmt"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine/tofu/internal/config"
	"github.com/iac-advisor/iac-advisor/engine/tofu/internal/value"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// unknownInstances records the gap, or if another explains it already, what that one hides.
func (s *scope) unknownInstances(block *config.Block, option repetition, address string, by *value.Value, explained bool) {
	// An unknown number of data sources is only an unknown value.
	if s.uncertain || block.Type == "data" || block.Type == "ephemeral" {
		return
	}
	subject, hides := s.node.prefix+address, []string{s.prefix + address + "["}
	if option.name == "enabled" {
		hides = []string{s.prefix + address}
	}
	if last := len(s.graph.Gaps) - 1; explained && last >= 0 {
		s.graph.Gaps[last].Hides = append(s.graph.Gaps[last].Hides, hides...)
		return
	}
	origins := by.Identity().Origins
	s.gap(model.Gap{
		Code: "unknown-instances", Subject: subject, Location: s.place(option.expression.Range()), Hides: hides,
		Reason: fmt.Sprintf("the %s of %s depends on %s, so one instance stands for all", option.name, subject, describeOrigins(origins)),
		Remedy: remedyFor(origins),
	})
}

func describeOrigins(origins []model.Origin) string {
	const shown = 2
	var names []string
	for _, origin := range origins {
		if !slices.Contains(names, origin.Address) {
			if len(names) == shown {
				return strings.Join(names, ", ") + " and more"
			}
			names = append(names, origin.Address)
		}
	}
	return strings.Join(names, " and ")
}

func remedyFor(origins []model.Origin) string {
	has := func(kind model.OriginKind) bool {
		return slices.ContainsFunc(origins, func(origin model.Origin) bool { return origin.Kind == kind })
	}
	switch {
	case has(model.FromVariable):
		return "give the variable a value, with --var, --var-file or `values` in the configuration"
	case has(model.FromData):
		return "give the data source's result under `fixtures` in the configuration"
	case has(model.FromPlaceholder):
		return "close the gap of what it depends on"
	}
	return "use --plan with a plan against the real state"
}
