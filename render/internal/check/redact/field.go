package redact

import (
	"encoding/base64"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/secret"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

// A field is what a value's place says about it.
type field struct {
	// name is its key, or the name beside it in a pair of name and value.
	name string
	// inSecret marks the data of a Secret, and encoded that which is in base64.
	inSecret, encoded bool
	// identifies marks a place that says which object is meant, and so holds no secret.
	identifies bool
}

func (f field) item() field {
	f.name = ""
	return f
}

func (f field) member(parent function.Object, key string) field {
	f.name = key
	switch {
	case f.inSecret:
	case parent["kind"] == "Secret" && (key == "data" || key == "stringData"):
		f.inSecret, f.encoded = true, key == "data"
	case key == "value":
		f.name = function.Text(parent, "name")
	case key == "apiVersion", key == "kind", key == "labels", key == "ownerReferences", key == "name" && parent["value"] == nil,
		strings.HasSuffix(key, "Ref"), strings.HasSuffix(key, "Refs"), strings.HasSuffix(key, "Selector"):
		f.identifies = true
	}
	return f
}

// named reports whether the name says that the value is a secret. In Kubernetes, "secret" and
// "secretKey" mostly say which Secret, and which key of it.
func (f field) named() bool {
	if f.identifies || !secret.Named(f.name) {
		return false
	}
	lower := strings.ToLower(f.name)
	refers := strings.HasSuffix(lower, "secret") && !strings.Contains(lower, "client") || strings.HasSuffix(f.name, "ecretKey")
	return f.inSecret || !refers
}

// spellings returns a value, and last what it stands for.
func (f field) spellings(text string) []string {
	if decoded, err := base64.StdEncoding.DecodeString(text); f.encoded && err == nil {
		return []string{text, string(decoded)}
	}
	return []string{text}
}

func (f field) plain(text string) string {
	spellings := f.spellings(text)
	return spellings[len(spellings)-1]
}

// credible reports whether a value in this place is surely a secret, and not the name of one.
func (f field) credible(text string) bool {
	text = strings.TrimSpace(f.plain(text))
	switch {
	case secret.Formatted(text):
		return true
	case f.inSecret:
		return f.named() && secret.Stored(text)
	}
	return f.named() && secret.Credible(f.name, text)
}

// classify reports whether a value is a secret by its own place or form.
func (w *walk) classify(text string, at field) (model.Secret, bool) {
	var found model.Secret
	switch {
	case at.inSecret:
		found.Evidence = model.ByMark
	case secret.Formatted(text):
		found.Evidence = model.ByFormat
	case text == "" || at.identifies:
	case w.Entry != nil && len(w.Entry.Secrets) > 0 && catalog.Covers(w.Entry.Secrets, w.path):
		found.Evidence = model.BySchema
	case at.named():
		found.Evidence = model.ByName
	}
	return found, found.Evidence != ""
}
