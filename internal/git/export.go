package git

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
)

// An entry is one file, link or submodule of a commit.
type entry struct {
	mode, id, name string
}

const (
	linkMode       = "120000"
	submoduleMode  = "160000"
	executableMode = "100755"
)

var errMissing = errors.New("the clone lacks its content")

// Export writes a commit's files into an empty folder. It reads the objects themselves, because
// a checkout would run the repository's filters and an archive would obey its export-ignore.
// It returns the files whose content the clone lacks, as a partial clone may.
func (r Repository) Export(ctx context.Context, commit, dir string, leftOut func(name string) bool) (missing []string, err error) {
	listing, err := r.run(ctx, "ls-tree", "-r", "-z", "--full-tree", commit)
	if err != nil {
		return nil, fmt.Errorf("listing commit %.12s: %w", commit, err)
	}
	var blobs []entry
	for _, record := range records(listing) {
		header, name, _ := strings.Cut(record, "\t")
		fields := strings.Fields(header)
		if len(fields) != 3 || !filepath.IsLocal(name) || leftOut(name) {
			continue
		}
		if fields[0] != submoduleMode {
			blobs = append(blobs, entry{fields[0], fields[2], name})
			continue
		}
		// A submodule that is not checked out stays empty, and whatever needs it becomes a gap.
		inner := Repository{filepath.Join(r.Root, name)}
		if found, _ := Find(inner.Root); found == inner && os.MkdirAll(filepath.Join(dir, name), 0o755) == nil {
			_, _ = inner.Export(ctx, fields[2], filepath.Join(dir, name), func(string) bool { return false })
		}
	}
	err = r.writeBlobs(ctx, blobs, dir, func(name string) { missing = append(missing, name) })
	if err != nil {
		return nil, fmt.Errorf("reading commit %.12s: %w", commit, err)
	}
	return missing, nil
}

func (r Repository) writeBlobs(ctx context.Context, blobs []entry, dir string, onMissing func(name string)) error {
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
			onMissing(blob.name)
		} else if err != nil {
			stop()
			_ = cmd.Wait()
			return fmt.Errorf("%s: %w", blob.name, err)
		}
	}
	return cmd.Wait()
}

func writeBlob(root *os.Root, blob entry, objects *bufio.Reader) error {
	header, err := objects.ReadString('\n')
	if err != nil {
		return err
	}
	size, err := strconv.ParseInt(strings.TrimSpace(header[strings.LastIndexByte(header, ' ')+1:]), 10, 64)
	if err != nil {
		return errMissing
	}
	if err := root.MkdirAll(path.Dir(blob.name), 0o755); err != nil {
		return err
	}
	if err := create(root, blob, io.LimitReader(objects, size)); err != nil {
		return err
	}
	_, err = objects.Discard(len("\n"))
	return err
}

func create(root *os.Root, blob entry, content io.Reader) error {
	if blob.mode == linkMode {
		target, err := io.ReadAll(content)
		if err != nil {
			return err
		}
		// Where links are not allowed, as on Windows, the file is absent and what needs it is a gap.
		_ = root.Symlink(string(target), blob.name)
		return nil
	}
	permissions := os.FileMode(0o644)
	if blob.mode == executableMode {
		permissions = 0o755
	}
	file, err := root.OpenFile(blob.name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, permissions)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}
