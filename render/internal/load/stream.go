package load

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/internal/yamldoc"
	"github.com/iac-advisor/iac-advisor/render/internal/load/helm"
)

// streamName stands for the file of a piped object whose source is not known.
const streamName = "(stdin)"

// readStream parses rendered objects, each as a file under the name of the template that made it.
func readStream(tree *source.Tree, stream []byte, dir string) []*file {
	dir = cmp.Or(dir, ".")
	var files []*file
	for _, document := range yamldoc.Split(source.Decode(stream)) {
		name := path.Join(dir, streamName)
		move := func(at model.Location) model.Location { return shifted(at, document.Line-1) }
		if template := templateOf(tree, dir, document.Text); template != "" {
			name, move = template, helm.Align(tree, template, document.Text)
		}
		f := &file{name: name}
		docs, faults := yamldoc.Parse(name, document.Text, yamldoc.Helm)
		for _, doc := range docs {
			f.objects = append(f.objects, objectsIn(doc.Moved(name, move))...)
		}
		for _, fault := range faults {
			fault.Location = move(fault.Location)
			f.broken = append(f.broken, brokenDocument{readHeader(document), fault})
		}
		if len(docs)+len(faults) > 0 {
			files = append(files, f)
		}
	}
	return files
}

func shifted(at model.Location, lines int) model.Location {
	at.Line += lines
	if at.EndLine > 0 {
		at.EndLine += lines
	}
	return at
}

// templateOf returns the template that a "# Source:" comment names, or "". The comment starts with
// the chart's name, which need not be its folder's.
func templateOf(tree *source.Tree, dir string, document []byte) string {
	_, rest, found := bytes.Cut(document, []byte("# Source: "))
	if !found {
		return ""
	}
	line, _, _ := bytes.Cut(rest, []byte("\n"))
	named := string(bytes.TrimSpace(line))
	_, inChart, _ := strings.Cut(named, "/")
	templates := tree.ChartTemplates()
	for _, name := range []string{path.Join(dir, inChart), path.Join(dir, named)} {
		if _, listed := slices.BinarySearch(templates, name); listed {
			return name
		}
	}
	for _, suffix := range []string{named, inChart} {
		matches := slices.DeleteFunc(slices.Clone(templates), func(name string) bool {
			return !source.Within(name, dir) || !strings.HasSuffix(name, "/"+suffix)
		})
		if len(matches) == 1 {
			return matches[0]
		}
	}
	return ""
}
