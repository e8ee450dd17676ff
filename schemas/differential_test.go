package schemas

import (
	"errors"
	"fmt"
	"iter"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/tooltest"
	"github.com/iac-advisor/iac-advisor/schemas/internal/apiserver"
)

const crdCollection = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"

// TestAgainstAPIServer edits valid objects in every way of a fixed list, at every field, and asks
// both the real server and this package about each. It states no expected verdict.
func TestAgainstAPIServer(t *testing.T) {
	tooltest.Need(t, "etcd")
	tooltest.Need(t, "kube-apiserver")
	server, err := apiserver.Start(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer server.Stop()
	// These go first: once the legacy XRD's CRD is installed, the server refuses it as a duplicate.
	t.Run("XRDs", func(t *testing.T) { compareXRDs(t, server) })
	t.Run("XRs and claims", func(t *testing.T) {
		for _, sample := range [][2]string{{everyKeyword, everyField}, {legacyXRD, legacyClaim}, {legacyXRD, legacyXR}} {
			compareComposites(t, server, Define(parse(t, sample[0])), parse(t, sample[1]))
		}
	})
	t.Run("native kinds", func(t *testing.T) {
		for _, sample := range nativeObjects {
			compareNative(t, server, parse(t, sample))
		}
	})
}

type removal struct{}

var replacements = []any{
	removal{}, nil, "", "x", "Not Valid!", int64(0), int64(-1), int64(50), int64(1 << 40), 1.5, true, false,
	[]any{}, []any{"x", "x"}, []any{nil}, map[string]any{}, map[string]any{"x": "x"},
}

// edits yields an object, and then copies of it with one field removed, replaced or added.
func edits(object map[string]any) iter.Seq2[string, map[string]any] {
	return func(yield func(string, map[string]any) bool) {
		yield("unchanged", object)
		for _, path := range pathsIn(nil, object) {
			if name := path.String(); name == "apiVersion" || name == "kind" {
				continue
			}
			for _, value := range replacements {
				yield(fmt.Sprintf("%s = %#v", path, value), edited(object, path, value))
			}
			if _, isObject := valueAt(object, path...).(map[string]any); isObject {
				yield(path.String()+" gains a field", edited(object, path.Child("added"), "x"))
			}
		}
	}
}

func pathsIn(at model.Path, value any) []model.Path {
	var paths []model.Path
	add := func(step any) {
		paths = append(append(paths, at.Child(step)), pathsIn(at.Child(step), valueAt(value, step))...)
	}
	object, _ := value.(map[string]any)
	for _, key := range sortedKeys(object) {
		add(key)
	}
	for i := range listAt(value) {
		add(i)
	}
	return paths
}

func edited(object map[string]any, path model.Path, value any) map[string]any {
	object = copyObject(object)
	_, remove := value.(removal)
	switch parent := valueAt(object, path[:len(path)-1]...).(type) {
	case map[string]any:
		key, _ := path[len(path)-1].(string)
		parent[key] = value
		if remove {
			delete(parent, key)
		}
	case []any:
		index, _ := path[len(path)-1].(int)
		if remove {
			return edited(object, path[:len(path)-1], slices.Delete(parent, index, index+1))
		}
		parent[index] = value
	}
	return object
}

// ask returns what the server would store, or its refusal.
func ask(t *testing.T, server *apiserver.Server, collection string, object any) (map[string]any, *apiserver.Refusal) {
	t.Helper()
	stored, err := server.Try(t.Context(), collection, object)
	refusal, refused := errors.AsType[*apiserver.Refusal](err)
	if err != nil && (!refused || refusal.Code == http.StatusNotFound) {
		t.Fatal(err)
	}
	return stored, refusal
}

func install(t *testing.T, server *apiserver.Server, crd any, kind *Type) string {
	t.Helper()
	if err := server.Create(t.Context(), crdCollection, crd); err != nil {
		t.Fatal(err)
	}
	collection := apiserver.Collection(kind.APIVersion, kind.Plural, kind.Scope == Namespaced)
	for server.Get(t.Context(), collection, nil) != nil {
		time.Sleep(50 * time.Millisecond)
	}
	// The server holds each request to a CRD that is younger than this for two seconds.
	time.Sleep(5 * time.Second)
	return collection
}

func derived(d *Definition, claim bool) (any, error) {
	crd, err := d.derive(claim)
	if err == nil {
		crd.OwnerReferences = nil
	}
	return crd, err
}

// isListForText finds the server's one oversight that we do not copy: it takes a list for a
// string that has a format.
func isListForText(kind *Type, violations []Violation) bool {
	return slices.ContainsFunc(violations, func(v Violation) bool {
		schema, _ := kind.Schema().At(v.Path)
		return v.Got == typeNoun("array") && schema.Type == "string" && schema.Format != ""
	})
}

// isNameless finds what we accept by design: Crossplane names what it composes.
func isNameless(object map[string]any) bool { return textAt(object, "metadata", "name") == "" }

func compareComposites(t *testing.T, server *apiserver.Server, d *Definition, sample map[string]any) {
	t.Helper()
	kind := d.Type("v1", textAt(sample, "kind"))
	crd, err := derived(d, kind.Claim)
	if err != nil {
		t.Fatal(err)
	}
	collection, tally := install(t, server, crd, kind), map[bool]int{}
	for name, object := range edits(sample) {
		violations := kind.Validate(object, nil)
		if isNameless(object) || isListForText(kind, violations) {
			continue
		}
		stored, refusal := ask(t, server, collection, object)
		tally[refusal != nil]++
		if (refusal != nil) != (len(violations) > 0) {
			t.Errorf("%s, %s: the server says %v, and we say %v", kind.Kind, name, refusal, violations)
		} else if diff := cmp.Diff(model.Copy(stored["spec"], decodedNumber), kind.Default(object)["spec"]); refusal == nil && diff != "" && !strings.HasPrefix(name, "spec.template.metadata") {
			t.Errorf("%s, %s: the defaults differ (-server +ours):\n%s", kind.Kind, name, diff)
		}
	}
	report(t, kind.Kind, tally)
}

// compareNative cannot ask for equal verdicts, since Kubernetes checks its own kinds in Go code.
// The server must refuse whatever we do, and we whatever it cannot decode.
func compareNative(t *testing.T, server *apiserver.Server, sample map[string]any) {
	t.Helper()
	kind := Builtin(textAt(sample, "apiVersion"), textAt(sample, "kind"))
	tally := map[bool]int{}
	for name, object := range edits(sample) {
		violations := kind.Validate(object, nil)
		if isListForText(kind, violations) {
			continue
		}
		_, refusal := ask(t, server, apiserver.Collection(kind.APIVersion, kind.Plural, true), object)
		tally[len(violations) > 0]++
		undecodable := refusal != nil && refusal.Code == http.StatusBadRequest
		if len(violations) > 0 && refusal == nil || len(violations) == 0 && undecodable {
			t.Errorf("%s, %s: the server says %v, and we say %v", kind.Kind, name, refusal, violations)
		}
	}
	report(t, kind.Kind, tally)
}

func compareXRDs(t *testing.T, server *apiserver.Server) {
	t.Helper()
	kind := Builtin("apiextensions.crossplane.io/v1", "CompositeResourceDefinition")
	group, version := SplitAPIVersion(kind.APIVersion)
	collection := install(t, server, map[string]any{
		"metadata": map[string]any{"name": kind.Plural + "." + group},
		"spec": map[string]any{
			"group": group, "scope": kind.Scope, "names": map[string]any{"kind": kind.Kind, "plural": kind.Plural},
			"versions": []any{map[string]any{
				"name": version, "served": true, "storage": true,
				"schema": map[string]any{"openAPIV3Schema": builtinSchema(group + "." + version + "." + kind.Kind)},
			}},
		},
	}, kind)
	tally := map[bool]int{}
	for name, xrd := range edits(parse(t, legacyXRD)) {
		// Crossplane's controller is what needs the referenceable version to be served.
		if isNameless(xrd) || name == "spec.versions[0].served = false" {
			continue
		}
		refusal, faults := xrdRefusal(t, server, collection, xrd), XRDFaults(xrd, nil)
		tally[refusal != nil]++
		if (refusal != nil) != (len(faults) > 0) {
			t.Errorf("%s: the server says %v, and we say %v", name, refusal, faults)
		}
	}
	report(t, "XRD", tally)
}

func xrdRefusal(t *testing.T, server *apiserver.Server, collection string, xrd map[string]any) error {
	t.Helper()
	if _, refusal := ask(t, server, collection, xrd); refusal != nil {
		return refusal
	}
	d := Define(xrd)
	if d == nil {
		return errors.New("it defines nothing")
	}
	for _, claim := range slices.Compact([]bool{false, valueAt(xrd, "spec", "claimNames") != nil}) {
		crd, err := derived(d, claim)
		if err != nil {
			return err
		}
		if _, refusal := ask(t, server, crdCollection, crd); refusal != nil {
			return refusal
		}
	}
	return nil
}

func report(t *testing.T, kind string, tally map[bool]int) {
	t.Helper()
	t.Logf("%s: %d accepted, %d refused", kind, tally[false], tally[true])
	if tally[false] == 0 || tally[true] == 0 {
		t.Errorf("%s: every edit got the same verdict, so the sample proves nothing", kind)
	}
}
