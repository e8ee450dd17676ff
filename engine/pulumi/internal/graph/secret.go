package graph

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/placeholder"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/property"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/runner"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/secret"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

// addSecret lists a value as a secret if it is marked or any part of it is one, and reports
// whether it did. Of several parts it tells of the one that matters most.
func (r *reader) addSecret(path model.Path, value, twin any, marked bool) bool {
	var worst model.Secret
	plainTwin, _ := property.Reveal(twin)
	for _, leaf := range property.Leaves(value) {
		other := plainTwin
		for _, step := range leaf.Path {
			other = part(other, step)
		}
		found := model.Secret{Marked: marked || leaf.Secret}
		if text, isText := leaf.Value.(string); isText {
			found = r.classify(path.Child(leaf.Path...), text, r.alike(text, other), found.Marked)
		}
		if found.Marked && found.Evidence == "" {
			found.Evidence = model.ByMark
		}
		if weight(found) > weight(worst) {
			worst = found
		}
	}
	if worst.Evidence == "" && !marked {
		return false
	}
	plain, _ := property.Reveal(value)
	worst.Path = path
	worst.Digest = secret.Digest(plain)
	worst.Marked = worst.Marked || marked
	worst.Evidence = cmp.Or(worst.Evidence, model.ByMark)
	r.values.Secrets = append(r.values.Secrets, worst)
	return true
}

func weight(s model.Secret) int {
	switch {
	case s.Evidence == "":
		return 0
	case s.Marked && s.Literal.File == "":
		return 1
	case !s.Marked && s.Literal.File == "" && s.Evidence == model.ByName:
		return 2
	case s.Literal.File == "":
		return 3
	}
	return 4
}

// classify gives no Evidence for a string that nothing shows to be a secret.
func (r *reader) classify(path model.Path, text string, known, marked bool) model.Secret {
	found := model.Secret{Marked: marked}
	for _, t := range r.placeholders.Find(text) {
		if evidence := t.Evidence(); evidence != "" && (found.Evidence == "" || found.Evidence == model.ByName) {
			found.Evidence = evidence
			found.Source = describe(t)
		}
	}
	if found.Evidence != "" {
		return found
	}
	if clear := r.clearIn(text); clear != nil {
		return model.Secret{Marked: marked, Evidence: clear.Evidence, Source: clear.Source, Literal: clear.Literal}
	}
	if !known {
		return found
	}
	found.Evidence = r.evidenceAt(path, text, marked)
	if found.Evidence != "" {
		r.Withhold(text)
		found.Literal = r.literal(text)
		if found.Literal.File != "" {
			r.Graph.Hidden = append(r.Graph.Hidden, found.Literal)
		}
	}
	return found
}

// evidenceAt judges a known string by its form and by where it lands.
func (r *reader) evidenceAt(path model.Path, text string, marked bool) model.Evidence {
	name := r.nameAt(path)
	// An SDK marks a container whatever it holds, and a mark spreads to all that is computed with a secret.
	ownMark := marked && len(path) > 0 && (r.entry == nil || !catalog.Covers(r.entry.Secrets, path))
	// A provider's own field is a secret if its schema says so, whatever it is called. Native providers mark none.
	schemaDecides := r.entry != nil && !strings.Contains(r.entry.ID, "-native:") && len(path) == 1 && !marked
	switch {
	case secret.Formatted(text):
		return model.ByFormat
	case r.isSecretField(path) && secret.Plausible(text) && (secret.Named(name) || secret.Random(text)):
		return model.BySchema
	case secret.Credible(name, text) && !schemaDecides:
		return model.ByName
	case ownMark && secret.Plausible(text) && r.code.PassedToSecret(r.literal(text)):
		return model.ByMark
	}
	return ""
}

func (r *reader) isSecretField(path model.Path) bool {
	return r.entry != nil && catalog.Covers(r.entry.Secrets, path) && !catalog.Covers(r.entry.Containers, path)
}

// nameAt returns what a value is called: its key, or the name that goes with a key such as "value".
func (r *reader) nameAt(path model.Path) string {
	keys := path.Keys()
	key := keys[len(keys)-1].(string)
	isContainer := r.entry != nil && catalog.Covers(r.entry.Containers, path)
	switch {
	case len(path) == 1 && (r.owner == nil || isContainer && !secret.Named(key)):
		return r.name
	case len(path) == 1 || key != "value":
		return key
	}
	plain, _ := property.Reveal(r.inputs[path[0].(string)])
	name, _ := path[1 : len(path)-1].Child("name").In(plain)
	return asText(name)
}

// literal returns where a known string is written out: in the config, or else in the code.
func (r *reader) literal(text string) model.Location {
	if at, inConfig := r.configured[text]; inConfig {
		return at
	}
	return r.code.Literal(text, r.subject.source.Location)
}

func describe(t *placeholder.Placeholder) string {
	if t.Subject.Origin.Kind == model.FromVariable {
		if name, isVariable := strings.CutPrefix(t.Label(), runner.VariablePrefix); isVariable {
			return "environment variable " + name
		}
		return fmt.Sprintf("config key %q", t.Label())
	}
	return t.Label()
}
