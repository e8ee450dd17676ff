package analyze

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

// A placedStep is a step of one environment of an OpenTofu root.
type placedStep struct {
	*model.Step
	job         *job
	environment *Environment
}

// A move is a resource of the base that turns up as a new one in another root.
type move struct{ from, to placedStep }

var removesOrImports = regexp.MustCompile(`(?m)^\s*"?(?:removed|import)"?\s*[{:]`)

// findMoves looks beyond the user's paths too, since half of a move seen alone would be misjudged.
func (c *checker) findMoves(ctx context.Context) []move {
	arrivals := stepsOf(c.jobs, model.Create, model.Import)
	if len(arrivals) == 0 {
		return nil
	}
	var imported []string
	for _, step := range stepsOf(c.jobs, model.Import) {
		imported = append(imported, step.After.Type)
	}
	imported = slices.Compact(slices.Sorted(slices.Values(imported)))
	mention := regexp.MustCompile(typePattern(imported))
	mayHold := func(pair job) bool {
		return len(imported) > 0 && pair.former != nil && c.base.anyMatches(pair.former.Files, mention)
	}
	jobs := slices.Concat(c.jobs, c.evaluateOthers(ctx, func(pair job) bool {
		isHalf := pair.removed || c.touchesSources(&pair) && c.head.anyMatches(pair.project.Files, removesOrImports)
		return pair.project.Tool == model.OpenTofu && (isHalf || mayHold(pair))
	}))
	// An import has the first claim.
	arrivals = slices.Concat(stepsOf(jobs, model.Import), stepsOf(jobs, model.Create))
	departures := slices.DeleteFunc(stepsOf(jobs, model.Forget, model.Delete), func(from placedStep) bool { return from.Successor != "" })
	var moves []move
	index, taken := indexSteps(departures), map[*model.Step]bool{}
	for _, matches := range []func(from, to placedStep) bool{sameName, importsByName, sameContent, importsAtSameAddress} {
		arrivals = slices.DeleteFunc(arrivals, func(to placedStep) bool {
			found := filter(index.mayMatch(to), func(from placedStep) bool { return !taken[from.Step] && mayMove(from, to) && matches(from, to) })
			if len(found) == 0 {
				return false
			}
			from := slices.MaxFunc(found, func(a, b placedStep) int { return nearness(a, to) - nearness(b, to) })
			taken[from.Step] = true
			moves = append(moves, move{from, to})
			return true
		})
	}
	holders := filter(jobs, func(j *job) bool { return mayHold(*j) })
	return append(moves, findCopies(indexSteps(stepsOf(holders, model.Same, model.Update, model.Move)), arrivals)...)
}

// findCopies finds the imports of what another root goes on managing. Another account may have a
// resource of the same name, so the two must be alike in all else too.
func findCopies(staying *stepIndex, arrivals []placedStep) []move {
	var moves []move
	for _, to := range arrivals {
		found := filter(staying.mayMatch(to), func(from placedStep) bool {
			return to.Action == model.Import && mayMove(from, to) && sameName(from, to) && sameContent(from, to)
		})
		if len(found) == 1 {
			moves = append(moves, move{found[0], to})
		}
	}
	return moves
}

func filter[T any](items []T, keep func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// stepsOf returns the steps with some actions that OpenTofu roots take for certain.
func stepsOf(jobs []*job, actions ...model.Action) []placedStep {
	var steps []placedStep
	for _, j := range jobs {
		if j.project.Tool != model.OpenTofu || j.project.Reusable {
			continue
		}
		for _, environment := range j.environments {
			for _, step := range environment.Steps {
				if slices.Contains(actions, step.Action) && step.Certain && step.Resource().Mode == model.Managed {
					steps = append(steps, placedStep{step, j, environment})
				}
			}
		}
	}
	return steps
}

// typePattern is the regular expression for a mention of any of some types.
func typePattern(types []string) string {
	var quoted []string
	for _, resourceType := range types {
		quoted = append(quoted, regexp.QuoteMeta(resourceType))
	}
	return `\b(?:` + strings.Join(quoted, "|") + `)\b`
}

// step returns what the new root does with the object once it has it.
func (m move) step() *model.Step {
	before := *m.from.Before
	before.Address = m.to.After.Address
	return engine.Diff(model.OpenTofu, &model.Graph{Resources: []*model.Resource{&before}}, &model.Graph{Resources: []*model.Resource{m.to.After}}).Steps[0]
}

func (m move) fact() *model.Fact {
	before, after := m.from.Before, m.to.After
	entry := cmp.Or(catalog.Lookup(model.OpenTofu, after.Type), &catalog.Entry{})
	name := physicalName(before)
	moved := &model.MovedResource{
		Project: m.from.job.project.Path, Former: before.Address, Departure: m.departure(), Imported: m.to.Action == model.Import,
		HoldsData: entry.HoldsData, Named: name != "", Forcing: []string{},
	}
	fact := &model.Fact{Address: after.Address, Data: moved, Source: model.Source{Location: after.Location}}
	moved.ID, _ = catalog.ImporterOf(model.OpenTofu, before.Type).ID(func(field string) (any, bool) {
		path := model.ParsePath(field)
		return catalog.Find(before.Inputs, path), before.IsSet(path)
	})
	if !moved.Imported {
		for _, other := range m.to.environment.Graph.Resources {
			if idHolds(other.Lifecycle.ImportID, name) && physicalName(other) != name && (other.Type == after.Type || other.Lifecycle.ImportID == name) {
				moved.ImportedAs = other.Address
			}
		}
		return fact
	}
	// Providers take several forms of an id, so only the name in it is compared.
	if id := after.Lifecycle.ImportID; id != "" && name != "" && (idHolds(moved.ID, name) || cloudsIDHoldsName(entry)) {
		moved.WrongID = !idHolds(id, name)
	}
	for _, change := range m.step().Changes {
		if change.Forces && change.Certain && !moved.WrongID {
			moved.Forcing, fact.Location = append(moved.Forcing, change.Path.String()), after.Locate(change.Path)
		}
	}
	return fact
}

func (m move) departure() string {
	switch {
	case m.from.After != nil:
		return "keep"
	case m.from.Action == model.Forget && !slices.ContainsFunc(m.from.environment.Graph.Removals, func(removal model.Removal) bool { return !removal.Destroy }):
		return "orphan"
	}
	return string(m.from.Action)
}
