package shape

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/memo"
)

// maxDeclarations bounds a declaration file. The largest SDKs have some tens of megabytes.
const maxDeclarations = 256 << 20

// TypeScript reads the declaration files of Node SDKs, each once. Its zero value is ready.
type TypeScript struct {
	files memo.Map[string, map[string]string]
}

// Outputs returns the outputs of a resource class or function that a compiled module defines.
func (ts *TypeScript) Outputs(module, member string) Type {
	stem := strings.TrimSuffix(module, filepath.Ext(module))
	local := ts.file(stem + ".d.ts")
	scope := func(name string) Members {
		if shared, ok := strings.CutPrefix(name, "outputs."); ok {
			return members(ts.sharedTypes(filepath.Dir(module))[shared])
		}
		return nil
	}
	for name, body := range local {
		if strings.EqualFold(name, member+"Result") || name == member {
			return NewObject(members(body), scope)
		}
	}
	return Type{}
}

// Arguments returns the notation of each argument of a resource class that a compiled module defines.
func (ts *TypeScript) Arguments(module, member string) Members {
	return members(ts.file(strings.TrimSuffix(module, filepath.Ext(module)) + ".d.ts")[member+"Args"])
}

// sharedTypes finds types/output.d.ts at the root of the package that holds a folder.
func (ts *TypeScript) sharedTypes(dir string) map[string]string {
	for ; filepath.Base(dir) != "node_modules" && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if types := ts.file(filepath.Join(dir, "types", "output.d.ts")); types != nil {
			return types
		}
	}
	return nil
}

func (ts *TypeScript) file(path string) map[string]string {
	return ts.files.Get(path, func() map[string]string {
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxDeclarations {
			return nil
		}
		content, _ := os.ReadFile(path)
		return declarations(string(content))
	})
}

// declarations returns the body of each class and interface by its dotted name. It relies on the
// compiler's layout, in which a block closes at the indentation at which it opened.
func declarations(text string) map[string]string {
	type block struct {
		name          string
		indent, start int
	}
	bodies := map[string]string{}
	open := []block{{indent: -1}}
	end := 0
	for line := range strings.Lines(text) {
		start := end
		end += len(line)
		trimmed := strings.TrimLeft(line, " ")
		indent := len(line) - len(trimmed)
		inner := open[len(open)-1]
		trimmed = strings.TrimSpace(trimmed)
		if trimmed == "}" && indent == inner.indent {
			bodies[inner.name[1:]] = text[inner.start:start]
			open = open[:len(open)-1]
		} else if name := blockName(trimmed); name != "" {
			open = append(open, block{inner.name + "." + name, indent, end})
		}
	}
	return bodies
}

func blockName(line string) string {
	if !strings.HasSuffix(line, "{") {
		return ""
	}
	words := strings.Fields(strings.TrimPrefix(strings.TrimPrefix(line, "export "), "declare "))
	if len(words) > 2 && (words[0] == "namespace" || words[0] == "interface" || words[0] == "class") {
		return words[1]
	}
	return ""
}

// members reads the fields of a body, and leaves out its methods.
func members(body string) Members {
	if body == "" {
		return nil
	}
	fields := Members{}
	statement := ""
	for line := range strings.Lines(body) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "*") || strings.HasPrefix(line, "/") {
			continue
		}
		statement += line
		if !strings.HasSuffix(statement, ";") || strings.Count(statement, "{") > strings.Count(statement, "}") {
			continue
		}
		name, notation, _ := strings.Cut(strings.TrimPrefix(statement, "readonly "), ":")
		if !strings.ContainsAny(name, "( ") {
			fields[strings.Trim(name, `"?`)] = strings.TrimSuffix(notation, ";")
		}
		statement = ""
	}
	return fields
}
