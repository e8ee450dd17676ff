package graph

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"math"
	"path"
	"path/filepath"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/property"
)

// flatten turns references and assets into JSON, and takes the repository's place on disk out of
// strings, so that a base and a working tree give the same values.
func (b *Builder) flatten(value any) any {
	return property.Map(value, func(part any) any {
		switch v := part.(type) {
		case string:
			return b.relative(v)
		case int64:
			return float64(v)
		case float64:
			if math.IsNaN(v) || math.IsInf(v, 0) {
				return property.Unknown{}
			}
		case property.Reference:
			if v.ID == nil {
				return v.URN
			}
			return v.ID
		case property.Asset:
			return b.flattenAsset(v)
		}
		return part
	})
}

// repositoryMark stands for the repository's root in a value.
const repositoryMark = "<repository>"

func (b *Builder) relative(text string) string {
	tree := b.project.Tree
	for _, root := range []string{tree.Root, tree.Installed.Root} {
		// A root such as /app or /src is also a path inside many a container.
		if strings.Count(filepath.ToSlash(root), "/") > 1 {
			text = strings.ReplaceAll(text, root, repositoryMark)
		}
	}
	return text
}

// flattenAsset adds a hash of the files, since the engine compares those and not the path.
func (b *Builder) flattenAsset(asset property.Asset) map[string]any {
	fields := maps.Clone(asset.Fields)
	written, _ := fields["path"].(string)
	if written == "" {
		return fields
	}
	if hash := b.hash(b.assetName(written)); hash != "" {
		fields["hash"] = hash
	}
	return fields
}

// assetName returns the name in the tree of the path of an asset.
func (b *Builder) assetName(written string) string {
	if rest, rooted := strings.CutPrefix(filepath.ToSlash(written), repositoryMark); rooted {
		return path.Join(".", rest)
	}
	if filepath.IsAbs(written) {
		name, _ := b.project.Tree.Rel(written)
		return name
	}
	dir, _, _ := b.project.Entry()
	return path.Join(dir, filepath.ToSlash(written))
}

// hash is "" for what is not among the tree's files, such as a build's output.
func (b *Builder) hash(name string) string {
	if hash, done := b.hashes[name]; done || name == "" {
		return hash
	}
	files := b.project.Tree.Under(name)
	if b.project.Tree.Has(name) {
		files = []string{name}
	}
	if len(files) > 0 {
		sum := sha256.New()
		for _, file := range files {
			content, _ := b.project.Tree.Read(file)
			_, _ = fmt.Fprintf(sum, "%s %x\n", strings.TrimPrefix(file, name), sha256.Sum256(content))
		}
		b.hashes[name] = fmt.Sprintf("%.8x", sum.Sum(nil))
	}
	return b.hashes[name]
}
