package shape

import (
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/urn"
	"github.com/iac-advisor/iac-advisor/schemas/provider"
)

var library = provider.New()

// Recorded returns the outputs of a resource or function in the newest embedded schema of its
// package, for a process whose own SDKs cannot be read.
func Recorded(token string) Type {
	declared := library.Select(provider.Requirement{Source: "pulumi/" + urn.Package(token)})
	kind := provider.Resource
	if member := urn.Member(token); member != "" && member[:1] == strings.ToLower(member[:1]) {
		kind = provider.Data
	}
	schema, _ := declared.Type(kind, provider.ShortToken(token))
	if schema == nil {
		return Type{}
	}
	// A nested type is named by its path, after a dot.
	scope := func(name string) Members {
		keys := strings.Split(name, ".")[1:]
		field, _ := schema.Field(keys...)
		members := Members{}
		for _, key := range field.Names {
			child, _ := schema.Field(append(keys, key)...)
			members[key] = notationOf(child.Type, name+"."+key)
		}
		return members
	}
	return NewObject(scope(""), func(name string) Members {
		if !strings.HasPrefix(name, ".") {
			return nil
		}
		return scope(name)
	})
}

func notationOf(of cty.Type, name string) string {
	switch {
	case of.IsListType():
		return notationOf(of.ElementType(), name) + "[]"
	case of.IsMapType():
		return "{[key: string]: " + notationOf(of.ElementType(), name) + "}"
	case of.IsObjectType():
		return name
	case of == cty.Bool:
		return "boolean"
	case of.IsPrimitiveType():
		return of.FriendlyName()
	}
	return ""
}
