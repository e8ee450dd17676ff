package helm

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/loader/archive"
	chart "helm.sh/helm/v4/pkg/chart/v2"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// largeArchive is the size from which only the start of an archive is read until its chart is rendered.
// Most hold nothing of Crossplane's, and their CRDs and dependencies unpack to many megabytes.
const largeArchive = 32 << 10

func (r *reader) archive(content []byte, at model.Location, depth int) *Chart {
	c := &Chart{At: at, metadata: &chart.Metadata{}}
	if !r.admit(c, 0, depth) {
		return c
	}
	var files []*archive.BufferedFile
	if !r.whole && len(content) > largeArchive {
		files = startOf(content)
	}
	if slices.ContainsFunc(files, func(f *archive.BufferedFile) bool { return f.Name == "Chart.yaml" }) {
		c.packed = content
	} else {
		var err error
		files, err = archive.LoadArchiveFiles(bytes.NewReader(content))
		if err != nil {
			r.fail(at, fmt.Errorf("the archive of a dependency cannot be read: %w", err))
		}
	}
	for _, packed := range files {
		if r.admit(c, len(packed.Data), depth) {
			c.files = append(c.files, &file{name: packed.Name, data: packed.Data, chart: c})
		}
	}
	r.resolve(c, depth)
	return c
}

// startOf returns the files of an archive up to the end of its templates. Helm writes the metadata and the values first.
func startOf(content []byte) []*archive.BufferedFile {
	unzipped, err := gzip.NewReader(bytes.NewReader(content))
	if err != nil {
		return nil
	}
	var files []*archive.BufferedFile
	inTemplates := false
	for entries := tar.NewReader(io.LimitReader(unzipped, maxSize)); len(files) < maxFiles; {
		header, err := entries.Next()
		if err != nil {
			break
		}
		_, name, _ := strings.Cut(header.Name, "/")
		if inTemplates && !strings.HasPrefix(name, "templates/") {
			break
		}
		inTemplates = strings.HasPrefix(name, "templates/")
		data, _ := io.ReadAll(entries)
		files = append(files, &archive.BufferedFile{Name: name, Data: data})
	}
	return files
}

// unpack reads the rest of the chart's large archives.
func (c *Chart) unpack() {
	r := &reader{whole: true, failure: c.failure}
	for _, part := range c.all() {
		if part.packed != nil {
			whole := r.archive(part.packed, part.At, 0)
			part.files, part.subcharts, part.packed = whole.files, whole.subcharts, nil
		}
	}
	c.failure = r.failure
}

// ArchiveHolds reports whether a test is true of what the chart in an archive might print.
func ArchiveHolds(content []byte, test func(text []byte) bool) bool {
	return (&reader{}).archive(content, model.Location{}, 0).Holds(test)
}
