package modules

import (
	"fmt"

	"github.com/iac-advisor/iac-advisor/internal/download"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

const cache download.Cache = "kcl"

// CacheFolder returns the folder that holds every downloaded module.
func CacheFolder() string {
	folder, _ := cache.Folder(".")
	return folder
}

// Cached returns a resolver that downloads nothing. The repository may be nil.
func Cached(repository *source.Tree) *Resolver {
	return &Resolver{repository: repository, get: cached}
}

func cached(a address) (string, error) {
	var key string
	if cache.Recall(a.identity(), &key) {
		if folder, exists := cache.Folder(key); exists {
			return folder, nil
		}
	}
	return "", fmt.Errorf("the KCL module %s %w", a, ErrNotCached)
}
