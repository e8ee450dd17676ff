package process

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// credentialPaths lists the usual places of logins, and the sockets that hand them out.
func credentialPaths() []string {
	paths := []string{"/run/docker.sock", "/run/secrets", os.Getenv("SSH_AUTH_SOCK")}
	home, err := os.UserHomeDir()
	if err != nil {
		return paths
	}
	for _, name := range []string{
		".aws", ".azure", ".config/gcloud", ".config/gh", ".docker", ".git-credentials", ".gnupg", ".kube", ".netrc",
		".npmrc", ".pulumi/credentials.json", ".pypirc", ".ssh", ".terraform.d/credentials.tfrc.json", ".vault-token",
	} {
		paths = append(paths, filepath.Join(home, name))
	}
	return paths
}

// mountAll does as many of the mounts as the machine allows. A container often refuses a new /proc.
func mountAll(given initOptions) (ownProc bool, err error) {
	if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""); err != nil {
		return false, err
	}
	procErr := unix.Mount("proc", "/proc", "proc", unix.MS_NOSUID|unix.MS_NODEV|unix.MS_NOEXEC, "")
	errs := []error{procErr}
	for _, dir := range given.Shield {
		if discardWrites(dir) != nil {
			errs = append(errs, refuseWrites(dir))
		}
	}
	for _, path := range given.Hide {
		errs = append(errs, hide(path))
	}
	return procErr == nil, errors.Join(errs...)
}

// discardWrites lays memory over a folder, so that a program that builds files beside its source still runs.
func discardWrites(dir string) error {
	lower, err := os.Open(dir)
	if err != nil {
		return err
	}
	defer func() { _ = lower.Close() }()
	if err := unix.Mount("tmpfs", dir, "tmpfs", 0, "size=512m"); err != nil {
		return err
	}
	// Relative names and a descriptor keep the folder's own name, which may hold a comma, out of the options.
	err = errors.Join(os.Chdir(dir), os.Mkdir("upper", 0o755), os.Mkdir("work", 0o755))
	if err == nil {
		options := fmt.Sprintf("lowerdir=/proc/self/fd/%d,upperdir=upper,workdir=work,userxattr", lower.Fd())
		err = unix.Mount("overlay", dir, "overlay", 0, options)
	}
	if err != nil {
		_ = unix.Unmount(dir, unix.MNT_DETACH)
	}
	return err
}

func refuseWrites(dir string) error {
	if err := unix.Mount(dir, dir, "", unix.MS_BIND|unix.MS_REC, ""); err != nil {
		return err
	}
	return unix.MountSetattr(unix.AT_FDCWD, dir, unix.AT_RECURSIVE, &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY})
}

func hide(path string) error {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil // What the init process cannot see, the program cannot either.
	case info.IsDir():
		return unix.Mount("tmpfs", path, "tmpfs", unix.MS_RDONLY, "")
	}
	return unix.Mount(os.DevNull, path, "", unix.MS_BIND, "")
}
