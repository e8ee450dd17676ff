package yamldoc

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

func TestValues(t *testing.T) {
	type object = map[string]any
	cases := map[string]struct {
		text    string
		dialect Dialect
		want    any
	}{
		"Kubernetes booleans": {"a: NO\nb: 'NO'\non: 1", Kubernetes, object{"a": false, "b": "NO", "true": int64(1)}},
		"core booleans":       {"a: NO\non: true", Core, object{"a": "NO", "on": true}},
		"numbers":             {"[0755, 1_000, 1.5, 2.0, 1.2.3, 2026-01-02, !!str 7]", Core, []any{int64(493), int64(1000), 1.5, int64(2), "1.2.3", "2026-01-02", "7"}},
		"merge keys":          {"a: &x {p: 1, q: 2}\nb: {q: 3, <<: *x}", Core, object{"a": object{"p": int64(1), "q": int64(2)}, "b": object{"p": int64(1), "q": int64(3)}}},
		"JSON with tabs":      {"{\n\t\"a\":\t[\"b\\/c\"]\n}", Core, object{"a": []any{"b/c"}}},
		"JSON's surrogates":   {`{"a": "\ud83d\ude00 \\ud83d\\ude00"}`, Core, object{"a": `😀 \ud83d\ude00`}},
		"odd spaces in text":  {"a: note:\u00a0x\nb: |\n  c:\u00a0d\n", Core, object{"a": "note:\u00a0x", "b": "c:\u00a0d\n"}},
		"a directive":         {"%YAML 1.1\n---\na: b\n", Core, object{"a": "b"}},
		"empty documents":     {"---\r\n# none\r\n---\r\na: b\r\n---\r\n", Core, object{"a": "b"}},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			doc, fault := ParseOne("f", []byte(c.text), c.dialect)
			if fault != nil {
				t.Fatal(fault)
			}
			if diff := cmp.Diff(c.want, doc.Value); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestFaultsCostOneDocument(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 10; i++ {
		bomb += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 10))
	}
	cases := map[string]struct{ text, want string }{
		"duplicate key":              {"a: 1\nb: 2\na: 3\n", `f:5:1: duplicate key "a": it is also on line 3`},
		"indentation":                {"a:\n  b: 1\n c: 2\n", "f:5:2: "},
		"no colon":                   {"a: 1\nb\n\nc: 2\n", "f:4:1: "},
		"unclosed quote":             {"a: 1\nb: \"x\nc: 2\n", "f:4:4: "},
		"alias bomb":                 {bomb, "aliases expand past the limit"},
		"starred text":               {"a: *k2Vd\n", "f:3:4: this alias has no anchor"},
		"odd space after a key":      {"a:\u00a01\nb:\u00a02\n\nc: 3\n", "f:3:3: here is a non-breaking space"},
		"odd space after every key":  {"a:\u00a01\nb:\u00a02\n", "f:3:3: here is a non-breaking space"},
		"odd space after a lone key": {"a:\n  b:\u00a01\n", "f:4:5: here is a non-breaking space"},
		"odd space before a colon":   {"a\u200b: 1\n", "f:3:2: here is an unusual space (U+200B)"},
		"odd indentation":            {"a:\n\u00a0\u00a0b: 1\n", "f:4:1: here is a non-breaking space"},
		"alias cycle":                {"a: &a [*a]\n", "nest deeper than the limit"},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			docs, faults := Parse("f", []byte("first: 1\n---\n"+c.text+"---\nlast: 1\n"), Core)
			if len(docs) != 2 || len(faults) != 1 || !strings.Contains(faults[0].Error(), c.want) {
				t.Errorf("got %d documents and %v, want 2 and %q", len(docs), faults, c.want)
			}
		})
	}
}

func TestTooManyValues(t *testing.T) {
	docs, faults := Parse("f", []byte("["+strings.Repeat("1,", maxMarks)+"]"), Core)
	if len(docs) != 0 || len(faults) != 1 || !strings.Contains(faults[0].Message, "limit") {
		t.Errorf("got %d documents and %v", len(docs), faults)
	}
}

func TestLocate(t *testing.T) {
	docs, _ := Parse("f", []byte("x: 1\n---\nbase: &b\n  é: \"véry\"\nspec:\n  <<: *b\n  list:\n  - name: one\n"), Core)
	for path, want := range map[string]string{
		"spec":              "f:5:1",
		"spec.é":            "f:4:6",
		"spec.list[0].name": "f:8:11",
		"spec.list[0].gone": "f:8:5",
	} {
		if got := docs[1].Locate(model.ParsePath(path)).String(); got != want {
			t.Errorf("%s is at %s, want %s", path, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("a: &x {b: [1, no]}\n---\nc: |\n  text\nd: {<<: [{e: 1}]}\n")
	f.Fuzz(func(t *testing.T, text string) {
		docs, faults := Parse("f", []byte(text), Kubernetes)
		for _, doc := range docs {
			if at := doc.Extent(model.Path{"a", "b", 0}); at.Line < 1 {
				t.Errorf("a value is at %v", at)
			}
		}
		for _, fault := range faults {
			if fault.Location.Line < 1 {
				t.Errorf("a fault has no line: %v", fault)
			}
		}
	})
}

func TestCompactDocumentsKeepTheirPlaces(t *testing.T) {
	text := []byte("a: 1\n---\n# second\nbase: &base {size: 2}\nlist:\n- <<: *base\n  text: |\n    one\n    two\n")
	whole, _ := Parse("a.yaml", text, Core)
	compact, _ := ParseCompact("a.yaml", text, Core)
	places := func(d *Doc, path model.Path) [5]model.Location {
		return [5]model.Location{d.Locate(path), d.LocateKey(path), d.Extent(path), d.TextPlace(path, 2), d.Sub(path...).Locate(nil)}
	}
	for _, path := range []model.Path{nil, {"list"}, {"list", 0, "size"}, {"list", 0, "text"}} {
		if got, want := places(compact[1], path), places(whole[1], path); got != want {
			t.Errorf("%s: got %v, want %v", path, got, want)
		}
	}
}

func TestPlacesInALongMapping(t *testing.T) {
	var text strings.Builder
	text.WriteString("shared: &shared {inherited: 1}\nlong:\n  <<: *shared\n  on: 1\n")
	for i := range 200 {
		fmt.Fprintf(&text, "  key%d: 1\n", i)
	}
	doc, fault := ParseOne("a.yaml", []byte(text.String()), Kubernetes)
	if fault != nil {
		t.Fatal(fault)
	}
	for key, want := range map[string]int{"key0": 5, "key199": 204, "true": 4, "inherited": 1, "absent": 2} {
		if got := doc.Sub("long").Locate(model.Path{key}).Line; got != want {
			t.Errorf("%s is on line %d, want %d", key, got, want)
		}
	}
}
