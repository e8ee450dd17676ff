package eval

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/secret"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

// knownSecrets are what is learnt about secrets across a whole evaluation. That a value is a
// secret often shows only where it is used, after it has been passed around.
type knownSecrets struct {
	// literals and passages are the literals, and the values of root variables, that reach a field
	// which takes a secret. variables names those variables, each with such a field.
	literals  map[hcl.Range]bool
	passages  map[*value.Trail]bool
	variables map[string]string
	// texts are the proven secrets to look for inside other strings.
	texts []string
	// hidden are the spans that excerpts must mask.
	hidden map[hcl.Range]bool
}

// maxSecretTexts keeps the search in every string from becoming quadratic.
const maxSecretTexts = 64

func newKnownSecrets() knownSecrets {
	return knownSecrets{literals: map[hcl.Range]bool{}, passages: map[*value.Trail]bool{}, variables: map[string]string{}, hidden: map[hcl.Range]bool{}}
}

// Classify implements expr.Host. With no name, it goes by the form of the text.
func (e *evaluator) Classify(name string, v *value.Value) *value.Value {
	return Classify(name, v, e.secrets.hidden)
}

// Classify returns a value with the secret that it may be, and adds the span of that secret to hidden.
func Classify(name string, v *value.Value, hidden map[hcl.Range]bool) *value.Value {
	if v.Kind() != value.String || len(v.Secrets()) > 0 {
		return v
	}
	at, literal := v.Literal()
	found := value.Secret{Written: at}
	switch {
	case name == "" && secret.Formatted(v.Str()):
		found.Evidence, found.Source, found.Convincing = model.ByFormat, "a credential", true
	case name != "" && literal && secret.Named(name) && secret.Possible(name, v.Str()):
		found.Evidence, found.Source, found.Convincing = model.ByName, fmt.Sprintf("%q", name), secret.Credible(name, v.Str())
	default:
		return v
	}
	hidden[at] = true
	return v.Taint(new(found))
}

// classifyVariable marks a variable's value, and taints it if the variable is a secret.
func (s *scope) classifyVariable(variable *config.Variable, v *value.Value) *value.Value {
	named := holdsSecretByName(variable, v)
	if variable.Sensitive {
		s.hideLiterals(v)
		v = v.Mark(value.Sensitive)
	}
	found := &value.Secret{Evidence: model.ByName, Source: fmt.Sprintf("variable %q", variable.Name)}
	if s.parent == nil {
		found.Variable = variable.Name
	}
	switch {
	case !named && (!variable.Sensitive || !isText(v) || len(v.Secrets()) > 0):
		return v
	case s.parent != nil && !variable.Sensitive:
		return s.Classify(variable.Name, v)
	case named && variable.Sensitive:
		found.Evidence = model.ByMark
	}
	if at, literal := v.Literal(); literal && named {
		found.Written, s.secrets.hidden[at] = at, true
		found.Convincing = secret.Credible(variable.Name, v.Str()) || variable.Sensitive && secret.Possible(variable.Name, v.Str())
	}
	if v.Kind() == value.Null || v.Kind() == value.String && v.Str() == "" {
		return v
	}
	return v.Taint(found)
}

// mayBeSecret reports whether a variable's value must stay out of a finding about it.
func mayBeSecret(variable *config.Variable) bool {
	return variable.Sensitive || variable.Ephemeral || secret.Named(variable.Name)
}

func isText(v *value.Value) bool {
	return v.Kind() == value.String || v.Kind() == value.Unknown && (v.Type() == cty.String || v.Type() == cty.DynamicPseudoType)
}

func holdsSecretByName(variable *config.Variable, v *value.Value) bool {
	switch {
	case !secret.Named(variable.Name), variable.Type != cty.String && variable.Type != cty.DynamicPseudoType:
		return false
	case !variable.Sensitive && secret.DescribesReference(variable.Name, config.Constant(variable.Expr("description"))):
		return false
	case v.Kind() == value.String:
		// A placeholder stands where the real secret will be.
		return !secret.Plausible(v.Str()) && !secret.Reference(v.Str()) || secret.Possible(variable.Name, v.Str())
	}
	return isText(v) || isNull(v)
}

func (e *evaluator) hideLiterals(v *value.Value) {
	if at, literal := v.Literal(); literal {
		e.secrets.hidden[at] = true
	}
	if !v.Opaque() {
		for _, item := range v.Items() {
			e.hideLiterals(item)
		}
	}
}

// findSecretFlows notes where each value in a field that takes a secret came from.
func (e *evaluator) findSecretFlows() {
	for _, i := range e.instances {
		if i.entry == nil {
			continue
		}
		for _, field := range slices.Concat(i.entry.Secrets, i.entry.WriteOnly) {
			path := model.ParsePath(field)
			eachAt(i.inputs, path, func(v *value.Value) {
				if isText(v) && (i.entry.HoldsSecret(path) || i.storesSecret(path, v)) {
					e.secrets.prove(v, fmt.Sprintf("%s of %s%s", field, i.scope.node.prefix, i.block.Address()))
				}
			})
		}
	}
}

// storesSecret reports whether a field that may hold anything holds a secret here, as an SSM
// parameter called db_password does when its value looks like one.
func (i *instance) storesSecret(path model.Path, v *value.Value) bool {
	return catalog.Covers(i.entry.Containers, path) && secret.Named(i.block.Name) && secret.Random(v.Str())
}

// eachAt visits the values at a path of keys, through any lists on the way.
func eachAt(v *value.Value, keys model.Path, visit func(*value.Value)) {
	switch {
	case v == nil:
	case len(keys) == 0:
		visit(v)
	case v.IsSequence():
		for _, item := range v.Items() {
			eachAt(item, keys, visit)
		}
	default:
		name, _ := keys[0].(string)
		eachAt(v.Field(name), keys[1:], visit)
	}
}

func (b *knownSecrets) prove(v *value.Value, field string) {
	if at, literal := v.Literal(); literal && v.Str() != "" {
		b.literals[at], b.hidden[at] = true, true
	}
	if secret.Random(v.Str()) && len(b.texts) < maxSecretTexts && !slices.Contains(b.texts, v.Str()) {
		b.texts = append(b.texts, v.Str())
	}
	trail := v.Trail()
	if origin, plain := v.Origin(); plain && origin.Kind == model.FromVariable {
		// An attribute of a variable that has no value is still that variable's.
		for trail != nil && trail.Variable == "" {
			trail = trail.From
		}
	}
	for ; trail != nil && trail.Hop == value.Passed; trail = trail.From {
		// Some fields take either a credential or the ARN of one.
		if trail.Variable != "" && !strings.HasSuffix(trail.Variable, "_arn") {
			b.passages[trail] = true
			if b.variables[trail.Variable] == "" {
				b.variables[trail.Variable] = field
			}
		}
	}
}

func (e *evaluator) hideSecrets() {
	for at := range e.secrets.hidden {
		if config.Own(at) {
			e.graph.Hidden = append(e.graph.Hidden, e.locate(at))
		}
	}
	slices.SortFunc(e.graph.Hidden, model.Location.Compare)
}
