package analyze_test

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/iac-advisor/iac-advisor/analyze"
	"github.com/iac-advisor/iac-advisor/internal/download"
	"github.com/iac-advisor/iac-advisor/internal/source/sourcetest"
	"github.com/iac-advisor/iac-advisor/internal/tooltest"
	"github.com/iac-advisor/iac-advisor/reports"
)

const sdkVariable = "IAC_ADVISOR_TEST_SDKS"

var (
	wantComment = regexp.MustCompile(`[ \t]*(?:#|//) want: ([a-z0-9-]+)`)
	headerLine  = regexp.MustCompile(`(?m)^(needs|status|gap|absent|present): (.+)$`)
)

func TestMain(m *testing.M) {
	if dir := os.Getenv(sdkVariable); dir != "" {
		_ = os.Setenv("PATH", filepath.Join(dir, "venv", "bin")+string(os.PathListSeparator)+os.Getenv("PATH"))
	}
	// What the developer has fetched must not close the gaps that the cases expect.
	_ = os.Setenv(download.CacheVariable, os.DevNull)
	os.Exit(m.Run())
}

// TestCases checks each repository in testdata. CONTRIBUTING.md describes the format.
func TestCases(t *testing.T) {
	files, _ := filepath.Glob("testdata/*/*.txtar")
	if len(files) == 0 {
		t.Fatal("there are no cases")
	}
	for _, file := range files {
		t.Run(strings.TrimSuffix(strings.TrimPrefix(filepath.ToSlash(file), "testdata/"), ".txtar"), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(file)
			if err != nil {
				t.Fatal(err)
			}
			header := map[string][]string{}
			for _, match := range headerLine.FindAllStringSubmatch(string(archive.Comment), -1) {
				header[match[1]] = append(header[match[1]], match[2])
			}
			want := takeWants(archive)
			result := check(t, archive.Files, header["needs"]...)
			compareFindings(t, want, result)
			compareCoverage(t, header, result)
			compareOutput(t, header, result)
		})
	}
}

// takeWants removes the want comments and returns them as "FILE:LINE RULE".
func takeWants(archive *txtar.Archive) []string {
	var wants []string
	for i, file := range archive.Files {
		name := strings.TrimPrefix(strings.TrimPrefix(file.Name, "base/"), "head/")
		for number, line := range strings.Split(string(file.Data), "\n") {
			for _, match := range wantComment.FindAllStringSubmatch(line, -1) {
				wants = append(wants, fmt.Sprintf("%s:%d %s", name, number+1, match[1]))
			}
		}
		archive.Files[i].Data = wantComment.ReplaceAll(file.Data, nil)
	}
	return wants
}

// check lays files out and analyzes them, against a base if some are under base/ or head/.
func check(t *testing.T, files []txtar.File, needs ...string) *analyze.Result {
	t.Helper()
	result, err := analyze.Run(t.Context(), layOut(t, files, needs...))
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// layOut returns the options that check the files.
func layOut(t *testing.T, files []txtar.File, needs ...string) analyze.Options {
	t.Helper()
	root := filepath.Join(t.TempDir(), "repo")
	for _, runtime := range needs {
		if runtime == "functions" {
			tooltest.NeedDir(t, "IAC_ADVISOR_PYTHON")
			continue
		}
		sdks := tooltest.NeedDir(t, sdkVariable)
		tooltest.Need(t, map[string]string{"node": "node", "python": "python3"}[runtime])
		_ = os.Symlink(filepath.Join(sdks, "node_modules"), filepath.Join(root, "..", "node_modules"))
	}
	side := func(prefix, other string) (chosen []txtar.File) {
		for _, file := range files {
			if !strings.HasPrefix(file.Name, other) {
				chosen = append(chosen, txtar.File{Name: strings.TrimPrefix(file.Name, prefix), Data: file.Data})
			}
		}
		return chosen
	}
	options := analyze.Options{Paths: []string{root}}
	if base, head := side("base/", "head/"), side("head/", "base/"); len(base) < len(files) || len(head) < len(files) {
		options.Base = "HEAD"
		sourcetest.Write(t, root, base...)
		git(t, root, "init")
		git(t, root, "add", "-Af")
		git(t, root, "commit", "-m", "base")
		git(t, root, "rm", "-r", ".")
	}
	sourcetest.Write(t, root, side("head/", "base/")...)
	return options
}

func git(t *testing.T, dir string, args ...string) {
	t.Helper()
	identity := []string{"-C", dir, "-c", "user.name=test", "-c", "user.email=test@example.org"}
	if out, err := exec.CommandContext(t.Context(), tooltest.Need(t, "git"), append(identity, args...)...).CombinedOutput(); err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

func compareFindings(t *testing.T, want []string, result *analyze.Result) {
	t.Helper()
	var got []string
	for _, finding := range result.Findings {
		line := fmt.Sprintf("%s:%d %s", finding.Location.File, finding.Location.Line, finding.Rule)
		if finding.Severity != "info" || slices.Contains(want, line) {
			got = append(got, line)
		}
	}
	slices.Sort(got)
	slices.Sort(want)
	if diff := gocmp.Diff(want, got); diff != "" {
		t.Errorf("findings (-want +got):\n%s\n%s", diff, render(t, reports.CheckFormats["table"], result))
	}
}

// compareCoverage demands the header's status of the worst project, and each of its gaps.
func compareCoverage(t *testing.T, header map[string][]string, result *analyze.Result) {
	t.Helper()
	var status analyze.Status
	var codes []string
	for _, project := range result.Projects {
		status = status.Worst(project.Status)
		for _, gap := range project.Gaps {
			codes = append(codes, gap.Code)
		}
	}
	want := cmp.Or(header["status"]...)
	if string(status) != want {
		t.Errorf("the header must say \"status: %s\", or the result is wrong:\n%s", status, render(t, reports.CheckFormats["table"], result))
	}
	for _, code := range header["gap"] {
		if !slices.Contains(codes, code) {
			t.Errorf("the gaps are %v, without %s", codes, code)
		}
	}
}

func compareOutput(t *testing.T, header map[string][]string, result *analyze.Result) {
	t.Helper()
	var all string
	for _, formats := range []map[string]reports.Format{reports.CheckFormats, reports.PreviewFormats} {
		for name, format := range formats {
			output := render(t, format, result)
			all += output
			for _, text := range header["absent"] {
				if strings.Contains(output, text) {
					t.Errorf("the %s output holds %q:\n%s", name, text, output)
				}
			}
		}
	}
	for _, text := range header["present"] {
		if !strings.Contains(all, text) {
			t.Errorf("no output holds %q:\n%s%s", text, render(t, reports.CheckFormats["table"], result), render(t, reports.PreviewFormats["table"], result))
		}
	}
}

func render(t *testing.T, format reports.Format, result *analyze.Result) string {
	t.Helper()
	var out bytes.Buffer
	if err := format(&out, result, reports.Options{}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}
