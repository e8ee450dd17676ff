package eval

import (
	"crypto/sha256"
	"fmt"
	"path"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/expr"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
)

// An archive's folder is compared by its first files alone.
const (
	maxArchiveFiles = 2000
	maxArchiveDepth = 32
)

// callPulumi runs a function that only Pulumi HCL has. It returns nil and no error for any other name.
func (e *evaluator) callPulumi(env expr.Env, name string, args []*value.Value) (*value.Value, error) {
	if !e.Loader.Pulumi() {
		return nil, nil
	}
	switch name {
	case "list":
		return e.library.Call(env, "tolist", []*value.Value{value.Sequence(value.Tuple, args)})
	case "recover":
		// The second argument counts only if a resource fails to be created.
		if len(args) == 2 {
			return args[0], nil
		}
	case "map":
		return e.mapOfPairs(env, args)
	}
	// Early releases spell these in camel case, and so do programs written for them.
	name = strings.ToLower(name)
	run := map[string]func(*value.Value) *value.Value{
		"entries": entries, "fileasset": e.fileContent, "filearchive": e.fileContent,
		"stringasset": nil, "remoteasset": nil, "remotearchive": nil, "assetarchive": nil,
		"pulumiresourcename": nil, "pulumiresourcetype": nil, "pulumiresourceurn": nil,
	}
	function, defined := run[name]
	switch {
	case !defined:
		return nil, nil
	case len(args) != 1:
		return nil, fmt.Errorf("%s takes 1 argument, not %d", name, len(args))
	case function == nil || args[0].Opaque():
		return value.Derive(name, args...), nil
	}
	return function(args[0]), nil
}

func (e *evaluator) mapOfPairs(env expr.Env, args []*value.Value) (*value.Value, error) {
	var sides [2][]*value.Value
	for i, arg := range args {
		sides[i%2] = append(sides[i%2], arg)
	}
	return e.library.Call(env, "zipmap", []*value.Value{value.Sequence(value.Tuple, sides[0]), value.Sequence(value.Tuple, sides[1])})
}

func entries(collection *value.Value) *value.Value {
	var pairs []*value.Value
	for key, item := range collection.All() {
		pairs = append(pairs, entry(key, item))
	}
	return value.Sequence(value.Tuple, pairs).Under(collection)
}

// fileContent is an asset or archive that differs whenever its files do. A build may make them, so they need not exist.
func (e *evaluator) fileContent(name *value.Value) *value.Value {
	digest := sha256.New()
	files, _ := e.library.Files.List(name.Str(), maxArchiveDepth)
	for _, file := range append(files[:min(len(files), maxArchiveFiles)], ".") {
		content, _ := e.library.Files.Read(path.Join(name.Str(), file))
		_, _ = fmt.Fprintf(digest, "%s %x\n", file, sha256.Sum256(content))
	}
	return value.Derive("asset", name, value.Text(fmt.Sprintf("%x", digest.Sum(nil))))
}
