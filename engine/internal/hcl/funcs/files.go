package funcs

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// Files is what a configuration can see of the disk. Names are as it writes them: from the root
// module's folder, or absolute.
type Files interface {
	Read(name string) ([]byte, error)
	Stat(name string) (fs.FileInfo, error)
	// List returns the files under a folder, down to a depth, by their names from there.
	List(dir string, depth int) ([]string, error)
	Abs(name string) (string, error)
}

func fileFunctions() map[string]builtin {
	functions := map[string]builtin{
		"abspath": onPaths(1, func(c call, names []string) (*value.Value, error) {
			abs, err := c.library.Files.Abs(names[0])
			return value.Text(abs), err
		}),
		"file":       onContent(asText),
		"filebase64": onContent(func(content []byte) (string, error) { return toBase64(content), nil }),
		"fileexists": onPaths(1, fileExists),
		"fileset":    onPaths(2, fileSet),
		"pathexpand": onPaths(1, expandPath),
	}
	for name, digest := range digests() {
		functions["file"+name] = onContent(func(content []byte) (string, error) { return digest(content), nil })
	}
	return functions
}

func onPaths(count int, run func(c call, names []string) (*value.Value, error)) builtin {
	return builtin{count, count, func(c call) (*value.Value, error) {
		names := make([]string, count)
		for i, arg := range c.args {
			name, err := arg.Convert(cty.String)
			if err != nil || name.Kind() == value.Null {
				return nil, fmt.Errorf("argument %d must be a string, not %s", i+1, arg.Shape().Described())
			}
			if isUnknown(name) {
				return value.Pending(c.name, c.args...).Summarizing(c.args...), nil
			}
			names[i] = name.Str()
		}
		result, err := run(c, names)
		if err != nil {
			return nil, withhold(err, c.args...)
		}
		return result.Summarizing(c.args...), c.env.Budget.Spend(result.Size())
	}}
}

func onContent(spell func([]byte) (string, error)) builtin {
	return onPaths(1, func(c call, names []string) (*value.Value, error) {
		content, err := c.library.Files.Read(names[0])
		err = errors.Join(err, c.env.Budget.Spend(value.TextSize(len(content))))
		if err != nil {
			return nil, err
		}
		text, err := spell(content)
		return c.env.Host.Classify("", value.Text(text)), err
	})
}

func fileExists(c call, names []string) (*value.Value, error) {
	info, err := c.library.Files.Stat(names[0])
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return value.False, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	}
	return value.True, nil
}

func fileSet(c call, names []string) (*value.Value, error) {
	if !doublestar.ValidatePattern(names[1]) {
		return nil, errors.New("the pattern is malformed")
	}
	base, pattern := doublestar.SplitPattern(path.Clean("./" + names[1]))
	depth := strings.Count(pattern, "/") + 1
	if strings.Contains(pattern, "**") {
		depth = many
	}
	files, err := c.library.Files.List(path.Join(names[0], base), depth)
	err = errors.Join(err, c.env.Budget.Spend(len(files)))
	if err != nil {
		return nil, err
	}
	var matches []*value.Value
	for _, file := range slices.DeleteFunc(files, func(file string) bool { return !doublestar.MatchUnvalidated(pattern, file) }) {
		matches = append(matches, value.Text(path.Join(base, file)))
	}
	return value.Sequence(value.Tuple, matches).Convert(cty.Set(cty.String))
}

func expandPath(_ call, names []string) (*value.Value, error) {
	rest, inHome := strings.CutPrefix(names[0], "~")
	if !inHome {
		return value.Text(names[0]), nil
	}
	home := value.FromOrigin(model.Origin{Kind: model.FromVariable, Address: "the home folder"})
	return value.Concatenate([]*value.Value{home, value.Text(rest)}), nil
}
