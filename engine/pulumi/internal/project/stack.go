package project

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/property"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/yamldoc"
)

// A Stack is one stack's configuration, over the project's.
type Stack struct {
	Name string
	// Settings are by their full key, such as aws:region.
	Settings map[string]*Setting
	// Imports says that the stack takes further values from Pulumi ESC.
	Imports bool
}

// A Setting is one config key.
type Setting struct {
	Key string
	// Value is JSON with Encrypted among it. It is nil for a key that is declared but not set.
	Value any
	// Type is the declared one, in lower case, or "".
	Type string
	// Secret says that the project declares the key as a secret.
	Secret bool
	// Doc is where the value is written. It is nil for a value from our own configuration.
	Doc *yamldoc.Doc
}

// Encrypted is a secure: value.
type Encrypted struct{ Ciphertext string }

// KeyName returns a config key without its namespace.
func KeyName(key string) string { return key[strings.LastIndex(key, ":")+1:] }

// Name is the KeyName of the setting's key.
func (s *Setting) Name() string { return KeyName(s.Key) }

// HasEncrypted reports whether the value, or a part of it, is a secure: value.
func (s *Setting) HasEncrypted() bool {
	return slices.ContainsFunc(property.Leaves(s.Value), func(leaf property.Leaf) bool {
		_, encrypted := leaf.Value.(Encrypted)
		return encrypted
	})
}

// Text returns a key's value if that is a plain string.
func (s *Stack) Text(key string) string {
	if setting := s.Settings[key]; setting != nil {
		text, _ := setting.Value.(string)
		return text
	}
	return ""
}

// Keys lists the keys in order.
func (s *Stack) Keys() []string { return slices.Sorted(maps.Keys(s.Settings)) }

// FullKey puts a key with no namespace into the project's.
func (p *Project) FullKey(key string) string {
	if !strings.Contains(key, ":") {
		return p.Name + ":" + key
	}
	return strings.Replace(key, ":config:", ":", 1)
}

// Stack reads a stack's configuration, with some values overridden. Its errors are those of Load.
func (p *Project) Stack(name string, overrides map[string]any) (*Stack, error) {
	stack := &Stack{Name: name, Settings: map[string]*Setting{}}
	for _, doc := range p.Declarations {
		for _, section := range []string{"configuration", "config"} {
			for key, entry := range entries(doc, section) {
				p.declare(stack.setting(p.FullKey(key)), entry)
			}
		}
	}
	if file := p.StackFiles()[name]; file != "" {
		if err := p.readStackFile(stack, file); err != nil {
			return nil, err
		}
	}
	for key, value := range overrides {
		setting := stack.setting(p.FullKey(key))
		setting.Value = value
		setting.Doc = nil
	}
	return stack, nil
}

func (p *Project) readStackFile(stack *Stack, file string) error {
	doc, err := ReadDoc(p.Tree, file)
	if err != nil {
		return err
	}
	if config := doc.Sub("config"); config != nil && config.Value != nil {
		if _, isMapping := config.Value.(map[string]any); !isMapping {
			return config.Errorf(nil, "config must be a mapping of keys to values")
		}
	}
	stack.Imports = doc.Sub("environment") != nil
	for key, entry := range entries(doc, "environment", "values", "pulumiConfig") {
		// ESC evaluates references and functions; what is free of them is the value itself.
		if text := fmt.Sprint(entry.Value); !strings.Contains(text, "${") && !strings.Contains(text, "fn::") {
			p.assign(stack.setting(p.FullKey(key)), entry)
		}
	}
	for key, entry := range entries(doc, "config") {
		// A sample leaves blanks for whoever copies it.
		if entry.Value != nil || !sampleStack.MatchString(stack.Name) {
			p.assign(stack.setting(p.FullKey(key)), entry)
		}
	}
	return nil
}

func (s *Stack) setting(key string) *Setting {
	if s.Settings[key] == nil {
		s.Settings[key] = &Setting{Key: key}
	}
	return s.Settings[key]
}

func entries(doc *yamldoc.Doc, section ...any) map[string]*yamldoc.Doc {
	value, _ := model.Path(section).In(doc.Value)
	object, _ := value.(map[string]any)
	docs := make(map[string]*yamldoc.Doc, len(object))
	for key := range object {
		docs[key] = doc.Sub(model.Path(section).Child(key)...)
	}
	return docs
}

// declare reads a key of the project file, which is a value or else a schema.
func (p *Project) declare(setting *Setting, entry *yamldoc.Doc) {
	schema, isSchema := entry.Value.(map[string]any)
	if !isSchema {
		p.assign(setting, entry)
		return
	}
	declared, _ := schema["type"].(string)
	setting.Type = strings.ToLower(declared)
	setting.Secret = schema["secret"] == true
	setting.Doc = entry
	for _, field := range []string{"default", "value"} {
		if schema[field] != nil {
			p.assign(setting, entry.Sub(field))
		}
	}
	if setting.Type == "" {
		setting.Type = typeOf(schema["default"])
	}
}

func (p *Project) assign(setting *Setting, entry *yamldoc.Doc) {
	setting.Value = withEncrypted(entry.Value)
	setting.Doc = entry
	if setting.Type == "" && entry.File() == p.Doc.File() {
		setting.Type = typeOf(entry.Value)
	}
	switch entry.Value.(type) {
	case nil:
		setting.Value = ""
	case int64, float64:
		setting.Value = p.asWritten(entry)
	case bool:
		setting.Value = fmt.Sprint(entry.Value)
	}
}

func typeOf(value any) string {
	switch value.(type) {
	case int64, float64:
		return "number"
	case bool:
		return "boolean"
	case string:
		return "string"
	}
	return ""
}

// asWritten returns a number's own text, which is what a program gets: version 1.30 is not 1.3.
func (p *Project) asWritten(entry *yamldoc.Doc) string {
	at := entry.Locate(nil)
	text, _ := p.Tree.Text(at.File)
	if lines := strings.Split(string(text), "\n"); at.Line <= len(lines) && at.EndLine == at.Line {
		if line := []rune(lines[at.Line-1]); at.EndColumn-1 <= len(line) && strings.ContainsRune("+-.0123456789", line[at.Column-1]) {
			return string(line[at.Column-1 : at.EndColumn-1])
		}
	}
	return fmt.Sprint(entry.Value)
}

func withEncrypted(value any) any {
	return property.Map(value, func(part any) any {
		object, _ := part.(map[string]any)
		if ciphertext, ok := object["secure"].(string); ok && len(object) == 1 {
			return Encrypted{ciphertext}
		}
		return part
	})
}
