package runner

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/placeholder"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/project"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/property"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/shape"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/secret"
)

// A guess is the type of the placeholder for a config key whose value is not available.
type guess struct {
	// kind is "string", "number", "boolean", "object", "list", "file" or "folder".
	kind string
	// allowed are the values that the program accepts, if it has said.
	allowed []string
	tried   []string
	// prefix and suffix are what the program demands around a string.
	prefix, suffix string
	// dir is where a placeholder file or folder is put, and from is the folder that its path starts in.
	dir, from string
	// imported says that an ESC environment may set the key. Only the second variant gets the placeholder,
	// and the first no value, or the project's default, which is otherwise.
	imported  bool
	otherwise string
}

// notations are for the kinds that TypeScript spells in another way.
var notations = map[string]string{"list": "string[]", "object": "{[key: string]: string}"}

// guesses are by full key: for encrypted keys, and for those that are required but not set.
type guesses map[string]guess

// ambient are the providers' keys that their SDKs take from the environment when they are not
// set, each with how code reads it.
var ambient = map[string][]string{
	"aws:region":  {"aws.config.region", "requireRegion"},
	"gcp:project": {"gcp.config.project"},
	"gcp:region":  {"gcp.config.region"},
}

func (r *Runner) guessFirst() {
	stack := r.Settings.Stack
	r.guesses = guesses{}
	for key, setting := range stack.Settings {
		if _, encrypted := setting.Value.(project.Encrypted); encrypted || setting.Value == nil {
			r.guesses[key] = guess{kind: kindOf(setting.Type+r.reads[setting.Name()].Type, key)}
		}
	}
	for key, spellings := range ambient {
		if stack.Settings[key] == nil && slices.ContainsFunc(spellings, r.Code.Mentions) {
			r.guesses[key] = guess{kind: "string"}
		}
	}
	// Only a run shows whether this stack reaches the call that requires a key of other stacks.
	r.guessRequired(r.setIn)
	if stack.Imports {
		r.guessImported()
	}
}

// kindOf reads a type's name as project files and the SDKs' errors spell them.
func kindOf(typeName, key string) string {
	has := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(strings.ToLower(typeName), word) })
	}
	switch {
	case has("array", "list"), has("object") && placeholder.IsPlural(key):
		return "list"
	case has("object"):
		return "object"
	case has("number", "int", "float"):
		return "number"
	case has("bool"):
		return "boolean"
	}
	return "string"
}

// render returns the config that a program is given, and which of its keys are secret.
func (g guesses) render(stack *project.Stack, placeholders *placeholder.Set) (config map[string]string, secretKeys []string) {
	config = map[string]string{}
	if placeholders.Variant() == placeholder.First {
		g = maps.Clone(g)
		maps.DeleteFunc(g, func(_ string, guessed guess) bool { return guessed.imported })
	}
	settings := maps.Clone(stack.Settings)
	for key := range g {
		if settings[key] == nil {
			settings[key] = &project.Setting{Key: key}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		value, encrypted := g.value(settings[key], placeholders)
		if text, isText := value.(string); isText {
			config[key] = text
		} else {
			encoded, _ := json.Marshal(value)
			config[key] = string(encoded)
		}
		if encrypted || settings[key].Secret {
			secretKeys = append(secretKeys, key)
		}
	}
	return config, secretKeys
}

func (g guesses) value(setting *project.Setting, placeholders *placeholder.Set) (value any, encrypted bool) {
	if guessed, isGuessed := g[setting.Key]; isGuessed {
		whole, encrypted := setting.Value.(project.Encrypted)
		return guessed.value(subjectOf(setting, whole.Ciphertext), placeholders), encrypted
	}
	paths := map[project.Encrypted]model.Path{}
	for _, leaf := range property.Leaves(setting.Value) {
		if inner, ok := leaf.Value.(project.Encrypted); ok {
			paths[inner] = leaf.Path
		}
	}
	return property.Map(setting.Value, func(part any) any {
		if inner, ok := part.(project.Encrypted); ok {
			return placeholders.Text(subjectOf(setting, inner.Ciphertext), paths[inner])
		}
		return part
	}), len(paths) > 0
}

func subjectOf(setting *project.Setting, ciphertext string) *placeholder.Subject {
	var evidence model.Evidence
	if ciphertext != "" || setting.Secret {
		evidence = model.ByMark
	} else if secret.Named(setting.Name()) {
		evidence = model.ByName
	}
	return &placeholder.Subject{
		Origin: model.Origin{Kind: model.FromVariable, Address: setting.Key, Version: ciphertext},
		Seed:   setting.Key + ciphertext, Label: setting.Name(), Secret: func(model.Path) model.Evidence { return evidence },
	}
}

func (g guess) value(subject *placeholder.Subject, placeholders *placeholder.Set) any {
	if len(g.allowed) > 0 {
		return g.allowed[int(placeholders.Variant())%len(g.allowed)]
	}
	if g.imported && g.kind == "boolean" {
		return g.otherwise != "true"
	}
	if g.dir != "" {
		return g.path(placeholders.Text(subject, nil))
	}
	if g.kind == "string" {
		return g.prefix + placeholders.Text(subject, nil) + g.suffix
	}
	return placeholders.Value(subject, nil, shape.Parse(cmp.Or(notations[g.kind], g.kind), nil))
}

// path makes a file that holds a placeholder, or an empty folder. Its path is relative, so that a
// program may join it to its own folder.
func (g guess) path(name string) string {
	path := filepath.Join(g.dir, filepath.Base(name))
	if g.kind == "file" {
		_ = os.WriteFile(path, []byte(name), 0o600)
	} else {
		_ = os.Mkdir(path, 0o700)
	}
	if relative, err := filepath.Rel(g.from, path); err == nil {
		return relative
	}
	return path
}

// objects lists the keys that got a placeholder for an object, whose real fields are then missing.
func (g guesses) objects() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(g)), func(key string) bool { return g[key].kind != "object" })
}
