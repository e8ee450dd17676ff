package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
)

func TestPack(t *testing.T) {
	documents, err := readDocuments(fstest.MapFS{"LICENSE": {Data: []byte("terms")}, "README.md": {}, "CONTRIBUTING.md": {}, "docs/ci.md": {}, "go.mod": {}})
	if err != nil {
		t.Fatal(err)
	}
	rest := []string{"top/LICENSE -rw-r--r-- 5", "top/README.md -rw-r--r-- 0", "top/CONTRIBUTING.md -rw-r--r-- 0", "top/docs/ci.md -rw-r--r-- 0"}
	tests := []struct {
		system, name, binary string
		list                 func(*testing.T, []byte) []string
	}{
		{"linux", "top.tar.gz", "top/iac-advisor -rwxr-xr-x 3", listTar},
		{"windows", "top.zip", "top/iac-advisor.exe -rwxr-xr-x 3", listZip},
	}
	for _, test := range tests {
		t.Run(test.system, func(t *testing.T) {
			name, content, err := pack("top", test.system, []byte("bin"), documents)
			if err != nil || name != test.name {
				t.Fatalf("got %q, %v", name, err)
			}
			if diff := cmp.Diff(append([]string{test.binary}, rest...), test.list(t, content)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestAVersionCannotCarryLinkerFlags(t *testing.T) {
	err := release(t.Context(), "v1.0.0 -X other=1", nil, t.TempDir())
	if err == nil || !strings.Contains(err.Error(), "-version must look like") {
		t.Errorf("got %v", err)
	}
}

func listTar(t *testing.T, content []byte) (lines []string) {
	t.Helper()
	plain, err := gzip.NewReader(bytes.NewReader(content))
	if err != nil {
		t.Fatal(err)
	}
	for archive := tar.NewReader(plain); ; {
		header, err := archive.Next()
		if err == io.EOF {
			return lines
		}
		if err != nil {
			t.Fatal(err)
		}
		lines = append(lines, fmt.Sprint(header.Name, " ", header.FileInfo().Mode(), " ", header.Size))
	}
}

func listZip(t *testing.T, content []byte) (lines []string) {
	t.Helper()
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.File {
		lines = append(lines, fmt.Sprint(file.Name, " ", file.Mode(), " ", file.UncompressedSize64))
	}
	return lines
}
