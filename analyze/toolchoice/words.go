package toolchoice

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/policies/decision"
)

// maxListed is how many items a sentence names before it counts the rest.
const maxListed = 6

// Title names a tool, or another recommendation, in a sentence.
func Title(tool model.Tool) string {
	if tool == decision.Ansible {
		return "Ansible"
	}
	return tool.Title()
}

// Titles names tools in a sentence.
func Titles(tools []model.Tool) string {
	titles := make([]string, len(tools))
	for i, tool := range tools {
		titles[i] = Title(tool)
	}
	return Series(titles)
}

// Series joins items as "a, b and c", and counts those past the first few.
func Series(items []string) string {
	if len(items) > maxListed {
		items = append(slices.Clone(items[:maxListed-1]), fmt.Sprintf("%d more", len(items)-maxListed+1))
	}
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}

// sorted returns a set's members in order, and never nil, which JSON would write as null.
func sorted[K ~string, V any](set map[K]V) []K {
	keys := slices.AppendSeq([]K{}, maps.Keys(set))
	slices.Sort(keys)
	return keys
}

// Sentence gives a clause of the decision table a capital and a full stop.
func Sentence(clause string) string { return strings.ToUpper(clause[:1]) + clause[1:] + "." }
