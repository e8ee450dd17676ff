// Package static finds what OpenTofu and Terraform refuse from a configuration's syntax and its tree of
// modules alone, with no values and no provider schemas.
//
// Each module is analysed once, whatever calls it and whichever tool runs it. A finding of that analysis
// carries the conditions under which it holds, and Check decides those for each place in a tree.
package static

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
)

// A Module is a module at one place in a tree of calls.
type Module struct {
	*config.Module
	// Call is the module block that leads here, and nil for the root.
	Call *config.Block
	// Children are keyed by the name of their call. A module that was not read is absent.
	Children map[string]*Module
	// Instances may list what evaluation found to exist here: resources and calls that have any instance
	// (aws_vpc.main, module.app), and those instances (aws_vpc.main[0], module.app["web"]). A few faults are
	// refused only where an instance exists. Without this, they have a Doubt unless the syntax shows one.
	Instances map[string]bool
	// Expanded may likewise list the dynamic blocks whose for_each was found to be known and not empty.
	// The tools resolve no name in the content of any other.
	Expanded map[*config.Block]bool
}

// A Dialect is the tool that runs a configuration.
type Dialect int

// With Either, only what both tools refuse is a fault.
const (
	Either Dialect = iota
	OpenTofu
	Terraform
)

func (d Dialect) String() string { return [...]string{"either tool", "OpenTofu", "Terraform"}[d] }

func (d Dialect) other() Dialect { return [...]Dialect{Either, Terraform, OpenTofu}[d] }

// Options say how a root module is run.
type Options struct {
	Dialect Dialect
	// Disputed says that the project's files name both tools, so that what only one refuses has a Doubt.
	Disputed bool
	// Release is the version of Terraform that a version file asks for, or empty.
	Release string
	// Reusable says that the root is a module for others to call, who supply its provider configurations.
	Reusable bool
	// Open says that Terragrunt or the like may generate more files into the root module.
	Open bool
}

// A Fault is one thing that the tool would refuse.
type Fault struct {
	At hcl.Range
	In *Module
	// Subject is the address in its module of the block with the fault, such as aws_vpc.main or local.x,
	// and Name is the offending name. Both stay the same when lines move.
	Subject, Name string
	// Message and Fix quote no value, which may be a secret.
	Message, Fix string
	// Nearest is what was probably meant. NameAt is the text that it replaces, or empty if there is none.
	Nearest string
	NameAt  hcl.Range
	// Obvious says that the text at NameAt can only be a slip for Nearest.
	Obvious bool
	// Doubt says why the tool may accept this after all. A fault with a doubt is only a gap.
	Doubt string
}

// Check returns the faults of a tree, in the order of the source. A module that is called more than once
// has each fault once. A module with Problems counts as not read.
func Check(root *Module, options Options) []Fault {
	if len(root.Problems) > 0 {
		return nil
	}
	t := newTree(root, options)
	for _, p := range t.places {
		p.checkCalls()
		p.checkProviderUses()
		p.checkRefactoring()
	}
	t.checkCycles()

	var faults []Fault
	for _, p := range t.places {
		for _, f := range slices.Concat(p.analysis.findings, p.findings) {
			if p.Loader.Pulumi() && !f.pulumi && !f.undeclared {
				continue
			}
			if p.applies(f.conditions) && !f.unreadBy(cmp.Or(f.tool, options.Dialect)) {
				fault := f.Fault
				fault.In = p.Module
				fault.Doubt = p.doubt(f.conditions)
				faults = append(faults, fault)
			}
		}
	}
	return distinct(faults)
}

// distinct keeps, of faults that differ only in their doubt, the one that has none.
func distinct(faults []Fault) []Fault {
	slices.SortStableFunc(faults, func(a, b Fault) int {
		return cmp.Or(
			cmp.Compare(a.At.Filename, b.At.Filename), cmp.Compare(a.At.Start.Byte, b.At.Start.Byte),
			cmp.Compare(a.Message, b.Message), cmp.Compare(a.Doubt, b.Doubt),
		)
	})
	return slices.CompactFunc(faults, func(a, b Fault) bool { return a.At == b.At && a.Message == b.Message })
}
