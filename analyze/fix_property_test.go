package analyze_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/rogpeppe/go-internal/txtar"
	"go.yaml.in/yaml/v3"

	"github.com/iac-advisor/iac-advisor/analyze"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// In a template, NAME is renamed by the change, a word between ‹ and › may get a slip, and ID differs by project.
var (
	hclTemplates = []string{
		"terraform {\n  required_version = \">= 1.11\"\n  backend \"s3\" {\n    bucket = \"state\"\n    key    = \"ID\"\n    region = \"eu-west-1\"\n  }\n}",
		`variable "db_password" { type = string }`,
		"variable \"api_token\" {\n  description = \"clé 😀\"\n}\n\noutput \"header\" {\n  value = \"Bearer ${var.api_token}\"\n}",
		"resource \"aws_s3_bucket\" \"NAME\" {\n  bucket = \"ID\"\n}",
		"resource \"aws_sqs_queue\" \"NAME\" {\n  for_each = toset([\"é\", \"b\"])\n  tags     = { team = each.key }\n}",
		"locals {\n  retention = 60\n}\n\nresource \"aws_sqs_queue\" \"jobs\" {\n  ‹delay_seconds› = local.‹retention›\n  tags = { \"é😀\" = ‹lower›(\"A\") }\n}",
	}
	yamlTemplates = []string{
		"  NAME:\n    type: aws:sqs:Queue\n    properties:\n      tags: {team: é😀}",
		"  NAME-topic: {type: aws:sns:Topic, options: {protect: false}}",
		"  jobs:\n    type: aws:sqs:Queue\n    properties:\n      ‹delaySeconds›: 5",
	}
)

// A writer makes files as people differ in writing them.
type writer struct{ *rand.Rand }

func (w writer) chance() bool { return w.IntN(3) == 0 }

// compose joins some templates, with a numbered comment around many of the lines.
func (w writer) compose(templates []string) string {
	var lines []string
	for _, i := range w.Perm(len(templates))[:1+w.IntN(len(templates))] {
		for line := range strings.SplitSeq(templates[i]+"\n", "\n") {
			if w.chance() {
				line += fmt.Sprintf(" # naïve %d", len(lines))
			}
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

func (w writer) mistype(text string) string {
	parts := strings.FieldsFunc(" "+text, func(r rune) bool { return r == '‹' || r == '›' })
	for i := 1; i < len(parts); i += 2 {
		word, at := parts[i], 1+w.IntN(len(parts[i])-2)
		slips := []string{word, word[:at] + word[at+1:], word[:at] + word[at:at+1] + word[at:], word[:at] + word[at+1:at+2] + word[at:at+1] + word[at+2:]}
		parts[i] = slips[w.IntN(len(slips))]
	}
	return strings.Join(parts, "")[1:]
}

// project returns the two revisions of a file.
func (w writer) project(id string) []txtar.File {
	name, text := id+"/main.tf", w.compose(hclTemplates)
	switch w.IntN(4) {
	case 0:
		name, text = id+"/Pulumi.yaml", "name: ID\nruntime: yaml\nresources:\n"+w.compose(yamlTemplates)
	case 1:
		text = strings.ReplaceAll(text, "\n  ", "\n\t")
	}
	if w.chance() {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if w.chance() {
		text = "\uFEFF" + text
	}
	base := strings.NewReplacer("ID", id, "NAME", "old", "‹", "", "›", "").Replace(text)
	head := strings.NewReplacer("ID", id, "NAME", "new").Replace(w.mistype(text))
	return []txtar.File{{Name: "base/" + name, Data: []byte(base)}, {Name: "head/" + name, Data: []byte(head)}}
}

func TestAFixedFileParsesLosesItsFindingAndGainsNoOther(t *testing.T) {
	const projects = 25
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			w := writer{rand.New(rand.NewPCG(seed, 0))}
			var files []txtar.File
			for i := range projects {
				files = append(files, w.project(fmt.Sprint("project", i))...)
			}
			options := layOut(t, files)
			before := findingsOf(t, options)
			fixes := fix(t, options, true)
			if len(fixes.Fixed) < projects {
				t.Fatalf("only %d findings were fixed", len(fixes.Fixed))
			}
			gitApply(t, options.Paths[0], fixes.Patch)
			for _, file := range fixes.Files {
				checkFixedFile(t, options.Paths[0], file)
			}
			after := findingsOf(t, options)
			for _, fixed := range fixes.Fixed {
				if slices.Contains(after, fixed.Project+" "+fixed.Rule+" "+fixed.Fingerprint) {
					t.Errorf("%s still has %s", fixed.Location, fixed.Rule)
				}
			}
			for _, finding := range after {
				if !slices.Contains(before, finding) {
					t.Errorf("a new finding: %s", finding)
				}
			}
			if again := fix(t, options, false); len(again.Files) > 0 {
				t.Errorf("a second run changes %s", again.Files[0].Name)
			}
		})
	}
}

func findingsOf(t *testing.T, options analyze.Options) []string {
	t.Helper()
	result, err := analyze.Run(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	var findings []string
	for _, finding := range result.Findings {
		findings = append(findings, finding.Project+" "+finding.Rule+" "+finding.Fingerprint)
	}
	return findings
}

func checkFixedFile(t *testing.T, root string, file analyze.FixedFile) {
	t.Helper()
	if patched, _ := os.ReadFile(filepath.Join(root, file.Name)); !bytes.Equal(patched, file.After) {
		t.Errorf("the patch leaves %s as\n%s\nand not as\n%s", file.Name, patched, file.After)
	}
	if strings.HasSuffix(file.Name, ".tf") {
		if _, faults := hclsyntax.ParseConfig(source.Decode(file.After), file.Name, hcl.InitialPos); faults.HasErrors() {
			t.Error(faults)
		}
	} else if err := yaml.Unmarshal(file.After, new(any)); err != nil {
		t.Errorf("%s: %v", file.Name, err)
	}
	if before, after := habitsOf(file.Before), habitsOf(file.After); before != after {
		t.Errorf("%s had %s, and now has %s", file.Name, before, after)
	}
}

// habitsOf describes what no edit may change.
func habitsOf(content []byte) string {
	text := string(content)
	var comments []string
	for line := range strings.Lines(text) {
		if _, comment, found := strings.Cut(line, "#"); found {
			comments = append(comments, strings.TrimSpace(comment))
		}
	}
	hasLF := strings.Count(text, "\n") > strings.Count(text, "\r\n")
	return fmt.Sprintf("mark %v, CRLF %v, LF %v, last newline %v, comments %q",
		strings.HasPrefix(text, "\uFEFF"), strings.Contains(text, "\r\n"), hasLF, strings.HasSuffix(text, "\n"), comments)
}
