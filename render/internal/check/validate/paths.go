package validate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/suggest"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/schemas"
)

// read reports whether the path that is written at a place may hold a value. A PatchSet can serve
// resources of several kinds, so a read is at fault only if it finds its path in none of them.
func (w *patchWalk) read(at model.Path, t *schemas.Type, required bool) bool {
	key := "read " + at.String()
	fact := w.lacking(at, t, "read", required)
	if _, judged := w.results[key]; !judged || fact == nil {
		w.record(key, fact)
	}
	return fact == nil
}

func (w *patchWalk) write(at model.Path, t *schemas.Type) {
	fact := w.lacking(at, t, "write", false)
	if fact == nil {
		return
	}
	key := "write " + at.String()
	if t != nil {
		key += " " + t.APIVersion + " " + t.Kind
	}
	w.record(key, fact)
}

func (w *patchWalk) record(key string, fact *model.Fact) {
	if _, judged := w.results[key]; !judged {
		w.order = append(w.order, key)
	}
	w.results[key] = fact
}

// lacking returns a fact if the type lacks the path that is written at a place.
func (w *patchWalk) lacking(at model.Path, t *schemas.Type, access string, required bool) *model.Fact {
	text := w.text(at)
	path := function.ParsePath(text).Steps()
	if len(path) == 0 || slices.ContainsFunc(w.composition.Unknown, at.HasPrefix) {
		return nil
	}
	data := cmp.Or(w.notInSchema(t, path, text), w.filtered(path))
	if data == nil {
		return nil
	}
	data.Path, data.Legacy, data.Access, data.Required = text, w.legacy, access, required
	return &model.Fact{Address: w.composition.Address(), Source: model.Source{Location: w.composition.Locate(at)}, Data: data}
}

func (w *patchWalk) notInSchema(t *schemas.Type, path model.Path, text string) *model.UnknownPatchPath {
	if t == nil {
		return nil
	}
	found, good := t.Schema().At(path)
	if found != nil {
		return nil
	}
	data := unknownPath(t, path)
	data.Target = target(w.composition.File(), t.Kind, path[:good+1])
	if parent, _ := t.Schema().At(path[:good]); isSlip(path, model.ParsePath(data.Nearest), good, parent.Fields()) {
		data.Misspelt = text
	}
	return data
}

// filtered describes a path with a filter of JSONPath. Crossplane takes that for a key, which no list has.
func (w *patchWalk) filtered(path model.Path) *model.UnknownPatchPath {
	const kind = "the resource"
	for i, step := range path {
		if key, _ := step.(string); strings.HasPrefix(key, "?(") {
			return &model.UnknownPatchPath{Kind: kind, Known: path[:i].String(), KnownType: "array", Target: target(w.composition.File(), kind, path[:i+1])}
		}
	}
	return nil
}

// unknownPath describes a path that a type lacks.
func unknownPath(t *schemas.Type, path model.Path) *model.UnknownPatchPath {
	_, good := t.Schema().At(path)
	parent, _ := t.Schema().At(path[:good])
	return &model.UnknownPatchPath{
		Kind: t.Kind, Path: path.String(), Known: path[:good].String(), KnownType: parent.Type,
		Choices: schemas.Listing(parent.Fields()), Nearest: corrected(t.Schema(), path, good),
	}
}

// isSlip reports whether a path's first bad step can only be a misspelling of the corrected path's.
func isSlip(path, corrected model.Path, good int, choices []string) bool {
	if len(path) != len(corrected) {
		return false
	}
	written, _ := path[good].(string)
	meant, _ := corrected[good].(string)
	return suggest.Misspelling(written, meant, choices) != ""
}

// corrected returns a path of the schema that differs from a wrong one in its first bad step, or "".
func corrected(root *schemas.Schema, path model.Path, good int) string {
	known, rest := path[:good], path[good+1:]
	parent, _ := root.At(known)
	var candidates []model.Path
	if name, isKey := path[good].(string); isKey {
		candidates = append(candidates, known.Child(0, name))
		if place := rightPlace(root, path[:good+1]); place != "" {
			candidates = append(candidates, model.ParsePath(place))
		}
		if nearest := suggest.Nearest(name, parent.Fields()); nearest != "" {
			candidates = append(candidates, known.Child(nearest))
		}
	} else if parent.Type == "object" {
		candidates = append(candidates, known)
	}
	for _, candidate := range candidates {
		if found, _ := root.At(candidate.Child(rest...)); found != nil {
			return candidate.Child(rest...).String()
		}
	}
	return ""
}
