package record

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

type planFile struct {
	EncryptedData   string          `json:"encrypted_data"`
	PlannedValues   json.RawMessage `json:"planned_values"`
	Errored         bool
	ResourceChanges []resourceChange `json:"resource_changes"`
}

type resourceChange struct {
	Address, Mode, Type, Name, Deposed string
	PreviousAddress                    string `json:"previous_address"`
	ModuleAddress                      string `json:"module_address"`
	ActionReason                       string `json:"action_reason"`
	Change                             struct {
		Actions         []string
		Before, After   map[string]any
		AfterUnknown    any     `json:"after_unknown"`
		BeforeSensitive any     `json:"before_sensitive"`
		AfterSensitive  any     `json:"after_sensitive"`
		ReplacePaths    [][]any `json:"replace_paths"`
		Importing       *struct{}
	}
}

// ReadPlan joins a plan's JSON to the embedded evaluation of the same environment.
func ReadPlan(evaluated *model.Graph, content []byte) (*engine.Plan, error) {
	var file planFile
	switch err := decode(content, &file); {
	case err != nil:
		return nil, err
	case file.EncryptedData != "":
		return nil, errEncrypted
	case file.PlannedValues == nil && file.ResourceChanges == nil:
		return nil, errors.New("it is no plan; give the output of `tofu show -json FILE`, for a FILE from `tofu plan -out=FILE`")
	}
	graph := *evaluated
	sources := indexSources(evaluated)
	graph.Resources = nil
	graph.Gaps = remainingGaps(evaluated.Gaps, file.Errored)
	plan := &engine.Plan{Graph: &graph}
	for _, change := range file.ResourceChanges {
		if change.Mode != "managed" || change.Deposed != "" {
			continue
		}
		step := change.step(sources)
		plan.Steps = append(plan.Steps, step)
		if step.After != nil {
			graph.Resources = append(graph.Resources, step.After)
		}
	}
	addUnplanned(plan, evaluated)
	engine.FindRenames(model.OpenTofu, plan)
	return plan, nil
}

// remainingGaps drops the gaps of values, which the plan has. A module that was not read stays one,
// since no plan shows its lifecycle.
func remainingGaps(gaps []model.Gap, errored bool) []model.Gap {
	if errored {
		return append(slices.Clone(gaps), model.Gap{
			Code: model.GapPlanIncomplete, Reason: "the plan ended with an error, so it may lack steps", Remedy: "fix the error that the plan reported",
		})
	}
	return slices.DeleteFunc(slices.Clone(gaps), func(gap model.Gap) bool {
		return slices.Contains([]string{model.GapUnknownInstances, model.GapExpression, model.GapFunction, model.GapOutsideRepository, model.GapTerragrunt}, gap.Code)
	})
}

// addUnplanned keeps what the configuration has and the plan lacks, as a targeted or stale one does.
func addUnplanned(plan *engine.Plan, evaluated *model.Graph) {
	planned := plan.Graph.ByAddress()
	var first *model.Resource
	for _, resource := range evaluated.Resources {
		if planned[resource.Address] == nil && !resource.Uncertain {
			first = cmp.Or(first, resource)
			plan.Graph.Resources = append(plan.Graph.Resources, resource)
			plan.Steps = append(plan.Steps, &model.Step{Action: model.Create, After: resource, Note: "the plan does not have it"})
		}
	}
	if first != nil {
		plan.Graph.Gaps = append(plan.Graph.Gaps, model.Gap{
			Code: model.GapPlanDiffers, Location: first.Location, Reason: "the plan lacks resources of the configuration, such as " + first.Address,
			Remedy: "plan this revision in full, and give the same variables here",
		})
	}
}

func (c resourceChange) step(sources sources) *model.Step {
	step := &model.Step{Action: c.action(), Certain: true, CreateFirst: slices.Equal(c.Change.Actions, []string{"create", "delete"})}
	if c.Change.Before != nil && step.Action != model.Import {
		before := c.stored(c.Change.Before, c.Change.BeforeSensitive)
		before.address = cmp.Or(c.PreviousAddress, c.Address)
		before.tainted = c.ActionReason == "replace_because_tainted"
		step.Before = before.resource(model.Source{Location: sources.locate(c.Address)})
	}
	if step.Before == nil && slices.Contains([]model.Action{model.Update, model.Replace, model.Delete, model.Forget}, step.Action) {
		step.Before = c.stored(nil, nil).resource(model.Source{})
	}
	if step.Action == model.Delete || step.Action == model.Forget {
		step.Refused = step.Action == model.Delete && sources.protects(c.Address)
		return step
	}
	step.After = c.after(sources)
	if c.Change.Importing != nil {
		step.After.Lifecycle.Import = true
	}
	if step.Action == model.Update || step.Action == model.Replace {
		step.Changes = c.changes(step.After)
		step.Refused = step.Action == model.Replace && step.After.Lifecycle.Protect
	}
	if triggers := step.After.Lifecycle.ReplaceTriggers; c.ActionReason == "replace_by_triggers" && len(triggers) > 0 {
		step.Trigger = triggers[0].Address
	}
	return step
}

func (c resourceChange) action() model.Action {
	switch actions := strings.Join(c.Change.Actions, " "); {
	case len(c.Change.Actions) > 1:
		return model.Replace
	case c.Change.Importing != nil:
		return model.Import
	case actions == "create" || actions == "update" || actions == "delete" || actions == "forget":
		return model.Action(actions)
	case c.PreviousAddress != "" && c.PreviousAddress != c.Address:
		return model.Move
	}
	return model.Same
}

func (c resourceChange) stored(attributes map[string]any, sensitive any) stored {
	return stored{address: c.Address, module: c.ModuleAddress, kind: c.Type, name: c.Name, managed: true, attributes: attributes, sensitive: flagged(sensitive, nil)}
}

// changes lists the top-level attributes that differ, less those that only the provider recomputes.
func (c resourceChange) changes(after *model.Resource) []model.Change {
	forcing, unknown := map[string]bool{}, map[string]bool{}
	for _, path := range c.Change.ReplacePaths {
		if len(path) > 0 {
			name, _ := path[0].(string)
			forcing[name] = true
		}
	}
	for _, path := range flagged(c.Change.AfterUnknown, nil) {
		if len(path) > 0 {
			name, _ := path[0].(string)
			unknown[name] = true
		}
	}
	names := slices.Concat(slices.Collect(maps.Keys(c.Change.Before)), slices.Collect(maps.Keys(c.Change.After)), slices.Collect(maps.Keys(unknown)))
	slices.Sort(names)
	var changes []model.Change
	for _, name := range slices.Compact(names) {
		differs := unknown[name] || !reflect.DeepEqual(c.Change.Before[name], c.Change.After[name])
		// A replacement resets all that is not configured, which says nothing about the change.
		byProvider := !after.IsSet(model.Path{name}) && (unknown[name] || len(c.Change.Actions) > 1 || name == "tags_all")
		if forcing[name] || differs && !byProvider {
			changes = append(changes, model.Change{Path: model.Path{name}, Certain: true, Forces: forcing[name]})
		}
	}
	return changes
}
