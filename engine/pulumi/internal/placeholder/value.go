package placeholder

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/property"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/shape"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// maxDepth and maxFields bound one placeholder attribute, since some types nest without end.
const (
	maxDepth  = 4
	maxFields = 300
)

// The lengths of a placeholder list of scalars.
const (
	usualLength = 3
	longLength  = 9
)

// Value returns a placeholder for an attribute of a type. It is nil for a type that has no placeholders.
func (s *Set) Value(subject *Subject, path model.Path, declared shape.Type) any {
	maker := maker{s, subject, maxFields}
	return maker.value(path, declared)
}

type maker struct {
	set        *Set
	subject    *Subject
	fieldsLeft int
}

func (m *maker) value(path model.Path, declared shape.Type) any {
	if declared.Constant != nil {
		return declared.Constant
	}
	switch declared.Kind {
	case shape.String, shape.Any:
		return m.set.Text(m.subject, path)
	case shape.Number:
		return m.set.Number(m.subject, path)
	case shape.Boolean:
		return m.set.variant == First
	case shape.List:
		return m.list(path, *declared.Element)
	case shape.Map:
		return m.mapping(path, *declared.Element)
	case shape.Object:
		return m.object(path, declared)
	}
	return nil
}

// mapping has a placeholder for a key, since the real keys are unknown too.
func (m *maker) mapping(path model.Path, element shape.Type) any {
	object := map[string]any{}
	if value := m.value(path, element); value != nil {
		object[m.set.Text(m.subject, path.Child("*"))] = value
		for _, key := range m.set.Needs.MapKeys {
			object[key] = m.value(path.Child(key), element)
		}
	}
	return object
}

// list is as long as programs expect, such as three zones. That the variants differ in length
// shows which resources are made once for each element.
func (m *maker) list(path model.Path, element shape.Type) any {
	length := usualLength + int(m.set.variant)
	if m.set.Needs.LongLists {
		length += longLength - usualLength
	}
	switch {
	case element.Kind == shape.Object && len(path) > 1:
		length = 1
	case element.Kind == shape.Object:
		length--
	}
	list := make([]any, length)
	for i := range list {
		list[i] = m.value(path.Child(i), element)
		if list[i] == nil {
			return nil
		}
	}
	return list
}

func (m *maker) object(path model.Path, declared shape.Type) any {
	if len(path.Keys()) >= maxDepth || m.fieldsLeft <= 0 {
		return nil
	}
	fields := declared.Fields()
	object := map[string]any{}
	m.fieldsLeft -= len(fields)
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if value := m.value(path.Child(name), fields[name]); value != nil {
			object[name] = value
		}
	}
	return object
}

// Fits reports whether an SDK would accept a value as an output of a type. An input often has a
// wider type than the output of the same name.
func Fits(value any, declared shape.Type) bool {
	switch v := value.(type) {
	case property.Secret:
		return Fits(v.Value, declared)
	case []any:
		return declared.Kind <= shape.Any ||
			declared.Kind == shape.List && !slices.ContainsFunc(v, func(item any) bool { return !Fits(item, *declared.Element) })
	case map[string]any:
		return declared.Kind <= shape.Any || declared.Kind == shape.Map || declared.Kind == shape.Object
	}
	return true
}

// format gives a core the form that programs parse in an attribute of its name.
func (s *Set) format(core string, subject *Subject, path model.Path, entropy []byte) string {
	name := subject.Label
	if keys := path.Names(); len(keys) > 0 {
		name = keys[len(keys)-1]
	}
	name = strings.ToLower(name)
	endsIn := func(suffixes ...string) bool {
		return slices.ContainsFunc(suffixes, func(suffix string) bool {
			return strings.HasSuffix(name, suffix) || strings.HasSuffix(name, suffix+"s")
		})
	}
	switch {
	case endsIn("arn"):
		return strings.ReplaceAll("arn:aws:*:*:*:*/*", "*", core)
	case endsIn("url", "uri", "issuer"):
		return "https://" + core + ".invalid/" + core
	case endsIn("secretstring", ".json", ".yaml", ".yml"), s.Needs.JSON && (endsIn("value", "body", "content", "data", "text", "stdout") || subject.evidence(path) != ""):
		return s.document(core, subject, path)
	case endsIn("json", "policy", "kubeconfig"):
		return `{"` + core + `":"` + core + `"}`
	case endsIn("domain", "domainname", "hostname", "dnsname", "fqdn"):
		return core + "." + core + ".invalid"
	case endsIn("authorizationtoken"):
		return base64.StdEncoding.EncodeToString([]byte(core + ":" + core))
	case endsIn("cidr", "cidrblock") && strings.Contains(name, "v6"):
		return fmt.Sprintf("fd00:%x::/56", entropy[:2])
	case endsIn("cidr", "cidrblock"):
		return fmt.Sprintf("%d.%d.0.0/16", 11+entropy[0]%100, entropy[1])
	}
	return core
}

// document returns JSON with a placeholder of its own under each key that the program may read.
func (s *Set) document(core string, subject *Subject, path model.Path) string {
	entries := []string{strconv.Quote(core) + ":" + strconv.Quote(core)}
	for _, key := range slices.Concat(s.Needs.ParsedKeys, s.Needs.MapKeys) {
		quoted, _ := json.Marshal(key)
		entries = append(entries, string(quoted)+":"+strconv.Quote(s.text(subject, path.Child(key), true)))
	}
	return "{" + strings.Join(entries, ",") + "}"
}

// IsPlural reports whether a name suggests a list.
func IsPlural(name string) bool {
	name = strings.ToLower(name)
	return strings.HasSuffix(name, "list") || strings.HasSuffix(name, "s") &&
		!slices.ContainsFunc([]string{"ss", "us", "dns", "alias"}, func(end string) bool { return strings.HasSuffix(name, end) })
}
