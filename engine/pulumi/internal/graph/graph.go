// Package graph turns the runs of a program into the shared vocabulary: it tells known values
// from unknown ones, takes the secrets out, and finds where each thing was written.
package graph

import (
	"cmp"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/code"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/monitor"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/placeholder"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/project"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/runner"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// A Builder makes the graph of one stack.
type Builder struct {
	Graph *model.Graph

	project *project.Project
	stack   *project.Stack
	code    *code.Index
	// base may be nil, and prior holds its resources by address.
	base  *model.Graph
	prior map[string]*model.Resource
	// clear are the secrets that the config holds in clear.
	clear []clearSecret
	// withheld are the values that are taken out of messages.
	withheld []string
	// configured says where each string of the config is written.
	configured map[string]model.Location

	runs         *runner.Runs
	placeholders *placeholder.Set
	// instances are by the URN that the main run gave them.
	instances map[string]*instance
	// evaluated are the resources that a real preview is joined to, by address.
	evaluated map[string]*model.Resource
	// generated holds, for each resource that generates a password in clear, its worst use.
	generated map[string]*model.Fact
	// hashes are those of the files and folders that assets name.
	hashes map[string]string
}

// New starts a graph with what the stack's files say. It needs no run.
func New(p *project.Project, stack *project.Stack, index *code.Index, base *model.Graph) *Builder {
	b := &Builder{
		Graph:   &model.Graph{Environment: stack.Name, Pins: p.Pins()},
		project: p, stack: stack, code: index, base: base, prior: base.ByAddress(), configured: map[string]model.Location{},
		placeholders: placeholder.NewSet(placeholder.First), generated: map[string]*model.Fact{}, hashes: map[string]string{},
	}
	b.declareConfig()
	b.declareBackend()
	return b
}

// Add adds what the program did.
func (b *Builder) Add(runs *runner.Runs) {
	b.runs = runs
	b.placeholders = runs.Main.Placeholders
	b.code = b.code.With(runs.Main.Reads)
	if isolation := runs.Main.Isolation; isolation != nil {
		b.Graph.Notes = append(b.Graph.Notes, "programs ran "+isolation.String())
	}
	instances := b.identify()
	for _, i := range instances {
		b.addResource(i)
		b.addAbsentAssets(i)
	}
	b.declareExports()
	b.addRefusals()
	b.addIgnoredInputs(instances)
	for _, absent := range runs.Main.AbsentOutputs {
		b.addAbsentOutput(absent)
	}
	b.AddUnsetConfig(runs.Unset)
	b.addGaps(instances)
	for _, i := range instances {
		if fact := b.generated[i.URN]; fact != nil {
			b.Graph.Facts = append(b.Graph.Facts, fact)
		}
	}
}

// source returns the user's own call that made a resource. One that a library made later, in a
// callback, gets the place of its nearest ancestor that has such a call.
func (b *Builder) source(r *monitor.Registration) (at model.Source, own bool) {
	if r.Source.Location.File != "" {
		return r.Source, true
	}
	for _, frame := range r.Frames {
		if name, inside := b.project.Tree.Rel(frame.Path); inside && b.project.Tree.Has(name) && !isVendored(name) {
			return b.code.Call(name, frame.Line, frame.Column), true
		}
	}
	if parent := b.instances[r.Parent]; parent != nil && parent.Registration != r {
		at, _ = b.source(parent.Registration)
		return model.Source{Location: at.Location}, false
	}
	if parent := b.evaluated[r.Parent]; parent != nil {
		return model.Source{Location: parent.Location}, false
	}
	// The SDKs sent no position before 2023.
	if guess := b.code.CallNaming(r.Name); guess.Location.File != "" {
		return guess, false
	}
	return model.Source{Location: b.start()}, false
}

func isVendored(name string) bool { return slices.Contains(strings.Split(name, "/"), "vendor") }

func (b *Builder) start() model.Location { return cmp.Or(b.code.Start(), b.project.Location()) }
