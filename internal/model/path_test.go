package model

import (
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestPathText(t *testing.T) {
	for text, path := range map[string]Path{
		"spec.ports[0].name":       {"spec", "ports", 0, "name"},
		"tags[kubernetes.io/role]": {"tags", "kubernetes.io/role"},
		"tags.0":                   {"tags", "0"},
		`tags["a[b]"].c`:           {"tags", "a[b]", "c"},
	} {
		if got := path.String(); got != text {
			t.Errorf("%#v is written %s, want %s", path, got, text)
		}
		if diff := cmp.Diff(path, ParsePath(text)); diff != "" {
			t.Errorf("%s: %s", text, diff)
		}
	}
}

func TestAnyPathSurvivesItsText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "0", ".", "[", "]", `"`, `\`, " ", "é", "*"}
	for range 2000 {
		var path Path
		for range 1 + random.IntN(4) {
			key := ""
			for range random.IntN(4) {
				key += pieces[random.IntN(len(pieces))]
			}
			path = append(path, []any{key, key, random.IntN(12)}[random.IntN(3)])
		}
		if diff := cmp.Diff(path, ParsePath(path.String())); diff != "" {
			t.Fatalf("%s: %s", path, diff)
		}
	}
}

func FuzzParsePath(f *testing.F) {
	f.Add(`a.b[0]["c]"][d.e]`)
	f.Fuzz(func(t *testing.T, text string) {
		path := ParsePath(text)
		if diff := cmp.Diff(path, ParsePath(path.String())); diff != "" {
			t.Error(diff)
		}
	})
}
