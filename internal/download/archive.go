package download

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"bytes"
	"compress/bzip2"
	"compress/gzip"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/ulikunitz/xz"
)

var errArchive = errors.New("the download is no whole zip, tar, tar.gz, tar.bz2 or tar.xz archive")

// A File is a download in a temporary file, which Close removes.
type File struct {
	file *os.File
	size int64
}

// Save reads a download of at most limit bytes.
func Save(body io.Reader, limit int64) (*File, error) {
	file, err := os.CreateTemp("", "iac-advisor-download-")
	if err != nil {
		return nil, err
	}
	f := &File{file: file}
	f.size, err = io.Copy(file, io.LimitReader(body, limit+1))
	switch {
	case err != nil:
		f.Close()
		return nil, errors.New("the download was cut off or damaged")
	case f.size > limit:
		f.Close()
		return nil, fmt.Errorf("the download is larger than the limit of %d MiB", limit>>20)
	}
	return f, nil
}

// Close removes the file.
func (f *File) Close() {
	_ = f.file.Close()
	_ = os.Remove(f.file.Name())
}

// Content reads the file from its start.
func (f *File) Content() io.Reader { return io.NewSectionReader(f.file, 0, f.size) }

// Sum returns the file's digest in hexadecimal.
func (f *File) Sum(digest hash.Hash) (string, error) {
	_, err := io.Copy(digest, f.Content())
	return hex.EncodeToString(digest.Sum(nil)), err
}

// Unpack writes an archive's regular files into a folder, and at most limit bytes of them.
func (f *File) Unpack(dir string, limit int64) error {
	u := &unpacker{dir: dir, limit: limit}
	content := bufio.NewReader(f.Content())
	const tarMagicAt = 257
	magic, _ := content.Peek(tarMagicAt + len("ustar"))
	var stream io.Reader
	err := errArchive
	switch {
	case len(magic) > tarMagicAt && string(magic[tarMagicAt:]) == "ustar":
		stream, err = content, nil
	case bytes.HasPrefix(magic, []byte("PK")):
		return u.unzip(f)
	case bytes.HasPrefix(magic, []byte("\x1f\x8b")):
		stream, err = gzip.NewReader(content)
	case bytes.HasPrefix(magic, []byte("\xfd7z")):
		stream, err = xz.NewReader(content)
	case bytes.HasPrefix(magic, []byte("BZh")):
		stream, err = bzip2.NewReader(content), nil
	}
	if err != nil {
		return errArchive
	}
	// The entries that are skipped are decompressed too.
	return u.untar(io.LimitReader(stream, 2*limit))
}

// An unpacker writes regular files only, and only inside its folder.
type unpacker struct {
	dir            string
	limit, written int64
}

func (u *unpacker) unzip(f *File) error {
	archive, err := zip.NewReader(f.file, f.size)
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
		if err := errors.Join(u.write(entry.Name, entry.Mode(), reader), reader.Close()); err != nil {
			return err
		}
	}
	return nil
}

func (u *unpacker) untar(stream io.Reader) error {
	for archive := tar.NewReader(stream); ; {
		entry, err := archive.Next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return errArchive
		case entry.Typeflag == tar.TypeReg:
			if err := u.write(entry.Name, entry.FileInfo().Mode(), archive); err != nil {
				return err
			}
		}
	}
}

func (u *unpacker) write(name string, mode fs.FileMode, content io.Reader) error {
	if !filepath.IsLocal(filepath.FromSlash(name)) {
		return errors.New("the archive has a file outside its own folder")
	}
	target := filepath.Join(u.dir, filepath.FromSlash(name))
	if os.MkdirAll(filepath.Dir(target), 0o755) != nil {
		return errUnpack
	}
	file, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o644|mode&0o111)
	if err != nil {
		return errUnpack
	}
	written, err := io.Copy(file, io.LimitReader(content, u.limit-u.written))
	closeErr := file.Close()
	if _, onDisk := errors.AsType[*fs.PathError](errors.Join(err, closeErr)); onDisk {
		return errUnpack
	}
	if err != nil {
		return errArchive
	}
	// Each file counts for a block at least, so that their number is bounded too.
	u.written += written + 4096
	if u.written >= u.limit {
		return fmt.Errorf("the archive holds more than the limit of %d MiB", u.limit>>20)
	}
	return nil
}

var errUnpack = errors.New("a file of the archive cannot be written; is the disk full?")
