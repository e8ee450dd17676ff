package eval

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/secret"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

// An exporter turns an object into model.Values, with its unknowns and secrets taken out.
type exporter struct {
	*evaluator
	// entry is the catalog's for a resource, or nil.
	entry  *catalog.Entry
	values model.Values
	// unmasked says by path what took a secret's mark off, and unstored lists the paths that no
	// state holds.
	unmasked map[string]any
	unstored []any
}

func (e *evaluator) exportValues(object *value.Value, entry *catalog.Entry) *exporter {
	x := &exporter{evaluator: e, entry: entry}
	x.values.Inputs, _ = x.plain(object, make(model.Path, 0, 8)).(map[string]any)
	return x
}

// plain reuses path's array, so a path that is kept must be cloned.
func (x *exporter) plain(v *value.Value, path model.Path) any {
	if isNull(v) {
		return nil
	}
	found, isSecret := x.secretAt(v, path)
	if isSecret {
		found.Path = slices.Clone(path)
		x.values.Secrets = append(x.values.Secrets, found)
		if v.Has(value.Ephemeral) || x.entry != nil && covers(x.entry.WriteOnly, path) || isWriteOnly(path) {
			x.unstored = append(x.unstored, path.String())
		}
	}
	switch {
	case v.Opaque() || isSecret && !v.Known():
		x.values.Unknown = append(x.values.Unknown, x.exportUnknown(v, slices.Clone(path), isSecret))
		return nil
	case isSecret:
		return nil
	case v.IsMapping():
		fields := make(map[string]any, len(v.Keys()))
		for i, key := range v.Keys() {
			fields[key] = x.plain(v.Items()[i], append(path, key))
		}
		return fields
	case v.IsSequence():
		items := make([]any, len(v.Items()))
		for i, item := range v.Items() {
			items[i] = x.plain(item, append(path, i))
		}
		return items
	}
	return v.Plain()
}

func (x *exporter) secretAt(v *value.Value, path model.Path) (model.Secret, bool) {
	if len(path) == 0 {
		return model.Secret{}, false
	}
	if like := v.Resembles(); like != nil && !like.Opaque() {
		v = v.Revealing(like)
	}
	guarded := x.entry != nil && !v.IsBlocks() && (covers(x.entry.Secrets, path) || covers(x.entry.WriteOnly, path))
	found := model.Secret{Marked: guarded || v.Has(value.Sensitive|value.Ephemeral)}
	x.weighSecrets(&found, v, path)
	switch {
	case x.proven(v), guarded && x.entry.HoldsSecret(path):
		found.Evidence = model.BySchema
		if at, literal := v.Literal(); literal && secret.Plausible(v.Str()) && !secret.Reference(v.Str()) {
			found.Literal = x.locate(at)
		}
	case found.Evidence != "":
	case v.Has(value.Sensitive | value.Ephemeral):
		found.Evidence = model.ByMark
	case guarded, x.holdsProvenText(v), secret.Named(lastName(path)) && secret.Random(v.Str()):
		found.Evidence = model.ByName
	default:
		return found, false
	}
	if v.Known() {
		found.Digest = secret.Digest(v.Plain())
	}
	return found, true
}

// isWriteOnly goes by the suffix that providers give such arguments, for types that the catalog lacks.
func isWriteOnly(path model.Path) bool { return strings.HasSuffix(lastName(path), "_wo") }

func lastName(path model.Path) string {
	name, _ := path[len(path)-1].(string)
	return name
}

// covers is catalog.Covers, but quick for the many fields that are far from it.
func covers(fields []string, path model.Path) bool {
	first, _ := path[0].(string)
	return slices.ContainsFunc(fields, func(field string) bool { return strings.HasPrefix(field, first) }) && catalog.Covers(fields, path)
}

// weighSecrets describes the best known of the secrets that a value carries.
func (x *exporter) weighSecrets(found *model.Secret, v *value.Value, path model.Path) {
	var best *value.Secret
	for _, carried := range v.Secrets() {
		if best == nil || x.weight(carried) > x.weight(best) {
			best = carried
		}
		if config.Own(carried.Written) && carried.Convincing && found.Literal.File == "" {
			found.Literal = x.locate(carried.Written)
		}
	}
	if best == nil {
		return
	}
	found.Evidence, found.Source = x.evidenceOf(best), best.Source
	if best.UnmaskedBy != "" && !found.Marked {
		if x.unmasked == nil {
			x.unmasked = map[string]any{}
		}
		x.unmasked[path.String()] = best.UnmaskedBy
	}
}

func (x *exporter) evidenceOf(carried *value.Secret) model.Evidence {
	switch {
	case carried.Vague:
		return model.ByName
	case x.secrets.variables[carried.Variable] != "":
		return model.BySchema
	}
	return carried.Evidence
}

// weight prefers evidence beyond a name, and then a source that can be marked.
func (x *exporter) weight(carried *value.Secret) int {
	switch {
	case x.evidenceOf(carried) != model.ByName:
		return 3
	case carried.Variable != "":
		return 2
	case !carried.Vague:
		return 1
	}
	return 0
}

// proven reports whether this very value reaches a field that takes a secret.
func (x *exporter) proven(v *value.Value) bool {
	if len(x.secrets.literals)+len(x.secrets.passages) == 0 || v.Kind() == value.String && v.Str() == "" {
		return false
	}
	for trail := v.Trail(); trail != nil && trail.Hop == value.Passed; trail = trail.From {
		if x.secrets.passages[trail] {
			return true
		}
	}
	at, literal := v.Literal()
	return literal && x.secrets.literals[at]
}

func (x *exporter) holdsProvenText(v *value.Value) bool {
	return slices.ContainsFunc(x.secrets.texts, func(text string) bool { return strings.Contains(v.Str(), text) })
}

// details returns what the rules need to know of the secrets, added to a subject's other details.
func (x *exporter) details(details map[string]any) map[string]any {
	if details == nil && (x.unmasked != nil || x.unstored != nil) {
		details = map[string]any{}
	}
	if x.unmasked != nil {
		details["unmasked"] = x.unmasked
	}
	if x.unstored != nil {
		details["unstored"] = x.unstored
	}
	return details
}

func (e *evaluator) exportResource(i *instance, imports map[string]string) *model.Resource {
	x := e.exportValues(i.inputs, i.entry)
	for n, found := range x.values.Secrets {
		x.values.Secrets[n].Source = cmp.Or(found.Source, fmt.Sprintf("%s of %s", found.Path, i.address))
	}
	details := map[string]any{}
	if i.generatesSecret() {
		details["generates_secret"] = true
	}
	lifecycle := i.lifecycle()
	if lifecycle.CreateFirst && i.setsForceNew() {
		details["sets_force_new"] = true
	}
	if lifecycle.CreateFirst && i.isRenamedWhenReplaced() {
		details["renamed_when_replaced"] = true
	}
	resource := &model.Resource{
		Address: i.address, Type: i.block.ResourceType, Name: i.block.Name, Parent: i.scope.address(),
		Values: x.values, Source: i.scope.source(i.block.Block, i.inputs), Details: x.details(details),
		Lifecycle: lifecycle, Provider: i.provider().Provider, Uncertain: i.uncertain(),
	}
	resource.Dependencies, resource.SharedDependencies = i.dependencies(x.values.Unknown)
	if i.schema != nil {
		resource.Schema = i.schema
	}
	resource.Lifecycle.ImportID, resource.Lifecycle.Import = imports[i.address]
	return resource
}

// generatesSecret reports whether the provider writes a secret of its own making to the state.
// The token that a data source gets for another provider expires too soon to count.
func (i *instance) generatesSecret() bool {
	return i.entry != nil && slices.ContainsFunc(i.entry.SecretOutputs, func(field string) bool {
		expires := i.block.Mode != config.Managed && strings.Contains(field+i.block.ResourceType, "token")
		return !expires && i.entry.HoldsSecret(model.ParsePath(field))
	})
}
