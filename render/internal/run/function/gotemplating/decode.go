package gotemplating

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v2"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

const (
	nameAnnotation  = "gotemplating.fn.crossplane.io/composition-resource-name"
	readyAnnotation = "gotemplating.fn.crossplane.io/ready"
	// maxRemembered is how many bytes of documents a decoder keeps.
	maxRemembered = 256 << 10
)

// A manifest is a decoded document. Its object lacks the function's own annotations.
type manifest struct {
	object           function.Object
	apiVersion, kind string
	name, ready      *string
}

// A decoder remembers recent documents, since most are the same from one pass to the next, and
// parsing them costs more than all else in a pass.
type decoder struct {
	known map[string]*manifest
	size  int
}

func (d *decoder) decode(out *output) ([]document, *function.Failure) {
	parts, failure := split(out)
	var documents []document
	for _, part := range parts {
		content := out.printed[part.start:part.end]
		known, found := d.known[content]
		if !found {
			var bad *function.Failure
			known, bad = part.parse(len(documents) + 1)
			if bad != nil {
				return nil, bad
			}
			d.size += len(content)
			if d.known == nil || d.size > maxRemembered {
				d.known, d.size = map[string]*manifest{}, len(content)
			}
			d.known[strings.Clone(content)] = known
		}
		part.manifest = known
		if known != nil {
			documents = append(documents, part)
		}
	}
	return documents, failure
}

// split cuts as Kubernetes does, by lines and with no regard for YAML.
func split(out *output) ([]document, *function.Failure) {
	parts := splitJSON(out)
	start := 0
	if len(parts) > 0 {
		start = parts[len(parts)-1].end
	}
	offset := start
	for line := range strings.Lines(out.printed[start:]) {
		if rest, found := strings.CutPrefix(line, "---"); found {
			rest = strings.TrimSpace(rest)
			if rest != "" && rest[0] != '#' {
				return parts, function.Failf(function.Failed, out.place(offset), "cannot decode manifest: invalid Yaml document separator: %s", rest)
			}
			parts = append(parts, document{out: out, start: start, end: offset})
			start = offset + len(line)
		}
		offset += len(line)
	}
	return append(parts, document{out: out, start: start, end: offset}), nil
}

// splitJSON returns the JSON objects that the output starts with.
func splitJSON(out *output) []document {
	if !strings.HasPrefix(strings.TrimSpace(out.printed), "{") {
		return nil
	}
	var parts []document
	stream := json.NewDecoder(strings.NewReader(out.printed))
	for start := 0; stream.Decode(new(map[string]json.RawMessage)) == nil; start = int(stream.InputOffset()) {
		parts = append(parts, document{out: out, start: start, end: int(stream.InputOffset()), isJSON: true})
	}
	return parts
}

// parse returns nil for a document that holds nothing.
func (d document) parse(number int) (*manifest, *function.Failure) {
	var value any
	unmarshal := yaml.Unmarshal
	if d.isJSON {
		unmarshal = json.Unmarshal
	}
	err := unmarshal([]byte(d.out.printed[d.start:d.end]), &value)
	if err == nil {
		if _, err := measure(value); err != nil {
			return nil, function.Failf(function.Limit, d.location(), "cannot decode manifest: %v", err)
		}
		value, err = plain(value)
	}
	if err != nil {
		return nil, d.syntaxFailure(number, err)
	}
	if value == nil {
		return nil, nil
	}
	object, _ := value.(function.Object)
	m := &manifest{object: object, apiVersion: function.Text(object, "apiVersion"), kind: function.Text(object, "kind")}
	if m.kind == "" {
		return nil, function.Failf(function.Failed, d.location(), "cannot decode manifest: document %d: Object 'Kind' is missing", number)
	}
	annotations := function.Get[function.Object](object, "metadata", "annotations")
	if _, _, err := unstructured.NestedStringMap(object, "metadata", "annotations"); err != nil {
		return nil, d.annotationFailure(m, annotations, err)
	}
	m.name, m.ready = take(annotations, nameAnnotation), take(annotations, readyAnnotation)
	return m, nil
}

func take(annotations function.Object, key string) *string {
	value, found := annotations[key].(string)
	if !found {
		return nil
	}
	delete(annotations, key)
	return &value
}

func (d document) annotationFailure(m *manifest, annotations function.Object, err error) *function.Failure {
	path := []any{"metadata", "annotations"}
	// Kubernetes names any one of several bad annotations. The first by name is always the same.
	for _, key := range slices.Sorted(maps.Keys(annotations)) {
		if _, isText := annotations[key].(string); !isText {
			alone := function.Object{"metadata": function.Object{"annotations": function.Object{key: annotations[key]}}}
			_, _, err = unstructured.NestedStringMap(alone, "metadata", "annotations")
			path = append(path, key)
			break
		}
	}
	kind := (&unstructured.Unstructured{Object: m.object}).GroupVersionKind()
	return function.Failf(function.Failed, d.source().Locate(path), "invalid annotations in resource '%s resource-name=%v': %v", kind, annotations[nameAnnotation], err)
}

func (d document) syntaxFailure(number int, err error) *function.Failure {
	const doing = "cannot decode manifest: error converting YAML to JSON"
	var line int
	if _, scanErr := fmt.Sscanf(err.Error(), "yaml: line %d:", &line); scanErr != nil {
		return function.Failf(function.Failed, d.location(), "%s: %v", doing, err)
	}
	_, reason, _ := strings.Cut(strings.TrimPrefix(err.Error(), "yaml: "), ": ")
	// The parser counts lines from 0 where it misses a token.
	if strings.HasPrefix(reason, "did not find expected") {
		line++
	}
	offset := d.offset(line, 1)
	rest := d.out.printed[offset:]
	offset += len(rest) - len(strings.TrimLeft(rest, " "))
	return function.Failf(function.Failed, d.out.place(offset), "%s: yaml: document %d, line %d: %s", doing, number, line, reason)
}

// plain converts what the YAML parser returns as a trip through JSON would.
func plain(value any) (any, error) {
	var err error
	switch typed := value.(type) {
	case map[any]any:
		object := make(function.Object, len(typed))
		for key, item := range typed {
			if key == nil {
				return nil, errors.New("a key is null")
			}
			object[keyText(key)], err = plain(item)
			if err != nil {
				return nil, err
			}
		}
		return object, nil
	case []any:
		list := make([]any, len(typed))
		for i, item := range typed {
			list[i], err = plain(item)
			if err != nil {
				return nil, err
			}
		}
		return list, nil
	case function.Object:
		return function.Copy(typed), nil
	case string:
		return strings.ToValidUTF8(typed, "\uFFFD"), nil
	case int:
		return function.Copy[any](float64(typed)), nil
	case uint64:
		return float64(typed), nil
	case float64:
		if math.IsNaN(typed) || math.IsInf(typed, 0) {
			return nil, fmt.Errorf("json: unsupported value: %v", typed)
		}
		return function.Copy(value), nil
	}
	return value, nil
}

func keyText(key any) string {
	if number, isFloat := key.(float64); isFloat {
		return strconv.FormatFloat(number, 'g', -1, 32)
	}
	return fmt.Sprint(key)
}
