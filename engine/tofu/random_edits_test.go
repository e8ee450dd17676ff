package tofu_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var editSeed = flag.Uint64("edit-seed", 1, "the seed of TestRandomEditsAgreeWithTofu")

// One run of tofu takes seconds, so many small configurations that share nothing go in one root.
func TestRandomEditsAgreeWithTofu(t *testing.T) {
	t.Parallel()
	const configurations = 40
	random := rand.New(rand.NewPCG(*editSeed, 0))
	var archive strings.Builder
	for i := range configurations {
		before := randomSketch(random, fmt.Sprintf("c%d", i))
		after := slices.Clone(before)
		for range 1 + random.IntN(3) {
			after.edit(random)
		}
		fmt.Fprintf(&archive, "-- base/c%d.tf --\n%s-- head/c%d.tf --\n%s", i, before, i, after)
	}
	compareChange(t, archive.String(), false)
	if t.Failed() {
		t.Log(archive.String())
	}
}

// A sketch is a list of resources, each of which may refer to earlier ones by their position.
type sketch []sketched

type sketched struct {
	kind, name, movedFrom string
	// count is -1 for none. kept is the text in a field that forces replacement, and size in another.
	count, kept, size     int
	uses, trigger         int
	wrap                  string
	createFirst, ignoring bool
	gone, forgotten       bool
}

func randomSketch(random *rand.Rand, prefix string) sketch {
	s := make(sketch, 3+random.IntN(4))
	for i := range s {
		s[i] = sketched{
			kind: []string{"terraform_data", "random_pet", "random_id"}[random.IntN(3)], name: fmt.Sprintf("%s_r%d", prefix, i),
			count: []int{-1, -1, 1, 2}[random.IntN(4)], size: 2, uses: random.IntN(i+1) - 1, trigger: -1,
			wrap:        []string{"%s", "upper(%s)", `"x-${%s}"`, "jsonencode([%s])"}[random.IntN(4)],
			createFirst: random.IntN(6) == 0, ignoring: random.IntN(8) == 0,
		}
		if random.IntN(5) == 0 {
			s[i].trigger = random.IntN(i+1) - 1
		}
	}
	return s
}

func (s sketch) edit(random *rand.Rand) {
	i := random.IntN(len(s))
	switch r := &s[i]; random.IntN(9) {
	case 0, 1:
		r.kept++
	case 2:
		r.size++
	case 3:
		r.count = []int{-1, 1, 2, 3}[random.IntN(4)]
	case 4:
		r.uses = random.IntN(i+1) - 1
	case 5:
		r.name += "_new"
	case 6:
		if r.movedFrom == "" {
			r.movedFrom, r.name = r.name, r.name+"_moved"
		}
	case 7:
		r.gone, r.forgotten = true, random.IntN(2) == 0
	case 8:
		r.createFirst = !r.createFirst
	}
}

func (s sketch) String() string {
	var text strings.Builder
	for _, r := range s {
		switch {
		case r.forgotten:
			fmt.Fprintf(&text, "removed {\n  from = %s.%s\n  lifecycle {\n    destroy = false\n  }\n}\n", r.kind, r.name)
		case !r.gone:
			text.WriteString(s.block(r))
			if r.movedFrom != "" {
				fmt.Fprintf(&text, "moved {\n  from = %s.%s\n  to = %s.%s\n}\n", r.kind, r.movedFrom, r.kind, r.name)
			}
		}
	}
	return text.String()
}

func (s sketch) block(r sketched) string {
	used, ignored, count := `"nothing"`, "", ""
	if reference := s.reference(r.uses); reference != "" {
		used = fmt.Sprintf(r.wrap, reference+".id")
	}
	forcing, sized := "keepers", map[string]string{"terraform_data": "input", "random_pet": "length", "random_id": "byte_length"}[r.kind]
	if r.kind == "terraform_data" {
		forcing = "triggers_replace"
	}
	if r.ignoring {
		ignored = forcing
	}
	if r.count >= 0 {
		count = fmt.Sprintf("  count = %d\n", r.count)
	}
	return fmt.Sprintf(`resource %q %q {
%s  %s = { kept = "v%d", used = %s }
  %s = %d
  lifecycle {
    create_before_destroy = %t
    ignore_changes        = [%s]
    replace_triggered_by  = [%s]
  }
}
`, r.kind, r.name, count, forcing, r.kept, used, sized, r.size+4, r.createFirst, ignored, s.reference(r.trigger))
}

func (s sketch) reference(i int) string {
	switch {
	case i < 0 || s[i].gone:
		return ""
	case s[i].count >= 0:
		return s[i].kind + "." + s[i].name + "[0]"
	}
	return s[i].kind + "." + s[i].name
}
