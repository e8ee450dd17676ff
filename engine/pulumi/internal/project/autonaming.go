package project

import (
	"regexp"
	"strings"
	"sync"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/urn"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// Naming is what pulumi:autonaming says about one resource.
type Naming struct {
	// Name is the physical name, if the configuration decides it with no random part.
	Name string
	// DeletesFirst says that names have no random part, so the engine deletes before it replaces.
	DeletesFirst bool
}

var (
	randomPart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{(uuid|(hex|alphanum|string|num)\(\d+\))\}`) })
	namedPart  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{[^}]*\}`) })
)

// Naming applies the most specific auto-naming setting to a resource.
func (p *Project) Naming(stack *Stack, resourceType, name string) Naming {
	setting := stack.Settings["pulumi:autonaming"]
	if setting == nil {
		return Naming{}
	}
	provider := model.Path{"providers", urn.Package(resourceType)}
	for _, level := range []model.Path{provider.Child("resources", resourceType), provider, nil} {
		found, _ := level.In(setting.Value)
		strategy, _ := found.(map[string]any)
		pattern, _ := strategy["pattern"].(string)
		switch {
		case strategy["mode"] == "verbatim":
			return Naming{Name: name, DeletesFirst: true}
		case strategy["mode"] == "disabled":
			return Naming{DeletesFirst: true}
		case strategy["mode"] == "default", randomPart().MatchString(pattern):
			return Naming{}
		case pattern != "":
			return Naming{Name: p.expand(pattern, stack, name), DeletesFirst: true}
		}
	}
	return Naming{}
}

// expand returns "" for a pattern that refers to something unknown, such as the organization.
func (p *Project) expand(pattern string, stack *Stack, name string) string {
	values := map[string]string{"name": name, "project": p.Name, "stack": stack.Name}
	complete := true
	expanded := namedPart().ReplaceAllStringFunc(pattern, func(part string) string {
		part = part[len("${") : len(part)-len("}")]
		value := values[part]
		if key, isConfig := strings.CutPrefix(part, "config."); isConfig {
			value = stack.Text(p.FullKey(key))
		}
		complete = complete && value != ""
		return value
	})
	if !complete {
		return ""
	}
	return expanded
}
