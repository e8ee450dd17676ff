package model

import "slices"

// Severity says how bad a finding is.
type Severity string

// The severities. An Error will fail or lose something; a Warning needs a later change to bite.
const (
	Info    Severity = "info"
	Warning Severity = "warning"
	Error   Severity = "error"
)

// Rank orders severities from 1 for Info upward. It is 0 for anything else.
func (s Severity) Rank() int {
	return slices.Index([]Severity{Info, Warning, Error}, s) + 1
}

// A Finding is one cause of trouble, however many instances and environments show it.
type Finding struct {
	Rule         string    `json:"rule"`
	Severity     Severity  `json:"severity"`
	Message      string    `json:"message"`
	Fix          string    `json:"fix"`
	Tool         Tool      `json:"tool"`
	Project      string    `json:"project"`
	Environments []string  `json:"environments"`
	Address      string    `json:"address"`
	New          bool      `json:"new"`
	Location     Location  `json:"location"`
	Related      []Related `json:"related"`
	Fingerprint  string    `json:"fingerprint"`
	// Others are the further addresses that show the same cause.
	Others []string `json:"others,omitempty"`
	// Edits repair the finding, and were tried. Only a run that asks for them has any.
	Edits []TextEdit `json:"edits"`
	// Proposed are the rule's edits, which may not be safe.
	Proposed []Edit `json:"-"`
	// Excerpt is the source line at Location, with its secrets masked.
	Excerpt string `json:"-"`
}

// Related is another place that explains a finding.
type Related struct {
	Message  string   `json:"message"`
	Location Location `json:"location"`
}
