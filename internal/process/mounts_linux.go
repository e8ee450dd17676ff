package process

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// mountAll does as many of the mounts as the machine allows. A container often refuses a new /proc.
func mountAll(steps []mount) (ownProc bool, err error) {
	if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""); err != nil {
		return false, err
	}
	procErr := unix.Mount("proc", "/proc", "proc", unix.MS_NOSUID|unix.MS_NODEV|unix.MS_NOEXEC, "")
	errs := []error{procErr}
	// Each path is opened before any mount can cover it.
	originals := make([]*os.File, len(steps))
	for i, step := range steps {
		originals[i], _ = os.OpenFile(step.Path, unix.O_PATH, 0)
	}
	for i, step := range steps {
		// What the init process cannot see, the program cannot either.
		if originals[i] == nil {
			continue
		}
		if err := step.apply(originals[i]); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", step.Path, err))
		}
		_ = originals[i].Close()
	}
	return procErr == nil, errors.Join(errs...)
}

func (m mount) apply(original *os.File) error {
	source := fmt.Sprintf("/proc/self/fd/%d", original.Fd())
	switch m.Kind {
	case asEmpty:
		return unix.Mount("tmpfs", m.Path, "tmpfs", 0, "size=512m,mode=700")
	case asLink:
		return errors.Join(os.MkdirAll(filepath.Dir(m.Path), 0o755), os.Symlink(m.Target, m.Path))
	case asHidden:
		return hide(m.Path)
	default:
	}
	if err := makeMountPoint(m.Path, original); err != nil || m.Kind == asFolder {
		return err
	}
	if m.Kind == asShielded && discardWrites(source, m.Path) == nil {
		m.writeExtra()
		return nil
	}
	if err := unix.Mount(source, m.Path, "", unix.MS_BIND|unix.MS_REC, ""); err != nil || m.Kind == asWritable {
		return err
	}
	return unix.MountSetattr(unix.AT_FDCWD, m.Path, unix.AT_RECURSIVE, &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY})
}

// writeExtra follows no link out of the overlay. The child finds out about a file that cannot be written.
func (m mount) writeExtra() {
	root, err := os.OpenRoot(m.Path)
	if err != nil {
		return
	}
	defer func() { _ = root.Close() }()
	for name, content := range m.Extra {
		_ = root.MkdirAll(filepath.Dir(name), 0o755)
		_ = root.WriteFile(name, []byte(content), 0o600)
	}
}

func makeMountPoint(path string, original *os.File) error {
	if _, err := os.Lstat(path); err == nil {
		return nil
	}
	if info, err := original.Stat(); err == nil && info.IsDir() {
		return os.MkdirAll(path, 0o755)
	}
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, nil, 0o600))
}

// discardWrites lays memory over a folder, so that a program that builds files beside its source still runs.
func discardWrites(source, dir string) error {
	if err := unix.Mount("tmpfs", dir, "tmpfs", 0, "size=512m"); err != nil {
		return err
	}
	// Relative names and a descriptor keep the folder's own name, which may hold a comma, out of the options.
	err := errors.Join(os.Chdir(dir), os.Mkdir("upper", 0o755), os.Mkdir("work", 0o755))
	if err == nil {
		err = unix.Mount("overlay", dir, "overlay", 0, "lowerdir="+source+",upperdir=upper,workdir=work,userxattr")
	}
	if err != nil {
		_ = unix.Unmount(dir, unix.MNT_DETACH)
	}
	return err
}

func hide(path string) error {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil
	case info.IsDir():
		return unix.Mount("tmpfs", path, "tmpfs", unix.MS_RDONLY, "")
	}
	return unix.Mount(os.DevNull, path, "", unix.MS_BIND, "")
}
