package ignore

import (
	"strings"
	"testing"
)

// In these texts, "@" is an ignore comment's words, and a line that it covers ends in "~".
func TestExtent(t *testing.T) {
	for name, c := range map[string]struct{ file, text string }{
		"an HCL block":       {"a.tf", "a = 1\n# @~\n# more~\nresource \"a\" \"b\" {~\n  x = \"}\" # }~\n  y = <<EOT~\n}~\nEOT~\n}~\nb = 2"},
		"an HCL attribute":   {"a.tf", "r {\n  // @~\n  a = [~\n  ]~\n  b = 2\n}"},
		"a trailing comment": {"a.tf", "a = 1 # @~\nb = 2"},
		"a blank line after": {"a.tf", "# @~\n\nb = 2"},
		"a call":             {"a.ts", "/* @ */~\nnew Queue(`a)~\n`, {~\n})~\n  .then(x);~\nnext();"},
		"a Python loop":      {"a.py", "# @~\nfor a in b:~\n    f(a, '''~\n)''')~\n~\n    g(a)~\nh()"},
		"a YAML item":        {"a.yaml", "list:\n# @~\n- name: a~\n  base: {}~\n- name: b"},
		"a YAML key's list":  {"a.yaml", "x: 1\n# @~\nlist:~\n- a~\n- b~\nnext: 1"},
		"a YAML document":    {"a.yaml", "---\n# @~\napiVersion: v1~\nspec:~\n  a: 1~\n---\nkind: B"},
		"a template":         {"a.yaml", "t: |\n  {{/* @ */}}~\n  key: {{ now }}~\n  other: 1"},
	} {
		t.Run(name, func(t *testing.T) {
			text := strings.NewReplacer("@", Marker+" some-rule it is meant", "~", "").Replace(c.text)
			comments := Find(c.file, strings.Split(text, "\n"))
			if len(comments) != 1 || comments[0].Reason != "it is meant" {
				t.Fatalf("got %+v", comments)
			}
			for i, line := range strings.Split(c.text, "\n") {
				if got := comments[0].Covers("some-rule", i+1); got != strings.HasSuffix(line, "~") {
					t.Errorf("line %d: covered is %v", i+1, got)
				}
			}
		})
	}
}

func TestWhatSilencesNothing(t *testing.T) {
	for _, line := range []string{
		"a = 1 # " + Marker + " some-rule",
		"a = 1 # " + Marker + " other-rule why",
		`a = "# ` + Marker + ` some-rule why"`,
		"a = 1 # see " + Marker + " some-rule why",
		"a = 1 # " + Marker + "d some-rule why",
	} {
		for _, comment := range Find("a.tf", []string{line}) {
			if comment.Covers("some-rule", 1) {
				t.Errorf("%s silences the rule", line)
			}
		}
	}
}

func FuzzFind(f *testing.F) {
	f.Add("# " + Marker + " a b\nx = <<A\n\"\\\nA\n/* (")
	f.Fuzz(func(t *testing.T, text string) {
		lines := strings.Split(text, "\n")
		for _, file := range []string{"a.tf", "a.py", "a.ts", "a.yaml"} {
			for _, comment := range Find(file, lines) {
				if comment.Last < comment.Line || comment.Last > len(lines) {
					t.Errorf("%s: %+v is not within %d lines", file, comment, len(lines))
				}
			}
		}
	})
}
