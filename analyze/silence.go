package analyze

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/config"
	"github.com/iac-advisor/iac-advisor/policies"
)

// A silencer decides which findings the configuration, a comment or the baseline silences.
type silencer struct {
	settings *settings
	library  *policies.Library
	comments *comments
	// accepted are the entries that this change adds.
	accepted []config.Acceptance
	// configFile is where a new entry belongs. It need not exist yet.
	configFile string
}

func (c *checker) newSilencer(library *policies.Library, texts *texts) *silencer {
	s := &silencer{settings: c.settings, library: library, comments: newComments(texts)}
	own := c.settings.Config
	if c.options.ConfigFrom != "" {
		// A trusted revision cannot hold an entry that this very change adds. So the working tree's
		// entries count, but only for the rules about a change. Its other faults are not this run's.
		var err error
		own, err = config.Find(c.tree, c.configDir())
		if err != nil {
			own = &config.Config{}
		}
	}
	s.configFile = cmp.Or(own.File, config.FileName)
	for _, entry := range own.Accept {
		rule, _ := library.Rule(entry.Rule)
		stale := c.base != nil && slices.Contains(c.base.config.Accept, entry)
		if c.compares() && !stale && (rule.NeedsBase || c.options.ConfigFrom == "") {
			s.accepted = append(s.accepted, entry)
		}
	}
	return s
}

// sort adds each cause to the result's findings, or to those that are suppressed.
func (s *silencer) sort(causes []*cause, result *Result) {
	for _, c := range causes {
		if severity := s.settings.Rules[c.Rule].Severity; severity != "" {
			c.Severity = severity
		}
		if by, reason := s.silenced(c); by != "" {
			result.Suppressed = append(result.Suppressed, Suppressed{c.Finding, by, reason})
			continue
		}
		if rule, _ := s.library.Rule(c.Rule); rule.NeedsBase && c.Address != "" {
			c.Fix += s.entryToPaste(c)
		}
		result.Findings = append(result.Findings, c.Finding)
	}
}

func (s *silencer) silenced(c *cause) (by, reason string) {
	if exclude := s.settings.Rules[c.Rule].Exclude; exclude.Match(c.Location.File) || exclude.Match(c.Project) {
		return "configuration", "the rule excludes this path"
	}
	if reason, all := c.narrow(s.comments.silences); all {
		return "comment", reason
	}
	if reason, all := c.narrow(s.accepts); all {
		return "accept", reason
	}
	if s.settings.baseline.take(c) {
		return "baseline", "it is in the baseline"
	}
	return "", ""
}

// narrow drops the verdicts that have an excuse, unless all have one. Accepting the loss of one
// database must not accept that of the others that the same line destroys.
func (c *cause) narrow(excuse func(policies.Verdict) string) (reason string, all bool) {
	left := slices.DeleteFunc(slices.Clone(c.verdicts), func(verdict policies.Verdict) bool {
		given := excuse(verdict)
		if reason == "" {
			reason = given
		}
		return given != ""
	})
	if len(left) > 0 && len(left) < len(c.verdicts) {
		first := left[0]
		c.verdicts = left
		c.Address, c.Message, c.Fix, c.Related = first.Address, first.Message, first.Fix, first.Related
		c.summarize()
	}
	return reason, len(left) == 0
}

func (s *silencer) accepts(verdict policies.Verdict) string {
	for _, entry := range s.accepted {
		if entry.Rule == verdict.Rule && entry.Address == verdict.Address && (entry.Project == "" || entry.Project == verdict.Project) {
			return entry.Reason
		}
	}
	return ""
}

func (s *silencer) entryToPaste(c *cause) string {
	var addresses []string
	for _, verdict := range c.verdicts {
		addresses = append(addresses, verdict.Address)
	}
	slices.Sort(addresses)
	text := fmt.Sprintf("\nif this is intended, add to %s:\naccept:", s.configFile)
	for _, address := range slices.Compact(addresses) {
		if strings.Trim(address, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./-") != "" {
			address = strconv.Quote(address)
		}
		text += fmt.Sprintf("\n  - {rule: %s, address: %s, reason: WHY}", c.Rule, address)
	}
	return text
}
