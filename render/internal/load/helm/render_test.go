package helm

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/internal/source/sourcetest"
	"github.com/iac-advisor/iac-advisor/internal/tooltest"
	"github.com/iac-advisor/iac-advisor/internal/yamldoc"
)

const description = "-- chart/Chart.yaml --\n{apiVersion: v2, name: c, version: 1.0.0}\n"

func runHelm(t *testing.T, tree *source.Tree, arguments ...string) ([]byte, error) {
	t.Helper()
	command := exec.CommandContext(t.Context(), tooltest.Need(t, "helm"), arguments...)
	command.Dir, command.Env = tree.Root, []string{"HOME=" + t.TempDir()}
	return command.Output()
}

func addObject(t *testing.T, objects map[string]any, text []byte) {
	t.Helper()
	var object map[string]any
	if err := yaml.Unmarshal(text, &object); err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	if name, found := (model.Path{"metadata", "name"}).In(object); found {
		objects[fmt.Sprint(object["kind"], "/", name)] = object
	}
}

func TestAgainstHelm(t *testing.T) {
	archive, err := os.ReadFile("testdata/umbrella.txtar")
	if err != nil {
		t.Fatal(err)
	}
	// Text that does not compress makes the archive a large one, of which the file is not at the start.
	noise := make([]byte, 2*largeArchive)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	tree := sourcetest.Tree(t, fmt.Sprintf("%s-- packed/noise --\n%x", archive, noise))
	if _, err := runHelm(t, tree, "package", "packed", "--destination", "chart/charts"); err != nil {
		t.Fatal(err)
	}
	tree.ForgetDisk()
	packed, _ := tree.Read("chart/charts/packed-2.0.0.tgz")
	for word, want := range map[string]bool{"Queue": true, "Bucket": false} {
		if got := ArchiveHolds(packed, func(text []byte) bool { return strings.Contains(string(text), word) }); got != want {
			t.Errorf("the archive holds %s: %t", word, got)
		}
	}
	c := Read(tree, "chart")
	for _, values := range []string{"chart/values.yaml", "chart/values-prod.yaml"} {
		printed, err := runHelm(t, tree, "template", "chart", "--values", values)
		output := c.Render(Release{Values: []*Values{ReadValues(tree, values)}})
		if err != nil || output.Failure != nil {
			t.Fatalf("helm ends with %v, and we with %v", err, output.Failure)
		}
		want, got := map[string]any{}, map[string]any{}
		for _, document := range yamldoc.Split(printed) {
			addObject(t, want, document.Text)
		}
		for _, document := range output.Documents {
			addObject(t, got, document.Text)
		}
		if diff := cmp.Diff(want, got); diff != "" || len(want) < 4 {
			t.Errorf("%s gives %d objects:\n%s", values, len(want), diff)
		}
	}
}

func TestFailuresAgainstHelm(t *testing.T) {
	const template = "-- chart/templates/a.yaml --\nkind: A\n"
	const schema = "-- chart/values.schema.json --\n" + `{"additionalProperties": false, "properties": {"size": {"type": "integer"}}}` + "\n"
	for archive, want := range map[string]string{
		template + "a: {{ if }}\n": "certain chart/templates/a.yaml:2 missing value for if",
		template + "{{ range . }}\n\nb: {{ getResourceCondition }}{{ end }}\n": `certain chart/templates/a.yaml:4 function "getResourceCondition" not defined`,
		template + "a: {{ env \"HOME\" }}\n":                                   `certain chart/templates/a.yaml:2 function "env" not defined`,
		template + "a: {{ include \"gone\" . }}\n":                             `certain chart/templates/a.yaml:2 no template "gone"`,
		template + "a: {{ .Values.a.b }}\n":                                    "open chart/templates/a.yaml:2 nil pointer evaluating interface {}.b",
		template + "{{ fail \"give\\n  a region\" }}\n":                        "open chart/templates/a.yaml:2 give a region",
		"-- chart/given.yaml --\na: 1\nb: c: d\n":                              "certain chart/given.yaml:2",
		schema + "-- chart/given.yaml --\n\nsize: hunter2\n":                   "certain chart/given.yaml:2 the value size does not fit values.schema.json",
		schema + "-- chart/given.yaml --\nsize: 1\nsise: 2\n":                  "certain chart/given.yaml:2 values.schema.json allows no value sise",
	} {
		tree := sourcetest.Tree(t, description+"-- chart/given.yaml --\n"+archive)
		if _, err := runHelm(t, tree, "template", "chart", "--values", "chart/given.yaml"); err == nil {
			t.Errorf("Helm renders %s", archive)
		}
		f := Read(tree, "chart").Render(Release{Values: []*Values{ReadValues(tree, "chart/given.yaml")}}).Failure
		if f == nil {
			t.Fatalf("we render %s", archive)
		}
		certainty := map[bool]string{true: "certain", false: "open"}[f.Certain]
		if got := fmt.Sprintf("%s %s:%d %s", certainty, f.At.File, f.At.Line, f.Message); !strings.HasPrefix(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestChartsThatExplodeAreRefused(t *testing.T) {
	for _, template := range []string{
		`{{ range 1000000000000 }}{{ end }}`,
		`{{ tpl "{{ range 1000000000000 }}{{ end }}" . }}`,
		`{{ until 1000000000 }}`,
		`{{ repeat 2000000000 "ab" }}`,
		`{{ $a := "a" }}{{ range 99 }}{{ $a = print $a $a }}{{ end }}`,
		`{{ $a := list 1 }}{{ range 99 }}{{ $a = list $a $a }}{{ end }}{{ toYaml $a }}`,
		`{{ define "b" }}{{ . }}{{ . }}{{ end }}{{ $a := "a" }}{{ range 99 }}{{ $a = include "b" $a }}{{ end }}`,
		`{{ define "b" }}{{ template "b" }}{{ end }}{{ template "b" }}`,
		`{{ $_ := set . "t" "{{ tpl .t . }}" }}{{ tpl .t . }}`,
		`{{ $a := dict }}{{ $_ := set $a "a" $a }}{{ deepCopy $a }}`,
	} {
		tree := sourcetest.Tree(t, description+"-- chart/templates/a.yaml --\n"+template)
		if f := Read(tree, "chart").Render(Release{}).Failure; f == nil || !f.PastLimit || f.Certain {
			t.Errorf("%s: got %+v", template, f)
		}
	}
	cycle := sourcetest.Tree(t, "-- chart/Chart.yaml --\n{apiVersion: v2, name: c, version: 1.0.0, dependencies: [{name: c, repository: 'file://.'}]}")
	if f := Read(cycle, "chart").Render(Release{}).Failure; f == nil || f.Message != errTooLarge.Error() {
		t.Errorf("a chart that needs itself: got %+v", f)
	}
}

func parseDocument(t *testing.T, d *Document) *yamldoc.Doc {
	t.Helper()
	doc, fault := yamldoc.ParseOne(d.Template, d.Text, yamldoc.Helm)
	if fault != nil {
		t.Fatal(fault)
	}
	if variant, _ := yamldoc.ParseOne(d.Template, d.Variant, yamldoc.Helm); d.Variant != nil {
		doc.Value = WithUnknowns(doc.Value, variant.Value)
	}
	return doc.Moved(d.Template, d.Move)
}

func TestPlaces(t *testing.T) {
	archive := description + `-- chart/values.yaml --
tags: {team: a, cost: b}
-- chart/files/body.gotmpl --
first: {{ .observed }}

{{- if .a }}
second: 2
-- chart/templates/_helpers.tpl --
{{- define "labels" -}}
owner: shop
chart: {{ .Chart.Name }}
tier: cold
{{ printf "%s: here" "made" }}
{{- end }}
-- chart/templates/a.yaml --
{{- range list 1 2 }}
---
kind: Bucket
{{- if eq . 1 }}
region: eu
{{- else }}
region: eu
{{- end }}
größe: {{ . }}
labels:
  {{- include "labels" $ | nindent 2 }}
tags: {{- toYaml $.Values.tags | nindent 2 }}
body: |
  {{- $.Files.Get "files/body.gotmpl" | nindent 2 }}
quoted: |
  {{ ` + "`{{ if .a }}\n  b: c\n  {{ end }}`" + ` }}
{{- end }}
`
	for _, ending := range []string{"\n", "\r\n"} {
		tree := sourcetest.Tree(t, archive)
		text, _ := tree.Read("chart/templates/a.yaml")
		tree = tree.With(map[string][]byte{"chart/templates/a.yaml": []byte(strings.ReplaceAll(string(text), "\n", ending))})
		doc := parseDocument(t, Read(tree, "chart").Render(Release{}).Documents[1])
		for path, want := range map[string]string{
			"kind": "a.yaml:3:7", "region": "a.yaml:7:9", "größe": "a.yaml:9:8", "labels.chart": "_helpers.tpl:3:1", "tags.team": "a.yaml:12:7",
			"labels.made": "a.yaml:11:3",
		} {
			if got := doc.Locate(model.ParsePath(path)).String(); got != "chart/templates/"+want {
				t.Errorf("%s is at %s, want %s", path, got, want)
			}
		}
		body, quoted := doc.TextPlace(model.Path{"body"}, 3), doc.TextPlace(model.Path{"quoted"}, 2)
		if body.String() != "chart/files/body.gotmpl:3:1" || quoted.String() != "chart/templates/a.yaml:17:3" {
			t.Errorf("lines of the texts are at %s and %s", body, quoted)
		}
	}
}

func TestWhatTheInstallationDecidesIsUnknown(t *testing.T) {
	const template = `password: {{ randAlphaNum 8 | b64enc }}
created: {{ now | quote }}
size: {{ required "give a size" .Values.disk.size | int }}
again: "{{ .Values.disk.size }}"
region: {{ .Values.region }}
name: logs{{ .Values.region }}
typo: {{ .Values.regoin }}
filled: {{ tpl "{{ .Values.global.team }}-logs" . }}
`
	render := func(above string) (map[string]any, *Output) {
		tree := sourcetest.Tree(t, description+"-- chart/values.yaml --\n{disk: {}, global: {}, region: ''}\n-- chart/templates/a.yaml --\n"+above+template)
		output := Read(tree, "chart").Render(Release{})
		fields, _ := parseDocument(t, output.Documents[0]).Value.(map[string]any)
		return fields, output
	}
	got, output := render("")
	if later, _ := render("{{ $_ := randAlpha 3 }}\n"); !cmp.Equal(got, later) {
		t.Errorf("another random call changes the values: %s", cmp.Diff(got, later))
	}
	for _, random := range []string{"password", "created"} {
		if !strings.HasPrefix(fmt.Sprint(got[random]), "${") {
			t.Errorf("%s is %v", random, got[random])
		}
		delete(got, random)
	}
	want := map[string]any{
		"size": "${0}", "again": "__VALUE_DISK_SIZE__", "region": "__VALUE_REGION__", "name": "logs", "typo": nil, "filled": "__VALUE_GLOBAL_TEAM__-logs",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if len(output.Required) != 1 || output.Required[0].Name != "disk.size" || output.Required[0].At.Line != 3 {
		t.Errorf("it requires %v", output.Required)
	}
}
