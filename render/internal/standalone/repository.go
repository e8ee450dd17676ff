package standalone

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/iac-advisor/iac-advisor/internal/git"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/internal/yamldoc"
	"github.com/iac-advisor/iac-advisor/render/internal/load"
)

// A repository is what lies around the Composition: its git repository, or else the working
// directory if that holds it, or else its own folder.
type repository struct {
	tree *source.Tree
	// file is the Composition's name in the tree, and given is how the user named it.
	file, given string
}

func openComposition(ctx context.Context, request Request) (*repository, *yamldoc.Doc, error) {
	content, err := readFile(request.Composition)
	if err != nil {
		return nil, nil, err
	}
	// Most renders read nothing else, and should not wait for a large repository to be listed.
	listed := request.Recursive || request.UntilReady || bytes.Contains(content, []byte("FileSystem")) || bytes.Contains(content, []byte("oci://"))
	r, err := openRepository(ctx, request.Composition, listed)
	if err == nil && !listed && len(load.EmbeddedFunctions(r.tree, r.file)) > 0 {
		r, err = openRepository(ctx, request.Composition, true)
	}
	if err != nil {
		return nil, nil, err
	}
	docs, err := parseObjects(r.file, content)
	if fault, ok := errors.AsType[*yamldoc.Error](err); ok {
		fault.Location.File = r.given
	}
	if err != nil {
		return nil, nil, err
	}
	doc, err := firstOfKind(r.given, docs, "Composition")
	return r, doc, err
}

func openRepository(ctx context.Context, composition string, listed bool) (*repository, error) {
	cwd, err := realPath(".")
	if err != nil {
		return nil, err
	}
	file := filepath.Join(cwd, filepath.Base(composition))
	// A pipe has no folder of its own.
	if info, err := os.Stat(composition); err == nil && info.Mode().IsRegular() {
		file, err = realPath(composition)
		if err != nil {
			return nil, fileError(composition, err)
		}
	}
	root, names := filepath.Dir(file), []string{"."}
	if found, ok := git.Find(root); ok {
		root = found.Root
		if listed {
			if checkout, err := found.Checkout(ctx); err == nil {
				names = checkout.Files
			}
		}
	} else if _, inside := (&source.Tree{Root: cwd}).Rel(file); inside {
		root = cwd
	}
	if !listed {
		names = nil
	}
	tree, err := source.OpenListed(root, names)
	if err != nil {
		return nil, err
	}
	name, _ := tree.Rel(file)
	return &repository{tree: tree, file: name, given: composition}, nil
}

func realPath(name string) (string, error) {
	abs, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(abs)
}

// show returns a place with its file from the working directory.
func (r *repository) show(at model.Location) string {
	if at.File == r.file {
		at.File = r.given
	} else if cwd, err := realPath("."); err == nil && at.File != "" {
		if relative, err := filepath.Rel(cwd, r.tree.Abs(at.File)); err == nil {
			at.File = relative
		}
	}
	return at.String()
}
