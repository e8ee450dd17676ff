package catalog

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/catalog/internal/record"
)

// Sameness says whether a provider takes two texts for one value.
type Sameness int

// The answers.
const (
	Different Sameness = iota
	MaybeSame
	Same
)

// equivalence returns what the provider takes for no change, with its fields spelt for a tool.
func (r *resourceType) equivalence(tool model.Tool) record.Equivalence {
	spelt := record.Equivalence{
		Compared: r.Compared, Depth: r.Depth, Ignores: map[record.Spelling][]string{},
		Untested: r.spellAll(tool, r.Untested), Suppressed: r.spellAll(tool, r.Suppressed), KeptBlocks: r.spellAll(tool, r.KeptBlocks),
	}
	for name, fields := range r.Ignores {
		spelt.Ignores[name] = r.spellAll(tool, fields)
	}
	return spelt
}

// Knows reports whether ForceNew and MayForceNew would list a path, if a change to it could replace.
func (e *Entry) Knows(path model.Path) bool {
	keys, depth := path.Keys(), e.equivalence.Depth
	return e.Curated || e.Probed && (depth == 0 || len(keys) <= depth || keys[0] == "tags")
}

// Compared reports whether the provider was asked what it takes for no change.
func (e *Entry) Compared() bool { return e.equivalence.Compared }

// MayIgnore reports whether the provider ignores some new values of a field, depending on the others.
func (e *Entry) MayIgnore(path model.Path) bool {
	return Covers(e.equivalence.Suppressed, path) && len(e.conditions[path.Keys().String()]) == 0
}

// FillsInBlock reports whether the provider has values of its own for a block that is left out.
func (e *Entry) FillsInBlock(block model.Path) bool {
	return slices.Contains(e.equivalence.KeptBlocks, block.Keys().String())
}

// Sameness says what the provider makes of a new text in a field.
func (e *Entry) Sameness(path model.Path, before, after string) Sameness {
	field, answer := path.Keys().String(), Different
	for _, name := range respellings(before, after) {
		switch {
		case slices.Contains(e.equivalence.Ignores[name], field):
			return Same
		case !e.Probed, name == record.Spaces:
		case name == record.Case:
			if !e.equivalence.Compared || Covers(e.equivalence.Untested, path) {
				answer = MaybeSame
			}
		default:
			// The other spellings are tried on some fields only, and a provider may want a real id or document.
			answer = MaybeSame
		}
	}
	return answer
}

// respellings returns the ways in which one text is the other, written again.
func respellings(before, after string) []record.Spelling {
	unspaced := func(text string) string { return strings.ReplaceAll(text, " ", "") }
	var found []record.Spelling
	for name, holds := range map[record.Spelling]bool{
		record.Case:      strings.EqualFold(before, after),
		record.Spaces:    strings.EqualFold(unspaced(before), unspaced(after)),
		record.Padding:   strings.TrimSpace(before) == strings.TrimSpace(after),
		record.Dot:       strings.TrimSuffix(before, ".") == strings.TrimSuffix(after, "."),
		record.ToName:    isNameOf(before, after),
		record.FromName:  isNameOf(after, before),
		record.ToParts:   isPartsOf(before, after),
		record.FromParts: isPartsOf(after, before),
		record.Link:      isLinkTo(before, after) || isLinkTo(after, before),
		partialID:        isEndOf(before, after) || isEndOf(after, before),
	} {
		if holds {
			found = append(found, name)
		}
	}
	var was, now any
	if json.Unmarshal([]byte(before), &was) != nil || json.Unmarshal([]byte(after), &now) != nil || model.ScalarText(was) != "" {
		return found
	}
	if reflect.DeepEqual(was, now) {
		return append(found, record.Layout)
	}
	if isPolicy(was) && reflect.DeepEqual(normalPolicy(was), normalPolicy(now)) {
		return append(found, record.Policy)
	}
	return found
}

// MayBeOneID reports whether two texts may be forms of one id, of which a real state may hold either.
func MayBeOneID(a, b string) bool {
	return isEndOf(a, b) || isEndOf(b, a) || isPartsOf(a, b) || isPartsOf(b, a)
}

// partialID is any other end of an id, such as global/networks/main. No field is known to ignore it.
const partialID record.Spelling = "partial"

func isID(text string) bool {
	return slices.ContainsFunc([]string{"projects/", "folders/", "organizations/", "https://www.googleapis.com/", "arn:"}, func(start string) bool {
		return strings.HasPrefix(text, start)
	})
}

func isEndOf(id, end string) bool {
	return isID(id) && end != "" && (strings.HasSuffix(id, "/"+end) || strings.HasSuffix(id, ":"+end))
}

func isNameOf(id, name string) bool { return isEndOf(id, name) && !strings.Contains(name, "/") }

func isLinkTo(link, id string) bool {
	return strings.HasPrefix(link, "https://") && strings.HasPrefix(id, "projects/") && strings.HasSuffix(link, "/"+id)
}

func isPartsOf(id, parts string) bool {
	var values []string
	for i, segment := range strings.Split(id, "/") {
		if i%2 == 1 {
			values = append(values, segment)
		}
	}
	return isID(id) && len(values) > 1 && strings.Join(values, "/") == parts
}

func isPolicy(document any) bool {
	object, _ := document.(map[string]any)
	return object["Statement"] != nil
}

// normalPolicy sorts the lists in an AWS policy, and puts each only element in its list's place.
func normalPolicy(node any) any {
	switch node := node.(type) {
	case map[string]any:
		normal := map[string]any{}
		for key, item := range node {
			normal[key] = normalPolicy(item)
		}
		return normal
	case []any:
		if len(node) == 1 {
			return normalPolicy(node[0])
		}
		texts := make([]json.RawMessage, len(node))
		for i, item := range node {
			texts[i], _ = json.Marshal(normalPolicy(item))
		}
		slices.SortFunc(texts, func(a, b json.RawMessage) int { return cmp.Compare(string(a), string(b)) })
		return texts
	}
	return node
}

// PresenceField returns the field around a path that changes in place for as long as it stays set,
// though it is one of MayForceNew. It is nil if there is none.
func (e *Entry) PresenceField(path model.Path) model.Path {
	for length := 1; length <= len(path); length++ {
		if slices.Contains(e.byPresence, path[:length].Keys().String()) {
			return path[:length]
		}
	}
	return nil
}
