package load

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/yamldoc"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

// An edit is a place where an overlay writes a value into the objects of some kind and name.
type edit struct {
	// kind and name select the objects. Each is nil for any.
	kind, name func(string) bool
	// at is the path in the object that doc is written to. Its steps are all strings.
	at  []string
	doc *yamldoc.Doc
}

// readPatches gathers the overlay's edits, and adds the syntax errors of its patches to env.
func (b *build) readPatches(env *Environment) error {
	var failure error
	for _, k := range b.overlay.parts {
		if k.fault != nil {
			env.Facts = append(env.Facts, model.SyntaxError(k.fault.Location, k.fault.Message))
			continue
		}
		for _, patch := range k.patches {
			docs, faults := k.readPatch(patch)
			for _, doc := range docs {
				b.edits = append(b.edits, editsIn(doc, patch.Target)...)
			}
			for _, fault := range faults {
				env.Facts = append(env.Facts, model.SyntaxError(fault.Location, fault.Message))
				failure = cmp.Or(failure, fmt.Errorf("a patch in %s does not parse", fault.Location.File))
			}
		}
		if doc := k.doc.Sub("namespace"); doc != nil {
			b.edits = append(b.edits, edit{at: []string{"metadata", "namespace"}, doc: doc})
		}
	}
	return failure
}

func (k *kustomization) readPatch(patch types.Patch) ([]*yamldoc.Doc, []*yamldoc.Error) {
	if patch.Path != "" {
		name := path.Join(k.dir, patch.Path)
		text, _ := k.tree.Text(name)
		docs, faults := yamldoc.Parse(name, text, yamldoc.Core)
		if len(faults) > 0 && isTemplate(text, faults) {
			return nil, nil
		}
		return docs, faults
	}
	move := k.inlinePlace(patch.Patch)
	docs, faults := yamldoc.Parse(k.file, []byte(patch.Patch), yamldoc.Core)
	for i, doc := range docs {
		docs[i] = doc.Moved(k.file, move)
	}
	for _, fault := range faults {
		fault.Location = move(fault.Location)
	}
	return docs, faults
}

// inlinePatches returns the paths of the strings in the kustomization that may be patches, by their text.
func (k *kustomization) inlinePatches() map[string]model.Path {
	holders := map[string]model.Path{}
	for _, list := range []string{"patches", "patchesJson6902", "patchesStrategicMerge"} {
		for i, item := range function.At[[]any](k.doc.Value, model.Path{list}) {
			inner, _ := (model.Path{"patch"}).In(item)
			if text, isText := inner.(string); isText {
				holders[text] = model.Path{list, i, "patch"}
			} else if text, isText := item.(string); isText {
				holders[text] = model.Path{list, i}
			}
		}
	}
	return holders
}

// inlinePlace turns places in a patch that is a string of the kustomization into places in its file.
func (k *kustomization) inlinePlace(patch string) func(model.Location) model.Location {
	holder := k.holders[patch]
	return func(at model.Location) model.Location {
		line := k.doc.TextLine(holder, at.Line)
		inFile, inPatch := k.lines, strings.Split(patch, "\n")
		if line == k.doc.TextLine(holder, 0) || line > len(inFile) || at.Line > len(inPatch) {
			return k.doc.Locate(holder)
		}
		indent := len(bytes.TrimRight(inFile[line-1], "\r")) - len(inPatch[at.Line-1])
		at = shifted(at, line-at.Line)
		if at.EndColumn > 1 {
			at.EndColumn += indent
		}
		at.Column += indent
		return at
	}
}

// editsIn reads a strategic merge patch, or the operations of a JSON patch.
func editsIn(doc *yamldoc.Doc, target *types.Selector) []edit {
	var selection edit
	if target != nil {
		selection.kind, selection.name = matcher(target.Kind), matcher(target.Name)
	} else if o := newObject(doc); o != nil {
		selection.kind = matcher(regexp.QuoteMeta(o.Kind))
		selection.name = func(name string) bool { return strings.Contains(name, o.Name) }
	}
	operations, isList := doc.Value.([]any)
	if !isList {
		selection.doc = doc
		return []edit{selection}
	}
	var edits []edit
	unescape := strings.NewReplacer("~1", "/", "~0", "~")
	for i, operation := range operations {
		pointer := function.At[string](operation, model.Path{"path"})
		e := selection
		for step := range strings.SplitSeq(strings.TrimPrefix(pointer, "/"), "/") {
			e.at = append(e.at, unescape.Replace(step))
		}
		e.doc = doc.Sub(i, "value")
		if e.doc != nil {
			edits = append(edits, e)
		}
	}
	return edits
}

// matcher returns the test for a regular expression in a patch's target, or nil if it is empty.
func matcher(pattern string) func(string) bool {
	switch {
	case pattern == "":
		return nil
	case isLiteral(pattern):
		return func(text string) bool { return text == pattern }
	}
	compiled, err := regexp.Compile("^(?:" + pattern + ")$")
	return func(text string) bool { return err == nil && compiled.MatchString(text) }
}

func isLiteral(pattern string) bool { return regexp.QuoteMeta(pattern) == pattern }

func (e edit) selects(kind string, names ...string) bool {
	return (e.kind == nil || e.kind(kind)) && (e.name == nil || slices.ContainsFunc(names, e.name))
}

// assemble gives a built object its places: a value is where the last edit that has it wrote it,
// or else in the object's own file.
func (b *build) assemble(fields map[string]any, origin *Object, name string) *yamldoc.Doc {
	edits := []edit{{doc: origin.Doc}}
	for _, e := range b.edits {
		if e.selects(origin.Kind, origin.Name, name) {
			edits = append(edits, e)
		}
	}
	return yamldoc.Assembled(fields, func(path model.Path) (*yamldoc.Doc, model.Path) {
		value, found := path.In(fields)
		for !found {
			path = path[:len(path)-1]
			value, found = path.In(fields)
		}
		// Each patch repeats these to say what it is for.
		if len(path) == 0 || slices.Contains([]string{"apiVersion", "kind", "metadata", "metadata.name"}, path.String()) {
			return origin.Doc, path
		}
		doc, inDoc := origin.Doc, path
		for _, e := range slices.Backward(edits) {
			rest, written, has := e.trace(fields, path)
			if !has {
				continue
			}
			doc, inDoc = e.doc, rest
			if reflect.DeepEqual(written, value) {
				break
			}
		}
		return doc, inDoc
	})
}

// trace follows a path of the built object into what the edit wrote.
func (e edit) trace(built any, path model.Path) (rest model.Path, written any, has bool) {
	if len(path) < len(e.at) {
		return nil, nil, false
	}
	for i, step := range e.at {
		if index, isIndex := path[i].(int); isIndex && step != "-" && step != strconv.Itoa(index) || !isIndex && path[i] != step {
			return nil, nil, false
		}
	}
	built, _ = path[:len(e.at)].In(built)
	written = e.doc.Value
	for _, step := range path[len(e.at):] {
		built, _ = (model.Path{step}).In(built)
		if items, isList := written.([]any); isList {
			step = counterpart(items, built, step)
		}
		written, has = (model.Path{step}).In(written)
		if !has {
			return nil, nil, false
		}
		rest = append(rest, step)
	}
	return rest, written, true
}

// counterpart finds a built list's item among the written ones, since patches move items.
func counterpart(items []any, built, index any) any {
	if i := slices.IndexFunc(items, func(item any) bool { return reflect.DeepEqual(item, built) }); i >= 0 {
		return i
	}
	for _, key := range []model.Path{{"name"}, {"step"}} {
		if identity, has := key.In(built); has {
			return slices.IndexFunc(items, func(item any) bool {
				other, _ := key.In(item)
				return reflect.DeepEqual(other, identity)
			})
		}
	}
	return index
}
