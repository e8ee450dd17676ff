package download

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
)

// CacheVariable names a folder to use in place of iac-advisor under the user's cache folder.
const CacheVariable = "IAC_ADVISOR_CACHE_DIR"

var errCache = errors.New("the cache folder cannot be written; set " + CacheVariable + " to one that can")

// A Cache is one section of the user's cache, such as "modules". It holds folders whose content never
// changes, and records of what names resolved to. Both appear whole, so runs can share it.
type Cache string

func cacheRoot() (string, error) {
	if dir := os.Getenv(CacheVariable); dir != "" {
		return filepath.Abs(dir)
	}
	user, err := os.UserCacheDir()
	return filepath.Join(user, "iac-advisor"), err
}

// Key returns the name in the cache for an identity, which may hold a credential.
func Key(identity string) string {
	digest := sha256.Sum256([]byte(identity))
	return hex.EncodeToString(digest[:16])
}

// Folder returns the place of a key's folder, and whether it exists.
func (c Cache) Folder(key string) (string, bool) {
	root, err := cacheRoot()
	if err != nil || !filepath.IsLocal(key) {
		return "", false
	}
	dir := filepath.Join(root, string(c), key)
	info, err := os.Lstat(dir)
	return dir, err == nil && info.IsDir()
}

func (c Cache) create() (string, error) {
	root, err := cacheRoot()
	dir := filepath.Join(root, string(c))
	if err != nil || os.MkdirAll(dir, 0o700) != nil {
		return "", errCache
	}
	// Some CI systems keep only what lies in the checkout, where downloads must not pass for projects.
	if os.WriteFile(filepath.Join(dir, ".gitignore"), []byte("*\n"), 0o644) != nil {
		return "", errCache
	}
	return dir, nil
}

// Fill has fill write a key's folder, unless it exists. It reports whether it did exist.
func (c Cache) Fill(key string, fill func(dir string) error) (existed bool, err error) {
	dir, existed := c.Folder(key)
	if existed {
		return true, nil
	}
	if _, err := c.create(); err != nil {
		return false, err
	}
	return false, Place(dir, fill)
}

// Place has fill write a folder under another name, and renames it once it is whole. If another run
// was first, that one's folder stays.
func Place(dir string, fill func(partial string) error) error {
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return err
	}
	partial, err := os.MkdirTemp(filepath.Dir(dir), ".partial-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(partial) }()
	if err := errors.Join(fill(partial), os.Chmod(partial, 0o755)); err != nil {
		return err
	}
	err = os.Rename(partial, dir)
	if info, statErr := os.Lstat(dir); statErr == nil && info.IsDir() {
		return nil
	}
	return err
}

// Record stores a value under an identity, in place of any earlier one.
func (c Cache) Record(identity string, value any) error {
	dir, err := c.create()
	if err != nil {
		return err
	}
	file, err := os.CreateTemp(dir, ".partial-")
	if err != nil {
		return errCache
	}
	defer func() { _ = os.Remove(file.Name()) }()
	err = errors.Join(json.NewEncoder(file).Encode(value), file.Close())
	if err != nil || os.Rename(file.Name(), filepath.Join(dir, Key(identity)+".json")) != nil {
		return errCache
	}
	return nil
}

// Recall reads what Record stored. A damaged record counts as none.
func (c Cache) Recall(identity string, into any) bool {
	root, err := cacheRoot()
	if err != nil {
		return false
	}
	content, err := os.ReadFile(filepath.Join(root, string(c), Key(identity)+".json"))
	return err == nil && json.Unmarshal(content, into) == nil
}
