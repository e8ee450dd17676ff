package analyze

import (
	"context"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/git"
)

// A baseListing is what git says of the base, and of the checkout that is compared with it.
type baseListing struct {
	commit   string
	checkout *git.Checkout
	// entries are those of the commit that a sparse checkout does not leave out.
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
	awaitCheckout := inBackground(func() (*git.Checkout, error) { return repository.Checkout(ctx) })
	commit, err := repository.MergeBase(ctx, revision)
	if err != nil {
		return nil, err
	}
	entries, err := repository.Entries(ctx, commit)
	if err != nil {
		return nil, err
	}
	checkout, err := awaitCheckout()
	if err != nil {
		return nil, err
	}
	leftOut := checkout.LeftOut()
	entries = slices.DeleteFunc(entries, func(entry git.Entry) bool { return leftOut(entry.Name) })
	return &baseListing{commit: commit, checkout: checkout, entries: entries}, nil
}
