package analyze

import (
	"context"

	"github.com/iac-advisor/iac-advisor/internal/git"
)

// A baseListing is what git says of the base.
type baseListing struct {
	commit  string
	entries []git.Entry
}

// listBase asks git again, but for the first time.
func (w *workspace) listBase(ctx context.Context, revision string) (*baseListing, error) {
	early := w.earlyListing
	if early == nil {
		return listBase(ctx, w.repository, revision)
	}
	w.earlyListing = nil
	return early()
}

func listBase(ctx context.Context, repository *git.Repository, revision string) (*baseListing, error) {
	commit, err := repository.MergeBase(ctx, revision)
	if err != nil {
		return nil, err
	}
	entries, err := repository.Entries(ctx, commit)
	return &baseListing{commit, entries}, err
}
