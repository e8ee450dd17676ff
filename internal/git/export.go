package git

import (
	"bufio"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
)

// An Entry is one file, link or submodule of a commit.
type Entry struct {
	Name     string
	mode, id string
}

const (
	linkMode       = "120000"
	submoduleMode  = "160000"
	executableMode = "100755"
)

var errMissing = errors.New("the clone lacks its content")

// IsLink reports whether the entry is a symbolic link, whose content is its target.
func (e Entry) IsLink() bool { return e.mode == linkMode }

// Holds reports whether the entry has exactly some content.
func (e Entry) Holds(content []byte) bool {
	digest := newDigest(e.id, int64(len(content)))
	digest.Write(content)
	return hex.EncodeToString(digest.Sum(nil)) == e.id
}

// IDOf returns the id of the very bytes of a file on disk, in a repository that has some other id.
func IDOf(abs, other string) (string, error) {
	file, err := os.Open(abs)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return "", err
	}
	digest := newDigest(other, info.Size())
	_, err = io.Copy(digest, file)
	return hex.EncodeToString(digest.Sum(nil)), err
}

// newDigest starts the id of a blob, with the algorithm that made another id.
func newDigest(other string, size int64) hash.Hash {
	digest := sha1.New()
	if len(other) == hex.EncodedLen(sha256.Size) {
		digest = sha256.New()
	}
	_, _ = fmt.Fprintf(digest, "blob %d\x00", size)
	return digest
}

// Entries lists those of a commit.
func (r Repository) Entries(ctx context.Context, commit string) ([]Entry, error) {
	listing, err := r.run(ctx, "ls-tree", "-r", "-z", "--full-tree", commit)
	if err != nil {
		return nil, fmt.Errorf("listing commit %.12s: %w", commit, err)
	}
	var entries []Entry
	for _, record := range records(listing) {
		header, name, _ := strings.Cut(record, "\t")
		if fields := strings.Fields(header); len(fields) == 3 && filepath.IsLocal(name) {
			entries = append(entries, Entry{name, fields[0], fields[2]})
		}
	}
	return entries, nil
}

// Export writes entries into a folder. It reads the objects themselves, because
// a checkout would run the repository's filters and an archive would obey its export-ignore.
// It returns the files whose content the clone lacks, as a partial clone may.
func (r Repository) Export(ctx context.Context, entries []Entry, dir string) (missing []string, err error) {
	var blobs []Entry
	for _, entry := range entries {
		if entry.mode != submoduleMode {
			blobs = append(blobs, entry)
			continue
		}
		// A submodule that is not checked out stays empty, and whatever needs it becomes a gap.
		inner := Repository{filepath.Join(r.Root, entry.Name)}
		if found, _ := Find(inner.Root); found == inner && os.MkdirAll(filepath.Join(dir, entry.Name), 0o755) == nil {
			own, _ := inner.Entries(ctx, entry.id)
			_, _ = inner.Export(ctx, own, filepath.Join(dir, entry.Name))
		}
	}
	err = r.writeBlobs(ctx, blobs, dir, func(name string) { missing = append(missing, name) })
	return missing, err
}

func (r Repository) writeBlobs(ctx context.Context, blobs []Entry, dir string, onMissing func(name string)) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	var ids strings.Builder
	for _, blob := range blobs {
		ids.WriteString(blob.id + "\n")
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	cmd := r.command(ctx, "cat-file", "--batch", "--buffer")
	cmd.Stdin = strings.NewReader(ids.String())
	pipe, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	objects := bufio.NewReaderSize(pipe, 1<<16)
	for _, blob := range blobs {
		if err := writeBlob(root, blob, objects); errors.Is(err, errMissing) {
			onMissing(blob.Name)
		} else if err != nil {
			stop()
			_ = cmd.Wait()
			return fmt.Errorf("%s: %w", blob.Name, err)
		}
	}
	return cmd.Wait()
}

func writeBlob(root *os.Root, blob Entry, objects *bufio.Reader) error {
	header, err := objects.ReadString('\n')
	if err != nil {
		return err
	}
	size, err := strconv.ParseInt(strings.TrimSpace(header[strings.LastIndexByte(header, ' ')+1:]), 10, 64)
	if err != nil {
		return errMissing
	}
	if err := root.MkdirAll(path.Dir(blob.Name), 0o755); err != nil {
		return err
	}
	if err := create(root, blob, io.LimitReader(objects, size)); err != nil {
		return err
	}
	_, err = objects.Discard(len("\n"))
	return err
}

func create(root *os.Root, blob Entry, content io.Reader) error {
	if blob.IsLink() {
		target, err := io.ReadAll(content)
		if err != nil {
			return err
		}
		// Where links are not allowed, as on Windows, the file is absent and what needs it is a gap.
		_ = root.Symlink(string(target), blob.Name)
		return nil
	}
	permissions := os.FileMode(0o644)
	if blob.mode == executableMode {
		permissions = 0o755
	}
	file, err := root.OpenFile(blob.Name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, permissions)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}
