package toolchoice

import (
	"cmp"
	"strconv"
	"unicode"
	"unicode/utf8"

	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/words"
	"github.com/iac-advisor/iac-advisor/policies/decision"
)

// maxListed is how many items a sentence names before it counts the rest.
const maxListed = 6

// terraform is a name for people. To the decision table and in JSON, it is OpenTofu.
const terraform model.Tool = "terraform"

// Title names a tool, or another recommendation, in a sentence.
func Title(tool model.Tool) string {
	switch tool {
	case decision.Ansible:
		return "Ansible"
	case terraform:
		return "Terraform"
	}
	return tool.Title()
}

// titleAmong names a tool as some projects know it.
func titleAmong(tool model.Tool, projects []*project) string {
	return cmp.Or(strings.Join(commonest(ofTool(projects, tool), (*project).title), "/"), Title(tool))
}

// Title names a tool as the group knows it, so that Terraform is Terraform.
func (g *Group) Title(tool model.Tool) string { return titleAmong(tool, g.scope.projects) }

// Titles names tools in a sentence.
func (g *Group) Titles(tools []model.Tool) string {
	titles := make([]string, len(tools))
	for i, tool := range tools {
		titles[i] = g.Title(tool)
	}
	return Series(titles)
}

func names(groups []*Group) []string {
	all := make([]string, len(groups))
	for i, group := range groups {
		all[i] = group.Name
	}
	return all
}

// Number writes a number with commas between the thousands.
func Number(n int) string { return message.NewPrinter(language.English).Sprint(n) }

// Count writes a Number with a noun whose plural adds an s.
func Count(n int, noun string) string {
	return Number(n) + strings.TrimPrefix(words.Count(n, noun), strconv.Itoa(n))
}

// portion writes "3 of the 8 projects", "all 8 projects" or "the one project".
func portion(part, whole int, noun string) string {
	switch {
	case part != whole:
		return Number(part) + " of the " + Count(whole, noun)
	case whole == 1:
		return "the one " + noun
	}
	return "all " + Count(whole, noun)
}

// commonest lists the items' keys, the most frequent first, and otherwise as they came.
func commonest[T any](items []T, keyOf func(T) string) []string {
	var keys []string
	counts := map[string]int{}
	for _, item := range items {
		key := keyOf(item)
		if counts[key] == 0 {
			keys = append(keys, key)
		}
		counts[key]++
	}
	slices.SortStableFunc(keys, func(a, b string) int { return cmp.Compare(counts[b], counts[a]) })
	return keys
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

// Sentence gives a clause a capital and a full stop.
func Sentence(clause string) string {
	first, size := utf8.DecodeRuneInString(clause)
	return string(unicode.ToUpper(first)) + clause[size:] + "."
}
