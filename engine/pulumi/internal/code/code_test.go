package code

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source/sourcetest"
)

func index(t *testing.T, archive string) *Index {
	t.Helper()
	tree := sourcetest.Tree(t, archive)
	return New(tree, tree.Files())
}

func TestFieldsAreFoundInsideTheCall(t *testing.T) {
	for _, test := range []struct{ file, text, field, want string }{
		{"a.ts", "new Q('q', {\n  tags: { name: 'x)' }, // name: y\n  name: 'z',\n});", "name", "a.ts:3:3"},
		{"a.ts", "new Q('q', {\n  tags: { name: 'x' },\n  name,\n});", "tags.name", "a.ts:2:11"},
		{"a.ts", "new Q('name', args);\nconst other = { name: 1 };", "name", "a.ts:1:1"},
		{"a.ts", "new Q('q', { tags: { name: 1 }, ...rest });", "name", "a.ts:1:1"},
		{"a.py", "q = Q(\n    'q',\n    name_prefix='é',  # )\n    tags={'A': 1})", "tags.A", "a.py:4:11"},
		{"a.py", "q = Q('é', name_prefix='x')", "namePrefix", "a.py:1:12"},
		{"a.go", "q, err := NewQ(ctx, \"q\", &Args{\n\tName: x,\n})", "name", "a.go:2:2"},
	} {
		call := index(t, "-- "+test.file+" --\n"+test.text+"\n").Call(test.file, 1, 0)
		if got := call.Locate(model.ParsePath(test.field)).String(); got != test.want {
			t.Errorf("%s in %q is at %s, want %s", test.field, test.text, got, test.want)
		}
	}
}

func TestCallNaming(t *testing.T) {
	x := index(t, "-- main.go --\n// \"jobs\"\nNewQ(ctx, \"jobs-dead\", nil)\nNewQ(ctx, \"jobs\", &Args{\n\tName: x,\n})\n")
	if got := x.CallNaming("jobs").Locate(model.Path{"name"}).String(); got != "main.go:4:2" {
		t.Errorf("the field is at %s", got)
	}
	if got := x.CallNaming("mail").Location; got.File != "" {
		t.Errorf("a name that is not written is at %s", got)
	}
}

func TestExport(t *testing.T) {
	for text, want := range map[string]string{
		"// export const url = 1;\nexport const urls = 1;\nexport const url = 2;": "index.ts:3:14",
		"pulumi.export(\n  'url', 1)":                       "index.ts:2:4",
		"export = async () => {\n  return { id, url };\n};": "index.ts:2:16",
		"\nexports[name] = 1;":                              "index.ts:1:1",
	} {
		if got := index(t, "-- index.ts --\n"+text+"\n").Export("url").String(); got != want {
			t.Errorf("in %q it is at %s, want %s", text, got, want)
		}
	}
}

func TestConfigReads(t *testing.T) {
	got := index(t, `-- main.py --
c.require("a"), c.require_secret_int('b'), c.requireObject<string[]>("c"), c.get_bool("d"), c.require_bool("d"), require("fs")
config.get("e") or 1
`).ConfigReads()
	want := map[string]ConfigRead{"a": {Type: "string"}, "b": {Type: "number"}, "c": {Type: "object"}, "d": {Type: "boolean", Optional: true}}
	want["e"] = ConfigRead{Type: "string", Optional: true, Defaulted: true, OfConfig: true}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestOnlyLockFilesAreLeftOut(t *testing.T) {
	x := index(t, "-- blockStorage.ts --\n-- locks.py --\n-- package-lock.json --\n-- pnpm-lock.yaml --\n-- blocklist.yaml --\n")
	if diff := cmp.Diff([]string{"blockStorage.ts", "locks.py", "blocklist.yaml"}, x.names); diff != "" {
		t.Error(diff)
	}
}
