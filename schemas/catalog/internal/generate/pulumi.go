package main

import (
	"maps"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/iac-advisor/iac-advisor/internal/words"
	"github.com/iac-advisor/iac-advisor/schemas/catalog/internal/record"
	"github.com/iac-advisor/iac-advisor/schemas/internal/nodesdk"
)

// maxKeyDepth bounds how deep Pulumi's spelling is recorded: some types nest without end.
const maxKeyDepth = 6

// addPulumi gives each row its Pulumi side, and adds a row for each member that has none.
func addPulumi(rows []*row, sdk *nodesdk.SDK, native bool) []*row {
	var wrapped, wrappedAgain map[string]*row
	if !native {
		wrapped, wrappedAgain = matchTypes(rows, sdk.Members)
	}
	for _, member := range sdk.Members {
		if r := wrappedAgain[member.Token]; r != nil {
			rows = append(rows, &row{pulumi: member.Token, Facts: record.Facts{Wraps: r.opentofu}})
			continue
		}
		r := wrapped[member.Token]
		if r == nil {
			if native && member.Function {
				continue
			}
			r = &row{}
			r.ForceNew = member.Replacing
			rows = append(rows, r)
		}
		r.pulumi, r.PulumiSecrets, r.PulumiRequired, r.Outputs = member.Token, member.Secrets, member.Required, outputs(member.Outputs)
		if r.block != nil && (!member.Function || len(r.Secrets) > 0) {
			r.PulumiKeys = map[string]string{}
			r.addKeys(sdk, r.block, member.Outputs, "")
		}
	}
	return rows
}

func outputs(shape nodesdk.Shape) map[string]string {
	byKind := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(shape)) {
		kind := shape[name].Kind
		byKind[kind] = strings.TrimSpace(byKind[kind] + " " + name)
	}
	return byKind
}

func (r *row) addKeys(sdk *nodesdk.SDK, block *tfjson.SchemaBlock, shape nodesdk.Shape, prefix string) {
	matched, unmatched := matchKeys(keysOf(block), slices.Sorted(maps.Keys(shape)))
	for _, name := range unmatched {
		if name != "id" && name != "timeouts" {
			r.PulumiOnly = append(r.PulumiOnly, prefix+name)
		}
	}
	for _, key := range keysOf(block) {
		name := matched[key]
		if name != record.Camel(key) {
			r.PulumiKeys[prefix+key] = name
		}
		nested, inner := block.NestedBlocks[key], sdk.Shapes[shape[name].Shape]
		if nested != nil && inner != nil && strings.Count(prefix, ".") < maxKeyDepth-1 {
			r.addKeys(sdk, nested.Block, inner, prefix+key+".")
		}
	}
}

// keysOf returns a block's keys, less those that the bridge handles itself.
func keysOf(block *tfjson.SchemaBlock) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(block.Attributes)), maps.Keys(block.NestedBlocks))
	slices.Sort(keys)
	return slices.DeleteFunc(keys, func(key string) bool { return key == "id" || key == "timeouts" })
}

// matchKeys gives each key of OpenTofu its name in Pulumi, if it has one. The bridge puts a list's key in
// the plural, and that of a list with at most one item in the singular. A few keys it renames, since
// C# forbids a member to be named as its class.
func matchKeys(keys, names []string) (matched map[string]string, unmatched []string) {
	matched = map[string]string{}
	for _, alike := range []func(key, name string) bool{
		func(key, name string) bool { return record.Camel(key) == name },
		func(key, name string) bool { return stem(key) == stem(name) },
		func(key, name string) bool { return name == "name" && strings.HasSuffix(key, "_name") },
		func(key, name string) bool { return name == "pulumiLabels" && key == "terraform_labels" },
	} {
		for _, key := range keys {
			if i := slices.IndexFunc(names, func(name string) bool { return alike(key, name) }); matched[key] == "" && i >= 0 {
				matched[key], names = names[i], slices.Delete(slices.Clone(names), i, i+1)
			}
		}
	}
	return matched, names
}

// stem is the same for a name in any case and number.
func stem(name string) string {
	name = words.Fold(name)
	if singular, ok := strings.CutSuffix(name, "ices"); ok && strings.HasSuffix(singular, "ind") {
		return singular + "ex"
	}
	return strings.TrimRight(name, "eisy")
}
