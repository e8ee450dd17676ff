package pulumi

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/record"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source/sourcetest"
)

var seeds = flag.Int("seeds", 1, "how many random programs to edit and compare with the real engine")

// compareActions deploys a base with the real engine, and compares its preview of the change with Diff.
func compareActions(t *testing.T, base, head string) {
	t.Helper()
	const prelude = javaScriptProject + "-- index.js --\n"
	baseTree, headTree, real := sourcetest.Tree(t, prelude+base), withSDKs(t, prelude+head), newOracle(t)
	baseTree.Installed = headTree
	before := evaluate(t, baseTree, nil)
	ours := map[string]string{}
	for _, step := range engine.Diff(model.Pulumi, before, evaluate(t, headTree, before)).Steps {
		ours[step.Resource().Address] = describeStep(step.Action, step.CreateFirst)
	}

	real.init(headTree.Root)
	stackFile, _ := os.ReadFile(headTree.Abs("Pulumi.dev.yaml"))
	if err := os.WriteFile(baseTree.Abs("Pulumi.dev.yaml"), stackFile, 0o600); err != nil {
		t.Fatal(err)
	}
	real.up(baseTree.Root)
	preview, err := record.ParsePreview(real.preview(headTree.Root))
	if err != nil {
		t.Fatal(err)
	}
	theirs, createsFirst := map[string]string{}, map[string]bool{}
	deleting := false
	for _, step := range preview.Steps {
		// The rule rename-recreates rests on this order.
		deleting = deleting || step.Op == "delete"
		if deleting && step.Op == "create" {
			t.Errorf("the real engine creates %s after it has begun to delete", step.URN)
		}
		createsFirst[step.URN] = createsFirst[step.URN] || step.Op == "create-replacement"
		if action := step.Action(); action != "" && !strings.Contains(step.URN, "::pulumi:") {
			theirs[step.URN] = describeStep(action, createsFirst[step.URN])
		}
	}
	if diff := cmp.Diff(theirs, ours); diff != "" || len(theirs) == 0 {
		t.Errorf("(-real +ours):\n%s\nthe change:\n%s", diff, cmp.Diff(base, head))
	}
	t.Logf("%d steps compared", len(theirs))
}

// describeStep takes a move for what the real engine calls it.
func describeStep(action model.Action, createsFirst bool) string {
	switch {
	case action == model.Move:
		return string(model.Same)
	case action == model.Replace && !createsFirst:
		return "replace, deleting first"
	}
	return string(action)
}

// In the scenarios, a line that ends in "// base" or "// head" is on that side alone.
func TestSameActionsAsTheRealEngine(t *testing.T) {
	t.Parallel()
	scenarios, err := os.ReadFile(filepath.Join("testdata", "scenarios.txtar"))
	if err != nil {
		t.Fatal(err)
	}
	_, program, _ := strings.Cut(string(scenarios), "-- index.js --\n")
	without := func(side string) string {
		lines := slices.Collect(strings.Lines(program))
		return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return strings.HasSuffix(line, "// "+side+"\n") }), "")
	}
	compareActions(t, without("head"), without("base"))
}

func TestSameActionsOnRandomEdits(t *testing.T) {
	for seed := range uint64(*seeds) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 0))
			base := randomProgram(random, 60)
			compareActions(t, base.source(), base.edited(random).source())
		})
	}
}

// A declaration is one resource of a random program.
type declaration struct {
	name string
	// A queue can be updated in place, and a random string only replaced.
	queue bool
	size  int
	// uses is the index of an earlier resource, or -1, and form is how its id is used.
	uses, form int
	inGroup    bool
	options    []string
	gone       bool
}

type program []declaration

var forms = []string{"%s", "pulumi.interpolate`x-${%s}`", "%s.apply(id => id.slice(0, 5))", "%s.apply(id => Buffer.from(id).toString('hex'))"}

func randomProgram(random *rand.Rand, size int) program {
	p := make(program, size)
	for i := range p {
		p[i] = declaration{name: fmt.Sprint("r", i), queue: random.IntN(3) == 0, size: 8, uses: -1, form: random.IntN(len(forms)), inGroup: random.IntN(4) == 0}
		if i > 0 && random.IntN(3) > 0 {
			p[i].uses = random.IntN(i)
		}
		if random.IntN(8) == 0 {
			p[i].options = []string{"retainOnDelete: true"}
		}
	}
	return p
}

func (p program) edited(random *rand.Rand) program {
	p = slices.Clone(p)
	for i := range p {
		d := &p[i]
		with := func(option string) { d.options = append(slices.Clone(d.options), option) }
		switch random.IntN(24) {
		case 0, 1:
			d.size++
		case 2:
			d.size++
			with(`ignoreChanges: ["length", "delaySeconds"]`)
		case 3:
			d.size++
			with(`replaceOnChanges: ["delaySeconds"]`)
		case 4:
			with(fmt.Sprintf("aliases: [{ name: %q }]", d.name))
			d.name += "-aliased"
		case 5:
			d.name += "-renamed"
		case 6:
			if d.inGroup {
				with("aliases: [{ parent: group }]")
			} else {
				with("aliases: [{ parent: pulumi.rootStackResource }]")
			}
			d.inGroup = !d.inGroup
		case 7:
			d.inGroup = !d.inGroup
		case 8:
			d.gone = true
		case 9:
			d.form = (d.form + 1) % len(forms)
		case 10:
			d.uses = random.IntN(i+1) - 1
		}
	}
	return p
}

func (p program) source() string {
	lines := []string{
		`const pulumi = require("@pulumi/pulumi"), random = require("@pulumi/random"), { Queue } = require("@pulumi/aws/sqs");`,
		`const group = new pulumi.ComponentResource("test:index:Group", "group");`,
	}
	for i, d := range p {
		used := `"nothing"`
		if d.uses >= 0 && !p[d.uses].gone {
			used = fmt.Sprintf(forms[d.form], fmt.Sprintf("v%d.id", d.uses))
		}
		call := fmt.Sprintf("random.RandomString(%q, { length: %d, keepers: { used: %s } }", d.name, d.size, used)
		if d.queue {
			call = fmt.Sprintf("Queue(%q, { delaySeconds: %d, tags: { used: %s } }", d.name, d.size, used)
		}
		options := slices.Clone(d.options)
		if d.inGroup {
			options = append(options, "parent: group")
		}
		if !d.gone {
			lines = append(lines, fmt.Sprintf("const v%d = new %s, { %s });", i, call, strings.Join(options, ", ")))
		}
	}
	return strings.Join(lines, "\n") + "\n"
}
