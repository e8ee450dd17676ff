package static_test

import (
	"context"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/static"
	"github.com/iac-advisor/iac-advisor/internal/process"
	"github.com/iac-advisor/iac-advisor/internal/tooltest"
)

func TestAgreesWithOpenTofu(t *testing.T)  { testAgreement(t, "tofu", static.OpenTofu) }
func TestAgreesWithTerraform(t *testing.T) { testAgreement(t, "terraform", static.Terraform) }

// testAgreement compares verdicts, and where the tool gives each error a place, the blocks that are refused.
// The tool stops after the first stage that fails, so the faults of one input are all of one stage.
func testAgreement(t *testing.T, command string, dialect static.Dialect) {
	tooltest.Need(t, command)
	eachInput(t, func(t *testing.T, in input) {
		if in.setting("not for "+command) != "" || in.setting("not for either") != "" {
			return
		}
		refused, doubted := map[string]bool{}, map[string]bool{}
		for _, fault := range in.check(t, loaderOf(t, in.dir), dialect) {
			block := in.blockAt(fault.At.Filename, fault.At.Start.Line)
			if fault.Doubt == "" {
				refused[block] = true
			} else {
				doubted[block] = true
			}
		}
		errors := in.errorsOf(t, command)
		theirs, allPlaced := in.blocksIn(errors)
		switch {
		case errors == "" && len(refused) > 0:
			t.Fatalf("%s accepts what we refuse: %v", command, slices.Sorted(maps.Keys(refused)))
		case errors != "" && len(refused) == 0:
			t.Fatalf("we accept what %s refuses:\n%s", command, errors)
		case !allPlaced || len(refused) == 1 && len(theirs) == 1:
			// A fault between two blocks may be placed at either.
			return
		}
		for block := range refused {
			if !slices.Contains(theirs, block) {
				t.Errorf("%s does not refuse %s", command, block)
			}
		}
		for _, block := range theirs {
			if !refused[block] && !doubted[block] {
				t.Errorf("we do not refuse %s", block)
			}
		}
		if t.Failed() {
			t.Log(errors)
		}
	})
}

var needsInit = regexp.MustCompile(`\b(module|backend)"? ?[":]`)

// errorsOf returns what the first command that fails says, or "". A plan begins with all that validate does.
func (in input) errorsOf(t *testing.T, command string) string {
	steps := [][]string{{"plan"}}
	switch text := strings.Join(slices.Collect(maps.Values(in.files)), ""); {
	case strings.Contains(text, "hashicorp/tls"):
		// No built-in resource has nested blocks.
		steps = [][]string{{"init", "-plugin-dir=" + tooltest.NeedDir(t, "IAC_ADVISOR_TEST_PLUGINS")}, {"plan"}}
	case needsInit.MatchString(text):
		steps = [][]string{{"init"}, {"plan"}}
	}
	home := t.TempDir()
	for _, step := range steps {
		result, err := process.Run(context.Background(), process.Command{
			Path: command, Args: append(step, "-no-color", "-input=false"), Dir: in.dir, Timeout: 5 * time.Minute,
			Sandbox: &process.Sandbox{Read: []string{os.Getenv("IAC_ADVISOR_TEST_PLUGINS")}},
			Env:     []string{"HOME=" + home, "CHECKPOINT_DISABLE=1"},
		})
		if err != nil {
			t.Fatal(err)
		}
		if result.ExitCode != 0 {
			return step[0] + " failed\n" + string(result.Stderr)
		}
	}
	return ""
}

var errorPlace = regexp.MustCompile(`(?m)^  on (\S+) line (\d+)`)

func (in input) blocksIn(errors string) (blocks []string, allPlaced bool) {
	for _, text := range strings.Split(errors, "\nError: ")[1:] {
		match := errorPlace.FindStringSubmatch(text)
		if match == nil {
			return nil, false
		}
		line, _ := strconv.Atoi(match[2])
		blocks = append(blocks, in.blockAt(match[1], line))
	}
	return blocks, true
}

// blockAt names the top-level block around a line, by the line that is not indented.
func (in input) blockAt(file string, line int) string {
	lines := strings.Split(in.files[file], "\n")
	for line > 1 && line <= len(lines) && strings.IndexAny(lines[line-1], " }") == 0 {
		line--
	}
	return fmt.Sprintf("%s:%d", file, line)
}
