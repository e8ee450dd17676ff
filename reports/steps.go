package reports

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/analyze"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// valueWidth is how much of a long value a plan shows.
const valueWidth = 100

// An actionLook is how a plan shows an action.
type actionLook struct {
	action model.Action
	sign   string
	style  style
}

// actionLooks are in the order of a summary.
var actionLooks = []actionLook{
	{model.Create, "+", green}, {model.Import, "<=", cyan}, {model.Update, "~", yellow}, {model.Replace, "-/+", red},
	{model.Delete, "-", red}, {model.Move, "->", cyan}, {model.Forget, ".", magenta}, {model.Same, "", faint},
}

func lookOf(step *model.Step) actionLook {
	look := actionLooks[slices.IndexFunc(actionLooks, func(look actionLook) bool { return look.action == step.Action })]
	if step.Action == model.Replace && step.CreateFirst {
		look.sign = "+/-"
	}
	return look
}

func previousAddress(step *model.Step) string {
	if step.Before != nil && step.After != nil && step.Before.Address != step.After.Address {
		return step.Before.Address
	}
	return ""
}

func replacementOrder(step *model.Step) string {
	switch {
	case step.Action != model.Replace:
		return ""
	case step.CreateFirst:
		return "create-first"
	}
	return "delete-first"
}

func stepLocation(step *model.Step) model.Location {
	at := step.Resource().Location
	if step.After == nil && at.File != "" {
		at.Revision = model.BaseRevision
	}
	return at
}

// worthShowing leaves out of a plan what certainly stays as it is.
func worthShowing(step *model.Step) bool { return step.Action != model.Same || step.Note != "" }

// stepRemarks are a step's note and why it is uncertain, with nothing said twice.
func stepRemarks(step *model.Step) []string {
	why := step.Why()
	var remarks []string
	if !strings.HasPrefix(why, step.Note) {
		remarks = append(remarks, step.Note)
	}
	if why != "" {
		remarks = append(remarks, why)
	}
	return remarks
}

// stepHeadline says in words what a step does.
func stepHeadline(step *model.Step) string {
	clauses := []string{string(step.Action)}
	if order := replacementOrder(step); order != "" {
		clauses = append(clauses, strings.ReplaceAll(order, "-", " "))
	}
	if previous := previousAddress(step); previous != "" {
		clauses = append(clauses, "was "+model.WithoutStack(previous))
	}
	if step.Trigger != "" {
		clauses = append(clauses, "triggered by "+model.WithoutStack(step.Trigger))
	}
	if step.Successor != "" {
		clauses = append(clauses, "comes back as "+model.WithoutStack(step.Successor))
	}
	if wave := step.Resource().Wave; wave > 0 && step.Action == model.Create {
		clauses = append(clauses, fmt.Sprintf("wave %d", wave))
	}
	if step.Refused {
		clauses = append(clauses, "refused")
	}
	if !step.Certain {
		clauses = append(clauses, "uncertain")
	}
	return strings.Join(clauses, ", ")
}

// A fieldLine is one input in a plan.
type fieldLine struct{ sign, text string }

func fieldLines(step *model.Step) []fieldLine {
	var lines []fieldLine
	if step.Action == model.Create || step.Action == model.Import {
		for _, path := range leaves(nil, step.After.Inputs) {
			if value := valueText(step.After, path); value != "" {
				lines = append(lines, fieldLine{"+", fmt.Sprintf("%s = %s", path, value)})
			}
		}
	}
	for _, change := range step.Changes {
		lines = append(lines, changeLine(step, change))
	}
	return lines
}

func changeLine(step *model.Step, change model.Change) fieldLine {
	was, now := valueText(step.Before, change.FormerPath()), valueText(step.After, change.Path)
	if now == "" && (was == "" || change.Now != nil && step.Before.Recorded != nil) {
		was, now = settingText(step.Before, change.Path, change.Was), settingText(step.After, change.Path, change.Now)
	}
	line := fieldLine{"~", fmt.Sprintf("%s: %s -> %s", change.Path, was, now)}
	switch {
	case was == "":
		line = fieldLine{"+", fmt.Sprintf("%s = %s", change.Path, now)}
	case now == "":
		line = fieldLine{"-", fmt.Sprintf("%s = %s", change.FormerPath(), was)}
	}
	var remarks []string
	if change.Forces && step.Action == model.Replace {
		remarks = append(remarks, "forces replacement")
	} else if change.Forces || change.Refusal != "" && step.Refused {
		remarks = append(remarks, "cannot change")
	}
	if change.Cause != "" {
		remarks = append(remarks, "follows "+model.WithoutStack(change.Cause))
	}
	if !change.Certain {
		remarks = append(remarks, "may be no change")
	}
	if len(remarks) > 0 {
		line.text += "  # " + strings.Join(remarks, ", ")
	}
	return line
}

func leaves(path model.Path, value any) []model.Path {
	var paths []model.Path
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			paths = append(paths, leaves(path.Child(key), value[key])...)
		}
	case []any:
		for i, item := range value {
			paths = append(paths, leaves(path.Child(i), item)...)
		}
	default:
		return []model.Path{path}
	}
	return paths
}

// settingText is valueText for a value that comes from the provider's configuration.
func settingText(resource *model.Resource, path model.Path, known any) string {
	switch {
	case known != nil:
		return jsonText(known)
	case resource != nil && resource.Provider.DefaultTags != nil:
		return valueText(&model.Resource{Values: *resource.Provider.DefaultTags}, path)
	}
	return ""
}

// valueText is "" for a value that is not set.
func valueText(resource *model.Resource, path model.Path) string {
	if resource == nil {
		return ""
	}
	if slices.ContainsFunc(resource.Secrets, func(s model.Secret) bool { return path.HasPrefix(s.Path) }) {
		return "(secret)"
	}
	for _, unknown := range resource.Unknown {
		if path.HasPrefix(unknown.Path) {
			return unknownText(unknown)
		}
	}
	value, _ := path.In(resource.Inputs)
	if value == nil {
		value, _ = path.In(resource.Recorded)
	}
	if value == nil {
		return ""
	}
	return jsonText(value)
}

func jsonText(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	runes := []rune(strings.TrimSpace(text.String()))
	if len(runes) > valueWidth {
		return string(runes[:valueWidth]) + "..."
	}
	return string(runes)
}

func unknownText(unknown model.Unknown) string {
	var origins []string
	for _, origin := range unknown.Origins {
		if name := strings.Trim(model.WithoutStack(origin.Address)+"."+origin.Attribute, "."); name != "" && !slices.Contains(origins, name) {
			origins = append(origins, name)
		}
	}
	if len(origins) == 0 {
		return "(unknown)"
	}
	return "(from " + someOf(origins, 2) + ")"
}

// planSummary counts steps by action.
func planSummary(steps []*model.Step) string {
	counts := map[model.Action]int{}
	uncertain, refused := 0, 0
	for _, step := range steps {
		counts[step.Action]++
		if !step.Certain {
			uncertain++
		}
		if step.Refused {
			refused++
		}
	}
	var parts []string
	for _, look := range actionLooks {
		if n := counts[look.action]; n > 0 && look.action == model.Same {
			parts = append(parts, fmt.Sprintf("%d unchanged", n))
		} else if n > 0 {
			parts = append(parts, fmt.Sprintf("%d to %s", n, look.action))
		}
	}
	if len(parts) == 0 {
		return "no resources"
	}
	text := strings.Join(parts, ", ")
	if refused > 0 {
		text += fmt.Sprintf("; %d refused", refused)
	}
	if uncertain > 0 {
		text += fmt.Sprintf("; %d uncertain", uncertain)
	}
	return text
}

func allSteps(result *analyze.Result) []*model.Step {
	var steps []*model.Step
	for _, project := range result.Projects {
		for _, environment := range project.Environments {
			steps = append(steps, environment.Steps...)
		}
	}
	return steps
}

// environmentTitle names an environment after its project's path.
func environmentTitle(path string, project *analyze.Project, environment *analyze.Environment) string {
	if environment.Name == model.DefaultEnvironment {
		return fmt.Sprintf("%s (%s)", path, project.Tool)
	}
	return fmt.Sprintf("%s (%s, %s)", path, project.Tool, environment.Name)
}
