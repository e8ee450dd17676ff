package record

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// A Preview is the output of pulumi preview --json.
type Preview struct {
	Steps       []*Step
	Diagnostics []struct{ URN, Message, Severity string }
}

// A Step is one of the engine's operations. A replacement is three.
type Step struct {
	Op, URN                     string
	OldState, NewState          *Resource
	DiffReasons, ReplaceReasons []string
	DetailedDiff                map[string]struct{ Kind string }
}

// ParsePreview reads a preview. A plugin may have printed something before it.
func ParsePreview(output []byte) (*Preview, error) {
	text := string(output)
	if !strings.HasPrefix(text, "{") {
		text = text[strings.Index(text, "\n{")+1:]
	}
	var preview Preview
	if json.NewDecoder(strings.NewReader(text)).Decode(&preview) != nil {
		return nil, errors.New("it printed no JSON")
	}
	preview.Steps = slices.DeleteFunc(preview.Steps, func(step *Step) bool { return step == nil })
	return &preview, nil
}

// Errors lists the errors that the engine reported.
func (p *Preview) Errors() []string {
	var messages []string
	for _, diagnostic := range p.Diagnostics {
		if diagnostic.Severity == "error" {
			messages = append(messages, strings.TrimSpace(strings.TrimPrefix(diagnostic.Message, "error: ")))
		}
	}
	return messages
}

// Protected reports whether the engine refused to delete or replace a resource because it is protected.
func (p *Preview) Protected(address string) bool {
	return slices.ContainsFunc(p.Errors(), func(message string) bool {
		return strings.Contains(message, strconv.Quote(address)) && strings.Contains(message, "protect")
	})
}

// StoppedByProtection reports whether protection is why the preview failed, in which case its steps still tell what would happen.
func (p *Preview) StoppedByProtection() bool {
	return slices.ContainsFunc(p.Errors(), func(message string) bool {
		return strings.Contains(message, "urn:pulumi:") && strings.Contains(message, "protect")
	})
}

// Action returns what a step does. It is "" for the two halves of a replacement.
func (s *Step) Action() model.Action {
	switch s.Op {
	case "same", "read", "read-replacement", "refresh":
		if s.OldState != nil && s.OldState.URN != s.URN {
			return model.Move
		}
		return model.Same
	case "delete", "discard":
		if s.Op == "discard" || s.OldState != nil && s.OldState.RetainOnDelete {
			return model.Forget
		}
		return model.Delete
	case "import", "import-replacement":
		return model.Import
	case "create", "update", "replace":
		return model.Action(s.Op)
	}
	return ""
}

// Changes lists the fields that differ, in detail if the provider gave any.
func (s *Step) Changes() []model.Change {
	var changes []model.Change
	for _, path := range slices.Sorted(maps.Keys(s.DetailedDiff)) {
		changes = append(changes, model.Change{Path: model.ParsePath(path), Certain: true, Forces: strings.HasSuffix(s.DetailedDiff[path].Kind, "-replace")})
	}
	if len(changes) > 0 {
		return changes
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.DiffReasons, s.ReplaceReasons)))) {
		changes = append(changes, model.Change{Path: model.Path{name}, Certain: true, Forces: slices.Contains(s.ReplaceReasons, name)})
	}
	return changes
}
