package load

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/shell"
	"github.com/iac-advisor/iac-advisor/internal/yamldoc"
	"github.com/iac-advisor/iac-advisor/schemas"
)

// A file is one manifest, as far as it could be read.
type file struct {
	name    string
	objects []*Object
	broken  []brokenDocument
	// template holds the headers of a file that another tool must expand first.
	template []header
	// facts and gaps are those of a chart, whose output counts as one file.
	facts []*model.Fact
	gaps  []model.Gap
	// hasOurTemplates says that the chart can make objects of Crossplane's, even if its values turn them off.
	hasOurTemplates bool
}

type brokenDocument struct {
	header
	fault *yamldoc.Error
}

func isManifestName(name string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(path.Ext(name)))
}

func parseFile(name string, text []byte, dialect yamldoc.Dialect) *file {
	f := &file{name: name}
	docs, faults := yamldoc.ParseCompact(name, text, dialect)
	if isYtt(text) || len(faults) > 0 && isTemplate(text, faults) {
		if headers := readHeaders(text); !isFunctionTemplate(text, headers) {
			f.template = headers
		}
		return f
	}
	for _, doc := range docs {
		if broken, found := untyped(doc); found {
			f.broken = append(f.broken, broken)
		} else {
			f.objects = append(f.objects, objectsIn(doc)...)
		}
	}
	if len(faults) == 0 {
		return f
	}
	documents := yamldoc.Split(text)
	for _, fault := range faults {
		for len(documents) > 1 && documents[1].Line <= fault.Location.Line {
			documents = documents[1:]
		}
		f.broken = append(f.broken, brokenDocument{readHeader(documents[0]), fault})
	}
	return f
}

// untyped finds a document that is meant as an object, but whose apiVersion or kind is missing or
// mistyped. It would otherwise pass for some other YAML.
func untyped(doc *yamldoc.Doc) (brokenDocument, bool) {
	fields, _ := doc.Value.(map[string]any)
	if fields["metadata"] == nil {
		return brokenDocument{}, false
	}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		apiVersion, _ := fields[key].(string)
		if !strings.EqualFold(strings.TrimSpace(key), "apiVersion") {
			continue
		}
		h := header{apiVersions: []string{strings.ToLower(strings.TrimSpace(apiVersion))}}
		switch kind, _ := fields["kind"].(string); {
		case key != "apiVersion":
			return brokenDocument{h, doc.Errorf(model.Path{key}, "the object has the key %q, but no apiVersion", key)}, true
		case kind == "":
			return brokenDocument{h, doc.Errorf(model.Path{"kind"}, "the object has no kind")}, true
		case apiVersion != h.apiVersions[0] && !holdsPlaceholder(apiVersion):
			return brokenDocument{h, doc.Errorf(model.Path{key}, "an apiVersion has neither capitals nor spaces")}, true
		}
	}
	return brokenDocument{}, false
}

func readHeaders(text []byte) []header {
	var headers []header
	for _, document := range yamldoc.Split(text) {
		headers = append(headers, readHeader(document))
	}
	return headers
}

// groups are the API groups that the repository's XRDs and Compositions are for.
type groups map[string]bool

func (g groups) include(h header) bool {
	return slices.ContainsFunc(h.apiVersions, func(apiVersion string) bool {
		group, _ := schemas.SplitAPIVersion(apiVersion)
		return isCrossplaneVersion(apiVersion) || g[group] || h.forProvider && strings.Contains(group, ".")
	})
}

// problems returns the file's syntax errors and gaps, if it is Crossplane's.
func (f *file) problems(ours groups) (facts []*model.Fact, gaps []model.Gap) {
	facts, gaps = slices.Clone(f.facts), slices.Clone(f.gaps)
	for _, document := range f.broken {
		if ours.include(document.header) {
			facts = append(facts, model.SyntaxError(document.fault.Location, document.fault.Message))
		}
	}
	if i := slices.IndexFunc(f.template, ours.include); i >= 0 {
		gaps = append(gaps, model.Gap{
			Code: model.GapUnexpandedTemplate, Subject: path.Base(f.name), Hides: []string{""},
			Location: model.Location{File: f.name, Line: f.template[i].line, Column: 1},
			Reason:   f.name + " is a template of another tool, so its Crossplane objects were not checked",
			Remedy:   "expand it, and pipe the result into: iac-advisor check - " + shell.Path(path.Dir(f.name)),
		})
	}
	return facts, gaps
}

// concerns reports whether the file has an object of Crossplane's, whether or not it could be read.
func (f *file) concerns(ours groups) bool {
	facts, gaps := f.problems(ours)
	return f.hasOurTemplates || len(facts)+len(gaps) > 0 || slices.ContainsFunc(f.objects, func(o *Object) bool { return o.IsCrossplane() || ours[o.Group()] })
}
