package load

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/shell"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/internal/yamldoc"
)

// streamName stands for the file of a piped object whose source is not known.
const streamName = "(stdin)"

// chartGaps returns a gap for each chart whose templates hold Crossplane objects, unless its
// output was piped in.
func chartGaps(tree *source.Tree, ours groups, piped []*file) []model.Gap {
	covered := map[string]bool{}
	for _, f := range piped {
		covered[chartOf(tree, f.name)] = true
	}
	var gaps []model.Gap
	for _, name := range tree.ChartTemplates() {
		chart := chartOf(tree, name)
		if covered[chart] || path.Ext(name) == ".txt" {
			continue
		}
		text, _ := tree.Text(name)
		headers := readHeaders(text)
		if i := slices.IndexFunc(headers, ours.include); i >= 0 {
			covered[chart] = true
			gaps = append(gaps, model.Gap{
				Code: model.GapHelmChart, Subject: path.Base(chart), Hides: []string{""},
				Location: model.Location{File: name, Line: headers[i].line, Column: 1},
				Reason:   fmt.Sprintf("the Helm chart %s holds Crossplane objects, which were not checked", chart),
				Remedy:   fmt.Sprintf("run: helm template %s | iac-advisor check - %[1]s", shell.Path(chart)),
			})
		}
	}
	return gaps
}

// chartOf returns the folder of the chart that holds a file, or "".
func chartOf(tree *source.Tree, name string) string {
	for dir := path.Dir(name); ; dir = path.Dir(dir) {
		if tree.Has(path.Join(dir, "Chart.yaml")) {
			return dir
		}
		if dir == "." || dir == "/" {
			return ""
		}
	}
}

// readStream parses rendered objects, each as a file under the name of the template that made it.
func readStream(tree *source.Tree, stream []byte, dir string) []*file {
	dir = cmp.Or(dir, ".")
	var files []*file
	for _, document := range yamldoc.Split(source.Decode(stream)) {
		name := path.Join(dir, streamName)
		move := func(at model.Location) model.Location { return shifted(at, document.Line-1) }
		if template := templateOf(tree, dir, document.Text); template != "" {
			name, move = template, newAlignment(tree, template, document.Text).move
		}
		f := &file{name: name}
		docs, faults := yamldoc.Parse(name, document.Text, yamldoc.Kubernetes)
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
