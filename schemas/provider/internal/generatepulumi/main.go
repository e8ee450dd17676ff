// Command generatepulumi records the types that Pulumi's npm packages declare. schemas/provider/regenerate runs it.
package main

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"strings"
	"testing/fstest"

	"github.com/iac-advisor/iac-advisor/schemas/internal/nodesdk"
	"github.com/iac-advisor/iac-advisor/schemas/provider/internal/record"
)

func main() {
	versions := flag.String("versions", "pulumi-versions.txt", "the `file` that lists each package and its versions")
	work := flag.String("work", "", "the `folder` with the files that npm pack wrote")
	out := flag.String("out", "data", "the `folder` to write to")
	flag.Parse()
	list, err := os.ReadFile(*versions)
	if err != nil {
		log.Fatal(err)
	}
	for line := range strings.Lines(string(list)) {
		words := strings.Fields(line)
		if len(words) == 0 || words[0] == "#" {
			continue
		}
		if err := writePackage(*work, *out, "pulumi-"+words[0], words[1:]); err != nil {
			log.Fatalf("recording %s: %v", words[0], err)
		}
	}
}

func writePackage(work, out, name string, versions []string) error {
	entries := map[record.Key][]*record.Field{}
	for i, version := range versions {
		version, _, _ = strings.Cut(version, "+")
		files, err := unpack(filepath.Join(work, name+"-"+version+".tgz"))
		if err != nil {
			return err
		}
		sdk, err := nodesdk.Read(files)
		if err != nil {
			return fmt.Errorf("version %s: %w", version, err)
		}
		if len(sdk.Members) == 0 {
			return fmt.Errorf("version %s declares no resource", version)
		}
		for key, root := range convert(sdk) {
			if entries[key] == nil {
				entries[key] = make([]*record.Field, len(versions))
			}
			entries[key][i] = root
		}
		log.Printf("%s %s: %d entries", name, version, len(sdk.Members))
	}
	file, err := record.Write(versions, entries)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(out, name+".schemas"), file, 0o644)
}

// unpack reads a package's code and declarations into memory.
func unpack(name string) (fs.FS, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	inflated, err := gzip.NewReader(file)
	if err != nil {
		return nil, err
	}
	files := fstest.MapFS{}
	for archive := tar.NewReader(inflated); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return files, nil
		}
		if err != nil {
			return nil, err
		}
		if !strings.HasSuffix(header.Name, ".ts") && !strings.HasSuffix(header.Name, ".js") {
			continue
		}
		content, err := io.ReadAll(archive)
		if err != nil {
			return nil, err
		}
		files[strings.TrimPrefix(header.Name, "package/")] = &fstest.MapFile{Data: content}
	}
}
