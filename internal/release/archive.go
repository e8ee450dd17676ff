package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"path"
	"time"
)

type member struct {
	name    string
	content []byte
	mode    fs.FileMode
}

// modified is the same for every member, so that the same source gives the same archive.
func modified() time.Time { return time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC) }

// readDocuments returns what goes beside the binary.
func readDocuments(clone fs.FS) ([]member, error) {
	names := []string{"LICENSE", "README.md", "CONTRIBUTING.md"}
	for _, pattern := range []string{"docs/*.*", "schemas/json/*.json"} {
		matches, err := fs.Glob(clone, pattern)
		if err != nil {
			return nil, err
		}
		names = append(names, matches...)
	}
	var members []member
	for _, name := range names {
		content, err := fs.ReadFile(clone, name)
		if err != nil {
			return nil, err
		}
		members = append(members, member{name, content, 0o644})
	}
	return members, nil
}

// pack returns an archive of the kind that the system opens by itself, with everything in one folder.
func pack(folder, system string, binary []byte, documents []member) (name string, content []byte, err error) {
	executable, suffix, write := "iac-advisor", ".tar.gz", writeTar
	if system == "windows" {
		executable, suffix, write = "iac-advisor.exe", ".zip", writeZip
	}
	members := append([]member{{executable, binary, 0o755}}, documents...)
	for i := range members {
		members[i].name = path.Join(folder, members[i].name)
	}
	var archive bytes.Buffer
	err = write(&archive, members)
	return folder + suffix, archive.Bytes(), err
}

func writeTar(out io.Writer, members []member) error {
	compressed := gzip.NewWriter(out)
	archive := tar.NewWriter(compressed)
	for _, m := range members {
		header := &tar.Header{Name: m.name, Mode: int64(m.mode), Size: int64(len(m.content)), ModTime: modified()}
		if err := archive.WriteHeader(header); err != nil {
			return err
		}
		if _, err := archive.Write(m.content); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), compressed.Close())
}

func writeZip(out io.Writer, members []member) error {
	archive := zip.NewWriter(out)
	for _, m := range members {
		header := &zip.FileHeader{Name: m.name, Method: zip.Deflate, Modified: modified()}
		header.SetMode(m.mode)
		file, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := file.Write(m.content); err != nil {
			return err
		}
	}
	return archive.Close()
}
