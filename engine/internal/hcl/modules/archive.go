package modules

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
)

const maxUnpacked = 512 << 20

var errArchive = errors.New("the download is no zip or tar.gz archive")

func (f *Fetcher) fromArchive(ctx context.Context, location, dir string) error {
	endpoint, err := url.Parse(location)
	if err != nil || endpoint.Scheme != "https" {
		return errors.New("the registry names a download that is neither git nor https")
	}
	if query := endpoint.Query(); query.Has("archive") {
		query.Del("archive")
		endpoint.RawQuery = query.Encode()
	}
	content, _, err := f.get(ctx, endpoint, "")
	if err != nil {
		return err
	}
	u := &unpacker{dir: dir, room: maxUnpacked}
	if bytes.HasPrefix(content, []byte("PK")) {
		return u.unzip(content)
	}
	return u.untar(content)
}

// An unpacker writes regular files only, and only inside its folder.
type unpacker struct {
	dir  string
	room int64
}

func (u *unpacker) unzip(content []byte) error {
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return errArchive
	}
	for _, entry := range archive.File {
		if !entry.Mode().IsRegular() {
			continue
		}
		reader, err := entry.Open()
		if err != nil {
			return errArchive
		}
		if err := errors.Join(u.write(entry.Name, reader), reader.Close()); err != nil {
			return err
		}
	}
	return nil
}

func (u *unpacker) untar(content []byte) error {
	stream, err := gzip.NewReader(bytes.NewReader(content))
	if err != nil {
		return errArchive
	}
	for archive := tar.NewReader(stream); ; {
		entry, err := archive.Next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return errArchive
		case entry.Typeflag == tar.TypeReg:
			if err := u.write(entry.Name, archive); err != nil {
				return err
			}
		}
	}
}

func (u *unpacker) write(name string, content io.Reader) error {
	if !filepath.IsLocal(filepath.FromSlash(name)) {
		return errors.New("the archive has a file outside its own folder")
	}
	target := filepath.Join(u.dir, filepath.FromSlash(name))
	if os.MkdirAll(filepath.Dir(target), 0o755) != nil {
		return errCache
	}
	file, err := os.Create(target)
	if err != nil {
		return errCache
	}
	written, err := io.Copy(file, io.LimitReader(content, u.room))
	if errors.Join(err, file.Close()) != nil {
		return errArchive
	}
	// Each file counts for a block at least, so that their number is bounded too.
	u.room -= written + 4096
	if u.room <= 0 {
		return fmt.Errorf("the archive holds more than %d MiB", maxUnpacked>>20)
	}
	return nil
}
