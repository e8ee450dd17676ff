package git

import (
	"context"
	"strings"
)

// A Head says what is checked out. What git does not know is empty.
type Head struct {
	// Name is the last two parts of the origin's address, such as "owner/repository".
	Name   string
	Commit string
	// Date is the commit's, as YYYY-MM-DD.
	Date string
	// Modified says that a tracked file differs from the commit.
	Modified bool
}

// Head describes the working tree.
func (r Repository) Head(ctx context.Context) Head {
	origin, _ := r.run(ctx, "config", "--get", "remote.origin.url")
	head := Head{Name: nameOf(origin)}
	last, err := r.run(ctx, "log", "-1", "--no-show-signature", "--format=%H %cs")
	if err != nil {
		return head
	}
	head.Commit, head.Date, _ = strings.Cut(last, " ")
	changes, _ := r.run(ctx, "status", "--porcelain", "--untracked-files=no", "--ignore-submodules")
	head.Modified = changes != ""
	return head
}

// nameOf leaves out the user, the host and the query, which may hold a token. A folder on disk has no name.
func nameOf(address string) string {
	address, _, _ = strings.Cut(address, "?")
	parts := strings.FieldsFunc(address[strings.LastIndex(address, "@")+1:], func(r rune) bool { return r == '/' || r == ':' })
	if !strings.Contains(address, ":") || len(parts) < 3 {
		return ""
	}
	return strings.TrimSuffix(strings.Join(parts[len(parts)-2:], "/"), ".git")
}
