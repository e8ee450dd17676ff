package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/iac-advisor/iac-advisor/internal/source/sourcetest"
	"github.com/iac-advisor/iac-advisor/internal/tooltest"
)

const repository = "../.."

var (
	shownBlock = regexp.MustCompile("(?ms)^```(console|sh|bash|\\w+ file=(\\S+))\n(.*?)^```$")
	// The test suite cannot run itself, and the benchmarks and release builds take many minutes.
	notRun = []string{"go test ", "go run ./internal/"}
)

func pages(t *testing.T) map[string]string {
	t.Helper()
	names, _ := filepath.Glob(repository + "/docs/*.md")
	texts := map[string]string{}
	for _, name := range append(names, repository+"/README.md", repository+"/CONTRIBUTING.md", repository+"/examples/README.md") {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		texts[name] = string(text)
	}
	return texts
}

// TestShownCommands follows each page in a git repository that holds the examples: it writes the
// page's files, runs its commands, and demands the lines that it shows under them.
func TestShownCommands(t *testing.T) {
	for name, text := range pages(t) {
		t.Run(strings.TrimPrefix(name, repository+"/"), func(t *testing.T) {
			t.Parallel()
			r := &reader{T: t, dir: t.TempDir()}
			for _, block := range shownBlock.FindAllStringSubmatch(text, -1) {
				if block[2] != "" {
					sourcetest.Write(t, r.dir, txtar.File{Name: block[2], Data: []byte(block[3])})
				} else {
					r.follow(block[3], block[1] == "console")
				}
			}
		})
	}
}

type reader struct {
	*testing.T
	dir       string
	committed bool
}

func (r *reader) follow(block string, prompted bool) {
	var output string
	for line := range strings.Lines(strings.ReplaceAll(block, "\\\n", "")) {
		line = strings.TrimSuffix(line, "\n")
		if command, ok := strings.CutPrefix(line, "$ "); ok || !prompted {
			output = r.run(command)
		} else if !strings.Contains(unwrapped(output), unwrapped(strings.TrimSuffix(line, "..."))) {
			r.Fatalf("the page shows\n%s\nbut the output is\n%s", line, output)
		}
	}
}

// unwrapped lets a page break a line elsewhere than the terminal does.
func unwrapped(text string) string { return strings.Join(strings.Fields(text), " ") }

func (r *reader) run(command string) string {
	if !r.committed {
		r.committed = true
		tooltest.Need(r, "git")
		examples, _ := filepath.Abs(repository + "/examples")
		r.shell(`mkdir examples && (cd "$0" && tar -cf - --exclude node_modules .) | tar -xf - -C examples`, examples)
		r.shell("git init -q && git add -A && git -c user.name=test -c user.email=test@example.org commit -qm shown && git update-ref refs/remotes/origin/main HEAD")
	}
	switch {
	case slices.ContainsFunc(notRun, func(prefix string) bool { return strings.HasPrefix(command, prefix) }):
		return ""
	case strings.HasPrefix(command, "CGO_ENABLED=0 go install "):
		// What is installed must work outside the clone.
		clone, _ := filepath.Abs(repository)
		return r.shell(`export GOBIN="$PWD/bin" && (cd "$0" && `+command+`) && bin/iac-advisor check examples/foundation`, clone)
	case strings.HasPrefix(command, "npm install --prefix examples/service"):
		// The same packages are installed already, and a test downloads nothing.
		tooltest.Need(r, "node")
		return r.shell(`ln -s "$0/node_modules" examples/service/`, tooltest.NeedDir(r, "IAC_ADVISOR_TEST_SDKS"))
	}
	return r.shell(strings.Replace(command, "CGO_ENABLED=0 go run ./cmd/iac-advisor", "iac-advisor", 1))
}

// shell lets a command end with findings, but not with wrong usage or a failed project.
func (r *reader) shell(command string, args ...string) string {
	cmd := exec.CommandContext(r.Context(), tooltest.Need(r, "sh"), append([]string{"-c", command}, args...)...)
	cmd.Dir = r.dir
	out, err := cmd.CombinedOutput()
	if err != nil && (cmd.ProcessState.ExitCode() != int(exitFindings) || !strings.HasPrefix(command, "iac-advisor ")) {
		r.Fatalf("%s: %v\n%s", command, err, out)
	}
	return string(out)
}

func TestLinksLeadSomewhere(t *testing.T) {
	link := regexp.MustCompile(`\]\(([\w./-]+)(#[\w-]+)?\)`)
	for name, text := range pages(t) {
		for _, match := range link.FindAllStringSubmatch(text, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(name), match[1])); err != nil {
				t.Errorf("%s links to %s, which is not there", name, match[1])
			}
		}
	}
}

// With cgo, Kustomize's import of the package plugin keeps the linker from dropping unused code.
func TestEveryInstallIsWithoutCgo(t *testing.T) {
	texts := pages(t)
	for _, name := range []string{"action.yml", "examples/ci/gitlab-ci.yml"} {
		text, err := os.ReadFile(filepath.Join(repository, name))
		if err != nil {
			t.Fatal(err)
		}
		texts[name] = string(text)
	}
	build := regexp.MustCompile(`(CGO_ENABLED=0 )?go (build|install|run) .*\./cmd/iac-advisor`)
	for name, text := range texts {
		for _, match := range build.FindAllStringSubmatch(text, -1) {
			if match[1] == "" {
				t.Errorf("%s builds with cgo: %s", name, match[0])
			}
		}
	}
}

func TestEveryFlagIsDocumented(t *testing.T) {
	var all string
	for _, text := range pages(t) {
		all += text
	}
	var visit func(cmd *cobra.Command)
	visit = func(cmd *cobra.Command) {
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			if !flag.Hidden && !regexp.MustCompile(`--`+flag.Name+`[^\w-]`).MatchString(all) {
				t.Errorf("no page has %s --%s", cmd.CommandPath(), flag.Name)
			}
		})
		for _, child := range cmd.Commands() {
			visit(child)
		}
	}
	visit(newRoot())
}
