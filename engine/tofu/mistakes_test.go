package tofu_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/process"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/internal/source/sourcetest"
	"github.com/iac-advisor/iac-advisor/internal/tooltest"
)

var (
	mistakeSeed  = flag.Uint64("mistake-seed", 1, "the seed of TestMistakesAgreeWithBothTools")
	mistakeCount = flag.Int("mistakes", 60, "how many mutations TestMistakesAgreeWithBothTools makes")
)

// mistakeShares are in hundredths. A plan on aws takes as long as thirty of the others.
var mistakeShares = []struct {
	name  string
	share int
}{{"services", 70}, {"certificates", 28}, {"aws", 2}}

// A tool is a real program, and the file that tells us that a project is run with it.
type tool struct{ command, versionFile, version string }

var bothTools = []tool{{"tofu", ".opentofu-version", "1.11.5"}, {"terraform", ".terraform-version", "1.15.5"}}

// A tally counts the real tools' verdicts, and those of their refusals that we share.
type tally struct{ accepted, refused, caught atomic.Int64 }

// TestMistakesAgreeWithBothTools makes one random mutation in a valid configuration. We may refuse nothing
// that the real tool accepts, and must refuse 95% of what it refuses.
func TestMistakesAgreeWithBothTools(t *testing.T) {
	settings := overrideSettings(t)
	var counts tally
	for _, seed := range mistakeShares {
		archive, err := txtar.ParseFile(filepath.Join("testdata", "mistakes", seed.name+".txtar"))
		if err != nil {
			t.Fatal(err)
		}
		t.Run(seed.name, func(t *testing.T) {
			t.Run("valid", func(t *testing.T) {
				if refusal := bothTools[0].refusal(t, layOut(t, archive.Files, bothTools[0]), settings); refusal != "" {
					t.Fatal(refusal)
				}
			})
			for i := range *mistakeCount * seed.share / 100 {
				t.Run(fmt.Sprint(i), func(t *testing.T) {
					t.Parallel()
					files, described := mutate(archive.Files, rand.New(rand.NewPCG(*mistakeSeed, uint64(i))))
					for _, tool := range bothTools {
						counts.compare(t, tool, layOut(t, files, tool), settings, described)
					}
				})
			}
		})
	}
	accepted, refused, caught := counts.accepted.Load(), counts.refused.Load(), counts.caught.Load()
	t.Logf("the real tools accepted %d and refused %d, of which we refused %d", accepted, refused, caught)
	if caught*100 < refused*95 {
		t.Error("that is under 95%")
	}
}

func (c *tally) compare(t *testing.T, tool tool, dir, settings, described string) {
	t.Helper()
	ours := ourRefusals(t, dir)
	switch theirs := tool.refusal(t, dir, settings); {
	case theirs == "":
		c.accepted.Add(1)
		if len(ours) > 0 {
			t.Errorf("%s\n%s accepts what we refuse: %s", described, tool.command, strings.Join(ours, "\n"))
		}
	case len(ours) > 0:
		c.refused.Add(1)
		c.caught.Add(1)
	case strings.Contains(theirs, "No value for required variable"):
		t.Logf("%s\nis not counted, since a real run may have the value in its environment", described)
	default:
		c.refused.Add(1)
		t.Logf("%s\nwe miss what %s refuses: %.500s", described, tool.command, strings.Join(strings.Fields(theirs), " "))
	}
}

func layOut(t *testing.T, files []txtar.File, tool tool) string {
	t.Helper()
	dir := t.TempDir()
	sourcetest.Write(t, dir, append(slices.Clip(files), txtar.File{Name: tool.versionFile, Data: []byte(tool.version)})...)
	return dir
}

// ourRefusals returns the facts that the rules report as errors.
func ourRefusals(t *testing.T, dir string) []string {
	t.Helper()
	tree, err := source.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	var refusals []string
	for _, fact := range evaluateTree(t, tree, engine.Options{}, engine.Request{}).Facts {
		input, isInput := fact.Data.(*model.InvalidInput)
		condition, isCondition := fact.Data.(*model.FailedCondition)
		if isWarning := isInput && !input.Certain || isCondition && condition.Block == "assert"; !isWarning {
			refusals = append(refusals, fmt.Sprintf("%s %+v", fact.Location, fact.Data))
		}
	}
	return refusals
}

// overrideSettings writes a CLI configuration under which providers need no init, and are not hashed on each run.
func overrideSettings(t *testing.T) string {
	t.Helper()
	folders, _ := filepath.Glob(filepath.Join(tooltest.NeedDir(t, "IAC_ADVISOR_TEST_PLUGINS"), "registry.terraform.io", "hashicorp", "*", "*", "*"))
	var overrides strings.Builder
	for _, folder := range folders {
		fmt.Fprintf(&overrides, "%q = %q\n", "hashicorp/"+filepath.Base(filepath.Join(folder, "..", "..")), folder)
	}
	settings := filepath.Join(t.TempDir(), "rc")
	if err := os.WriteFile(settings, []byte("provider_installation {\ndev_overrides {\n"+overrides.String()+"}\n}\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	return settings
}

var needsInit = regexp.MustCompile(`(?m)^\s*(module|backend) "`)

// refusal returns what the first command that fails says, or "". A plan begins with all that validate does.
func (tool tool) refusal(t *testing.T, dir, settings string) string {
	t.Helper()
	tooltest.Need(t, tool.command)
	steps := []string{"plan"}
	if text, _ := os.ReadFile(filepath.Join(dir, "main.tf")); needsInit.Match(text) {
		steps = []string{"init", "plan"}
	}
	home := filepath.Dir(settings)
	for _, step := range steps {
		result, err := process.Run(t.Context(), process.Command{
			Path: tool.command, Args: []string{step, "-no-color", "-input=false"}, Dir: dir, Timeout: 5 * time.Minute,
			Sandbox: &process.Sandbox{Read: []string{home, os.Getenv("IAC_ADVISOR_TEST_PLUGINS")}, Write: []string{dir}},
			Env:     []string{"TF_CLI_CONFIG_FILE=" + settings, "HOME=" + home, "CHECKPOINT_DISABLE=1", "AWS_EC2_METADATA_DISABLED=true", "TF_DISABLE_PLUGIN_TLS=1"},
		})
		if err != nil {
			t.Fatal(err)
		}
		if result.ExitCode != 0 {
			return step + ": " + string(result.Stderr)
		}
	}
	return ""
}
