package graph

import (
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/language"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/monitor"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/record"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/runner"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/urn"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// Plan joins the real engine's preview to the embedded evaluation. A resource that both have stays
// as it was evaluated, since only placeholders show where secrets land. The preview adds the others.
func (b *Builder) Plan(evaluated *model.Graph, preview *record.Preview) *engine.Plan {
	outcome := &language.Outcome{Record: b.replay(preview, evaluated)}
	b.Add(&runner.Runs{Main: outcome, Preview: outcome})
	// The preview says nothing of the order of a replacement that is not planned.
	for _, added := range b.Graph.Resources {
		added.Lifecycle.CreateFirst = false
	}
	joined := *evaluated
	joined.Resources = slices.Concat(evaluated.Resources, b.Graph.Resources)
	joined.Facts = slices.Concat(evaluated.Facts, b.Graph.Facts)
	joined.Hidden = slices.Concat(evaluated.Hidden, b.Graph.Hidden)
	joined.Gaps = slices.DeleteFunc(slices.Clone(evaluated.Gaps), func(gap model.Gap) bool { return len(gap.Hides) > 0 })
	joined.Notes = append(slices.Clone(evaluated.Notes), "pulumi preview ran with your login and environment, and with no isolation")
	if preview.StoppedByProtection() {
		joined.Gaps = append(joined.Gaps, model.Gap{
			Code: model.GapPreviewStopped, Reason: "pulumi preview met a protected resource, and may have left steps out",
			Remedy: "resolve the finding about that resource", Location: b.project.Location(),
		})
	}
	plan := &engine.Plan{Graph: &joined, Steps: steps(preview, &joined)}
	engine.FindRenames(model.Pulumi, plan)
	return plan
}

// replay registers the previewed resources that the evaluation lacks, so that they are read as any others are.
func (b *Builder) replay(preview *record.Preview, evaluated *model.Graph) *monitor.Record {
	b.evaluated = evaluated.ByAddress()
	replayed := &monitor.Record{Placeholders: b.placeholders}
	for _, step := range preview.Steps {
		r := step.NewState
		if r == nil || step.Action() == "" || !r.Listed() || b.evaluated[r.URN] != nil {
			continue
		}
		replayed.Resources = append(replayed.Resources, &monitor.Registration{
			URN: r.URN, Type: r.Type, Name: urn.Parse(r.URN).Name, Parent: r.Parent, Custom: r.Custom, Read: r.External,
			Inputs: r.Configured(), Dependencies: r.Dependencies, Frames: b.frames(r.SourcePosition),
			Options: monitor.Options{
				Protect: &r.Protect, Retain: &r.RetainOnDelete, DeletedWith: r.DeletedWith,
				IgnoreChanges: r.IgnoreChanges, ReplaceOnChanges: r.ReplaceOnChanges,
			},
			Result: monitor.NoResult(r.URN),
		})
	}
	return replayed
}

// frames reads a position such as project:///Program.cs#12,5.
func (b *Builder) frames(position string) []monitor.Frame {
	address, err := url.Parse(position)
	if err != nil || address.Scheme != "project" {
		return nil
	}
	line, column, _ := strings.Cut(address.Fragment, ",")
	frame := monitor.Frame{Path: b.project.Tree.Abs(path.Join(b.project.Dir, address.Path))}
	frame.Line, _ = strconv.Atoi(line)
	frame.Column, _ = strconv.Atoi(column)
	return []monitor.Frame{frame}
}

// steps also takes out of the graph the stand-ins that the preview shows not to exist.
func steps(preview *record.Preview, g *model.Graph) []*model.Step {
	after := g.ByAddress()
	var all []*model.Step
	planned := map[string]bool{}
	createsFirst := map[string]bool{}
	for _, s := range preview.Steps {
		// A replacement that deletes first creates only after its replace step.
		createsFirst[s.URN] = createsFirst[s.URN] || s.Op == "create-replacement"
		step := &model.Step{Action: s.Action(), Certain: true, Changes: s.Changes(), Refused: preview.Protected(s.URN)}
		step.CreateFirst = step.Action == model.Replace && createsFirst[s.URN]
		if s.OldState != nil && s.OldState.Listed() {
			step.Before = s.OldState.Model()
		}
		if s.NewState != nil {
			step.After = after[s.URN]
		}
		if step.Action != "" && step.Resource() != nil && (!planned[s.URN] || step.After == nil) {
			all = append(all, step)
			planned[s.URN] = true
		}
	}
	g.Resources = slices.DeleteFunc(g.Resources, func(resource *model.Resource) bool { return resource.Uncertain && !planned[resource.Address] })
	for _, resource := range g.Resources {
		if !planned[resource.Address] {
			all = append(all, &model.Step{Action: model.Create, After: resource, Note: "the program declares it, but this preview does not reach it"})
		}
	}
	return all
}
