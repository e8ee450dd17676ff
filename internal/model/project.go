// Package model is the vocabulary that the front ends, the rules and the reports share.
package model

import "slices"

// Tool is one of the three infrastructure tools.
type Tool string

// The tools. OpenTofu stands for Terraform too.
const (
	OpenTofu   Tool = "opentofu"
	Pulumi     Tool = "pulumi"
	Crossplane Tool = "crossplane"
)

// Title is the tool's name in a sentence.
func (t Tool) Title() string {
	switch t {
	case OpenTofu:
		return "OpenTofu"
	case Pulumi:
		return "Pulumi"
	case Crossplane:
		return "Crossplane"
	}
	return string(t)
}

// DefaultEnvironment names the only environment of a project that defines none.
const DefaultEnvironment = "default"

// A Project is a tool and a path.
type Project struct {
	Tool Tool
	// Path is the project's folder from the repository's root, "." for the root itself.
	Path string
	// Language is the dialect ("opentofu", "terraform"), the Pulumi runtime, or "yaml".
	Language string
	// Reusable marks a module that nothing calls and that is no root either.
	Reusable bool
	// Files are the source files that the project is made of, those of its local modules included.
	Files []string
	// Sources are the folders whose files a Terragrunt unit runs.
	Sources []string
}

// Status says how much of a project or environment was evaluated.
type Status string

// The statuses, from best to worst.
const (
	Checked Status = "checked"
	Partial Status = "partial"
	Failed  Status = "failed"
)

// Worst returns the worse of two statuses.
func (s Status) Worst(other Status) Status {
	order := []Status{Checked, Partial, Failed}
	return order[max(slices.Index(order, s), slices.Index(order, other), 0)]
}

// A Gap is something that was not evaluated.
type Gap struct {
	// Code is one of GapCodes.
	Code   string `json:"code"`
	Reason string `json:"reason"`
	Remedy string `json:"remedy"`
	// Subject names what was not evaluated, with no line or project path, for the fingerprint.
	Subject      string   `json:"-"`
	Environments []string `json:"environments"`
	Location     Location `json:"location"`
	Fingerprint  string   `json:"fingerprint"`
	// Accepted says that the baseline or the base has the gap too, so that it fails no strict run.
	Accepted bool `json:"accepted,omitempty"`
	// Hides are address prefixes under which resources may be missing from the graph because of
	// the gap; "" is any address. Such a resource is never certainly created or deleted.
	Hides []string `json:"-"`
}
