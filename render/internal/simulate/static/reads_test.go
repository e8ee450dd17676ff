package static_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate/static"
)

func read(template string) *static.Reads {
	program := &function.Program{Text: template, Locate: func(offset int) model.Location {
		return model.Location{File: "t", Line: 1 + strings.Count(template[:offset], "\n")}
	}}
	return static.Analyze(&run.Composition{Steps: []*run.Step{{Builtin: run.GoTemplating, Outline: function.Outline{Program: program}}}}, nil)
}

func TestFollowsObservedValues(t *testing.T) {
	tests := map[string]string{
		`{{ .observed.resources.db.resource.status.atProvider.id }}`:                                            "db status.atProvider.id",
		`{{ $n := "db" }}{{ (getComposedResource $ $n).status.url }}`:                                           "db status.url",
		`{{ with index .observed.resources (print "a" 1) }}{{ .resource.status.url }}{{ end }}`:                 "* status.url",
		`{{ dig "db" "resource" "status" "ids" list (.observed.resources | default dict) }}`:                    "db status.ids array",
		`{{ range .observed.resources.db.resource.status.zones }}{{ .name }}{{ end }}`:                          "db status.zones.*.name",
		`{{ eq (.observed.resources.db.resource.status.phase | lower) "up" }}`:                                  "db status.phase string [up]",
		`{{ define "u" }}{{ .r.status.url }}{{ end }}{{ include "u" (dict "r" (getComposedResource . "db")) }}`: "db status.url",
		`{{ $s := dict }}{{ if true }}{{ $s = .observed.resources.db.resource.status }}{{ end }}{{ $s.url }}`:   "db status.url",
	}
	for template, want := range tests {
		var got []string
		for _, r := range read(template).Observed {
			got = append(got, strings.TrimRight(fmt.Sprintf("%s %s %s %v", r.Resource, r.Path, r.Type, r.Choices), "[] "))
		}
		if !slices.Contains(got, strings.TrimRight(want, "]")) {
			t.Errorf("%s reads %q, without %q", template, got, want)
		}
	}
}

func TestExactLines(t *testing.T) {
	set := read(`{{ .observed.composite.resource.spec.size }}
{{ $seen := "no" }}{{ $all := dict }}
{{ if .observed.resources.db }}{{ $seen = "yes" }}{{ $_ := set $all "db" 1 }}{{ end }}
{{ $seen }}
{{ len $all }}
{{ .observed.composite.resource.status.url }}
{{ (index .extraResources.zone.items 0).resource.status.id }}`)
	exact := func(observed bool) (lines []int) {
		for line := 1; line <= 7; line++ {
			if set.Exact(model.Location{File: "t", Line: line}, observed) {
				lines = append(lines, line)
			}
		}
		return lines
	}
	if diff := cmp.Diff([][]int{{1, 2, 3, 4, 5, 6}, {1, 2}}, [][]int{exact(false), exact(true)}); diff != "" {
		t.Errorf("exact lines on the first and on later passes (-want +got):\n%s", diff)
	}
}

func TestWhatIsStoredInADictIsNotExact(t *testing.T) {
	const id = ".observed.resources.db.resource.status.id"
	for _, store := range []string{
		`{{ $_ := set $state.db "id" ` + id + ` }}`,
		`{{ $db := $state.db | default dict }}{{ $_ := set $db "id" ` + id + ` }}`,
		`{{ $_ := set (index $state "db") (print "i" "d") ` + id + ` }}`,
		`{{ $_ := mergeOverwrite $state (dict "db" (dict "id" ` + id + `)) }}`,
		`{{ $_ := merge $state .observed.resources.db.resource.status }}`,
		`{{ $state = dict "db" (dict "id" ` + id + `) }}`,
		`{{ define "s" }}{{ $_ := set .to "id" .id }}{{ end }}{{ include "s" (dict "to" $state.db "id" ` + id + `) }}`,
		`{{ $_ := set $state "db" (fromYaml "{}") }}{{ $_ := set $state.db "id" ` + id + ` }}`,
		`{{ $_ := set $state.db "self" $state }}{{ if ` + id + ` }}{{ $_ := set $state.db.self.db "id" 1 }}{{ end }}`,
	} {
		set := read(`{{ $state := dict "db" (dict "port" 1) }}` + store + "\n{{ $state.db.id }}\n{{ toYaml $state }}")
		for line := 2; line <= 3; line++ {
			if set.Exact(model.Location{File: "t", Line: line}, true) {
				t.Errorf("line %d is exact after %s", line, store)
			}
		}
	}
}

func TestTemplatesThatIncludeEachOtherEnd(t *testing.T) {
	var template strings.Builder
	for i := range 40 {
		fmt.Fprintf(&template, `{{ define "%d" }}{{ include "%d" . }}{{ include "%[2]d" . }}{{ include "0" . }}{{ end }}`, i, i+1)
	}
	if !read(template.String() + `{{ include "0" . }}`).Loose {
		t.Error("what was not followed must make the set loose")
	}
}
