package analyze

import (
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

// A stepIndex finds the steps of the base's resources that a new resource may be.
type stepIndex struct {
	steps []placedStep
	// These hold positions in steps. A resource with no known name is under "".
	byName, byAddress map[typedKey][]int
}

type typedKey struct{ resourceType, key string }

func indexSteps(steps []placedStep) *stepIndex {
	x := &stepIndex{steps: steps, byName: map[typedKey][]int{}, byAddress: map[typedKey][]int{}}
	for i, step := range steps {
		r := step.Before
		name, address := typedKey{r.Type, strings.ToLower(physicalName(r))}, typedKey{r.Type, localAddress(r)}
		x.byName[name] = append(x.byName[name], i)
		x.byAddress[address] = append(x.byAddress[address], i)
	}
	return x
}

// mayMatch returns, in order, the steps for which any of the tests below may hold.
func (x *stepIndex) mayMatch(to placedStep) []placedStep {
	r := to.After
	names := idParts(r.Lifecycle.ImportID)
	if name := physicalName(r); name != "" {
		names = append(names, strings.ToLower(name), "")
	}
	positions := slices.Clone(x.byAddress[typedKey{r.Type, localAddress(r)}])
	for _, name := range names {
		positions = append(positions, x.byName[typedKey{r.Type, name}]...)
	}
	slices.Sort(positions)
	var steps []placedStep
	for _, i := range slices.Compact(positions) {
		steps = append(steps, x.steps[i])
	}
	return steps
}

// mayMove reports whether two steps are in two roots that may deploy to one place.
func mayMove(from, to placedStep) bool {
	differ := func(a, b string) bool { return a != "" && b != "" && a != b }
	was, now := from.Before.Provider, to.After.Provider
	elsewhere := differ(was.Account, now.Account) || differ(was.Region, now.Region) && to.Action != model.Import
	oneEnvironment := from.environment.Name == to.environment.Name || len(from.job.environments) == 1 || len(to.job.environments) == 1
	return from.job.project != to.job.project && oneEnvironment && !elsewhere &&
		!otherStage(from.job.project.Path+"/"+from.environment.Name, to.job.project.Path+"/"+to.environment.Name)
}

// nearness prefers the same environment, then a folder close by, then the same address.
func nearness(from, to placedStep) int {
	score := 2 * len(source.CommonDir([]string{from.job.project.Path + "/.", to.job.project.Path + "/."}))
	if from.environment.Name == to.environment.Name {
		score += 1 << 16
	}
	if from.Before.Address == to.After.Address {
		score++
	}
	return score
}

func physicalName(r *model.Resource) string {
	if entry := catalog.Lookup(model.OpenTofu, r.Type); entry != nil {
		return entry.Name(r.Values)
	}
	return ""
}

// sameName also compares what narrows a name's scope, such as the role of a policy, where that is known.
func sameName(from, to placedStep) bool {
	if name := physicalName(from.Before); name == "" || name != physicalName(to.After) {
		return false
	}
	return !slices.ContainsFunc(catalog.Lookup(model.OpenTofu, to.After.Type).ScopeFields, func(field string) bool {
		was, now := catalog.Find(from.Before.Inputs, model.ParsePath(field)), catalog.Find(to.After.Inputs, model.ParsePath(field))
		return was != nil && now != nil && model.ScalarText(was) != model.ScalarText(now)
	})
}

func importsByName(from, to placedStep) bool {
	return to.Action == model.Import && idHolds(to.After.Lifecycle.ImportID, physicalName(from.Before))
}

func importsAtSameAddress(from, to placedStep) bool {
	return to.Action == model.Import && from.Action == model.Forget && localAddress(from.Before) == localAddress(to.After)
}

func localAddress(r *model.Resource) string { return strings.TrimPrefix(r.Address, r.Parent+".") }

// sameContent needs the same label too, unless there is a name: many resources have few inputs that are known.
func sameContent(from, to placedStep) bool {
	if localAddress(from.Before) != localAddress(to.After) && physicalName(to.After) == "" {
		return false
	}
	return !slices.ContainsFunc(move{from, to}.step().Changes, func(change model.Change) bool { return change.Certain })
}

// idHolds reports whether an id has a name as one of its parts, as an ARN or a path does.
func idHolds(id, name string) bool {
	name = strings.ToLower(name)
	return id != "" && strings.Contains(strings.ToLower(id), name) && slices.Contains(idParts(id), name)
}

// idParts returns, in lower case, each run of an id that starts and ends at a separator or with the id.
func idParts(id string) []string {
	// No name has more separators, and a very long id would have too many runs.
	const maxPieces = 32
	id = strings.ToLower(id)
	var starts []int
	var parts []string
	for i := 0; i <= len(id); i++ {
		if i == len(id) || strings.IndexByte("/:,|@_", id[i]) >= 0 {
			for _, start := range starts[max(len(starts)-maxPieces, 0):] {
				parts = append(parts, id[start:i])
			}
		}
		if i == 0 || strings.IndexByte("/:,|_", id[i-1]) >= 0 {
			starts = append(starts, i)
		}
	}
	return parts
}

// namedInID are types of aws whose id is a URL or an ARN that holds the name.
var namedInID = []string{"aws_iam_policy", "aws_lb", "aws_lb_target_group", "aws_sfn_state_machine", "aws_sns_topic", "aws_sqs_queue"}

// cloudsIDHoldsName reports whether the name is part of an id that only the cloud can give in full.
// An Azure resource id is a path of names, except for a role's definition.
func cloudsIDHoldsName(entry *catalog.Entry) bool {
	isAzurePath := entry.Curated && strings.HasPrefix(entry.ID, "azurerm_") && entry.ID != "azurerm_role_definition"
	return isAzurePath || slices.Contains(namedInID, entry.ID)
}
