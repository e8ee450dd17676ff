// Package urn builds and takes apart Pulumi's resource addresses.
package urn

import (
	"slices"
	"strings"
)

// The types that the engine itself provides.
const (
	StackType          = "pulumi:pulumi:Stack"
	StackReferenceType = "pulumi:pulumi:StackReference"
	providerPrefix     = "pulumi:providers:"
)

const prefix = "urn:pulumi:"

// MaxInherited bounds the former URNs that a child takes from its parent, which would otherwise multiply at each level.
const MaxInherited = 16

// A URN is urn:pulumi:STACK::PROJECT::PARENT$TYPE::NAME.
type URN struct {
	Stack, Project string
	// Types are those of the resource's ancestors, less the stack, and its own, joined by "$".
	Types string
	Name  string
}

// Parse leaves empty the parts that text lacks.
func Parse(text string) URN {
	parts := append(strings.SplitN(strings.TrimPrefix(text, prefix), "::", 4), "", "", "")
	return URN{parts[0], parts[1], parts[2], parts[3]}
}

// New returns the URN of a resource under a parent, which may be "".
func New(stack, project, parent, resourceType, name string) string {
	if above := Parse(parent).Types; above != "" && above != StackType {
		resourceType = above + "$" + resourceType
	}
	return URN{stack, project, resourceType, name}.String()
}

func (u URN) String() string { return u.TypePrefix() + "::" + u.Name }

// TypePrefix returns the start of the URN, up to the end of its types.
func (u URN) TypePrefix() string { return prefix + u.Stack + "::" + u.Project + "::" + u.Types }

// Type is the resource's own type.
func (u URN) Type() string { return u.Types[strings.LastIndex(u.Types, "$")+1:] }

// Inherited returns what a resource was called under a former URN of its parent. It follows the convention
// that a child's name starts with its parent's.
func Inherited(stack, project, child, parentName, formerParent string) string {
	parts := Parse(child)
	if rest, follows := strings.CutPrefix(parts.Name, parentName); follows {
		parts.Name = Parse(formerParent).Name + rest
	}
	return New(stack, project, formerParent, parts.Type(), parts.Name)
}

// OfProvider returns the URN in a provider reference, which is URN::ID.
func OfProvider(reference string) string {
	return reference[:max(strings.LastIndex(reference, "::"), 0)]
}

// IsProvider reports whether a type is that of a provider.
func IsProvider(token string) bool { return strings.HasPrefix(token, providerPrefix) }

// Package returns the package that a type or function belongs to, or that a provider serves.
func Package(token string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(token, providerPrefix), ":")
	return name
}

// Member returns the last part of a token, such as "Bucket".
func Member(token string) string { return token[strings.LastIndex(token, ":")+1:] }

// Only a package's schema says which of its types are components. These are the well-known ones.
var componentPrefixes = []string{
	"awsx:", "eks:", "aws-apigateway:", "synced-folder:", "aws-static-website:", "kubernetes-cert-manager:",
	"kubernetes-ingress-nginx:", "kubernetes:helm.sh/v4:", "kubernetes:yaml/v2:", "kubernetes:kustomize/v2:",
}

// IsKnownComponent reports whether a type is one of those.
func IsKnownComponent(token string) bool {
	return slices.ContainsFunc(componentPrefixes, func(prefix string) bool { return strings.HasPrefix(token, prefix) })
}
