package function

import (
	"errors"
	"reflect"
	"strconv"

	"github.com/Masterminds/semver/v3"
	"github.com/go-json-experiment/json"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/internal/yamldoc"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function/models"
)

// Config is what a function is bound to.
type Config struct {
	Step     string
	Location model.Location
	// Input is nil for a step that has none.
	Input *yamldoc.Doc
	// Version is the tag of the function's package. Anything but a version means the newest.
	Version string
	// Legacy says that Input is part of a Composition in Resources mode.
	Legacy bool
	// Lenient lets Input have fields that the function does not know.
	Lenient bool
	Tree    *source.Tree
	// Embedded is set for a function that a project builds from its own folder.
	Embedded *Embedded
	// Kinds are what an embedded function's models are generated from.
	Kinds models.Kinds
}

// Header is the part that all inputs share.
type Header struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Metadata   Object `json:"metadata"`
}

// Before reports whether the function is known to be older than a release.
func (c Config) Before(release string) bool { return c.compare(release) < 0 }

// After reports whether the function is known to be newer than a release.
func (c Config) After(release string) bool { return c.compare(release) > 0 }

func (c Config) compare(release string) int {
	version, err := semver.NewVersion(c.Version)
	// Builds between releases are tagged v0.0.0-DATE-COMMIT.
	if err != nil || version.Major()+version.Minor()+version.Patch() == 0 {
		return 0
	}
	return semver.New(version.Major(), version.Minor(), version.Patch(), "", "").Compare(semver.MustParse(release))
}

// Locate returns the place of a part of the input.
func (c Config) Locate(path ...any) model.Location {
	if c.Input == nil {
		return c.Location
	}
	return c.Input.Locate(path)
}

// Decode fills a struct from the input. Like the real functions it refuses a field that it does
// not know, which is then the failure's subject.
func (c Config) Decode(target any) *Failure {
	if c.Input == nil {
		return nil
	}
	text, err := json.Marshal(c.Input.Value, json.Deterministic(true))
	if err == nil {
		err = json.Unmarshal(text, target, json.RejectUnknownMembers(!c.Lenient))
	}
	if err == nil {
		return nil
	}
	semantic, ok := errors.AsType[*json.SemanticError](err)
	if !ok {
		return Failf(InvalidInput, c.Locate(), "cannot get Function input: %v", err)
	}
	var path model.Path
	for token := range semantic.JSONPointer.Tokens() {
		parent, _ := path.In(c.Input.Value)
		if _, isList := parent.([]any); isList {
			index, _ := strconv.Atoi(token)
			path = append(path, index)
		} else {
			path = append(path, token)
		}
	}
	if errors.Is(err, json.ErrUnknownName) {
		return Failf(InvalidInput, c.Input.LocateKey(path), "cannot get Function input: unknown field %s", path).About(path.String())
	}
	return Failf(InvalidInput, c.Locate(path...), "cannot get Function input: %s must be %s", path, describe(semantic.GoType))
}

func describe(goType reflect.Type) string {
	if goType == nil {
		return "of another type"
	}
	switch goType.Kind() {
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "a boolean"
	case reflect.Slice:
		return "a list"
	case reflect.Map, reflect.Struct:
		return "an object"
	default:
		return "a whole number"
	}
}
