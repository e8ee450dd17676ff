package main

import (
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/schemas/catalog/internal/record"
)

// learn returns how a type is imported. Its Evidence is empty if that could not be found out.
func (p *parser) learn(ctx context.Context, resourceType string) record.Import {
	if forms := p.written.Forms[resourceType]; forms != nil {
		return p.confirm(ctx, resourceType, forms)
	}
	if parts := googleIAM.FindStringSubmatch(resourceType); parts != nil {
		return p.learnIAM(ctx, resourceType, parts[1]+"policy", parts[2])
	}
	var found record.Import
	for _, id := range p.candidates(ctx, resourceType) {
		switch a := p.ask(ctx, resourceType, id); {
		case noImportError.MatchString(a.Error):
			return record.Import{Evidence: record.Refused}
		case a.askedCloud() && found.Evidence == "":
			return p.withoutState(resourceType, id)
		case a.Error == "":
			found.Forms = append(found.Forms, p.forms(ctx, resourceType, id)...)
		}
		if len(found.Forms) == 0 {
			continue
		}
		found.Evidence = record.Parsed
		// Google's further examples only leave out what the provider's settings can supply.
		if p.provider == "google" {
			break
		}
	}
	slices.SortFunc(found.Forms, func(a, b string) int { return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a, b)) })
	found.Forms = slices.Compact(found.Forms)
	return found
}

func rank(form string) int {
	if form == record.StateID {
		return -100
	}
	return -strings.Count(form, "{")
}

// forms returns those that an id shows, which the parser accepts.
func (p *parser) forms(ctx context.Context, resourceType, id string) []string {
	id = withDistinctParts(id, p.ask(ctx, resourceType, id).State)
	state := p.ask(ctx, resourceType, id).State
	var forms []string
	keepsID := state["id"] != "" && maps.Equal(p.ask(ctx, resourceType, state["id"]).State, state)
	if keepsID {
		forms = append(forms, record.StateID)
	}
	// Google's ids are paths, whose words are fixed. Elsewhere a word may be a part that landed nowhere.
	isPath := p.provider == "google"
	if isPath && keepsID {
		id = state["id"]
	}
	form := formOf(id, state, p.identities[resourceType].Required)
	literals := record.FormField.ReplaceAllString(form, "")
	switch {
	case p.provider == "kubernetes":
		forms = append(forms, p.metadataForms(resourceType)...)
	case literals == form, form == record.StateID, p.missesIdentity(resourceType, form):
	case isPath && literals == "" && state["project"] != "":
		// The parser has put a whole path into the field, and a configuration may give only its last part.
	case !letterOrDigit.MatchString(literals), isPath && !madeUpPart.MatchString(literals):
		forms = append(forms, form)
	}
	return forms
}

// missesIdentity reports whether a form of several parts lacks one without which no object is identified.
func (p *parser) missesIdentity(resourceType, form string) bool {
	return separator.MatchString(record.FormField.ReplaceAllString(form, "")) && !strings.Contains(form, record.StateID) &&
		slices.ContainsFunc(p.identities[resourceType].Required, func(name string) bool { return !strings.Contains(form, "{"+name+"}") })
}

// metadataForms returns the form that the ids of Kubernetes objects have.
func (p *parser) metadataForms(resourceType string) []string {
	switch metadata := p.Schema.ResourceSchemas[resourceType].Block.NestedBlocks["metadata"]; {
	case metadata == nil:
		return nil
	case metadata.Block.Attributes["namespace"] == nil:
		return []string{"{metadata.name}"}
	}
	return []string{"{metadata.namespace}/{metadata.name}"}
}

// withoutState is for an id of which the parser tells only that it is well formed.
func (p *parser) withoutState(resourceType, id string) record.Import {
	required := p.identities[resourceType].Required
	switch {
	case p.provider == "azurerm", p.provider == "azuread":
		// Their parsers take only the resource id, which is the state's.
		return record.Import{Evidence: record.Accepted, Forms: []string{record.StateID}}
	case len(required) == 1 && !separator.MatchString(id):
		return record.Import{Evidence: record.Accepted, Forms: []string{"{" + required[0] + "}"}}
	}
	return record.Import{}
}

var googleIAM = regexp.MustCompile(`^(google_\w+_iam_)(member|binding)$`)

// learnIAM knows the one importer of Google's members and bindings. It takes the id of the policy,
// which also starts the state's id, and then asks the cloud.
func (p *parser) learnIAM(ctx context.Context, resourceType, policyType, kind string) record.Import {
	if p.Schema.ResourceSchemas[policyType] == nil {
		return record.Import{}
	}
	form, rest := "{id:resource} {role}", " roles/viewer"
	if kind == "member" {
		form, rest = form+" {member}", rest+" user:jane@example.com"
	}
	for _, id := range p.candidates(ctx, policyType) {
		policy := p.ask(ctx, policyType, id).State["id"]
		if policy != "" && p.ask(ctx, resourceType, policy+rest).askedCloud() {
			return record.Import{Evidence: record.Accepted, Forms: []string{form + " {condition.title}", form}}
		}
	}
	return record.Import{}
}

// unusedIdentity returns the optional parts of a type's identity that its forms do not have.
func (p *parser) unusedIdentity(resourceType string, found record.Import) []string {
	return slices.DeleteFunc(slices.Clone(p.identities[resourceType].Optional), func(name string) bool {
		fromProvider := slices.Contains([]string{"account_id", "region", "project", "subscription_id", "zone"}, name)
		return fromProvider || len(found.Forms) == 0 || found.Forms[0] == record.StateID || strings.Contains(found.String(), "{"+name+"}")
	})
}
