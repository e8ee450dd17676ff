package shape

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"sync"

	"github.com/iac-advisor/iac-advisor/internal/memo"
)

// Go reads the source of the Go SDKs that a program imports, each folder once.
type Go struct {
	// Dirs are the folders of the imported packages.
	Dirs []string

	packages memo.Map[string, *goPackage]
}

// A goPackage holds the text of each struct, and the struct that each token fills.
type goPackage struct{ structs, results map[string]string }

var goPatterns = sync.OnceValues(func() (resource, invoke *regexp.Regexp) {
	return regexp.MustCompile(`var resource (\w+)\s+err := ctx\.Register\w*Resource\("([^"]+)"`),
		regexp.MustCompile(`var rv (\w+)\s+err :?= ctx\.Invoke\w*\("([^"]+)"`)
})

// Outputs returns the outputs of a resource or function.
func (g *Go) Outputs(pulumiToken string) Type {
	parts := strings.Split(pulumiToken, ":")
	if len(parts) != 3 {
		return Type{}
	}
	// aws:s3/bucket is in .../s3, kubernetes:core/v1 in .../core/v1, and aws:index in .../aws.
	module, _, _ := strings.Cut(strings.ToLower(parts[1]), "/")
	module, _, _ = strings.Cut(module, ".")
	if module == "index" {
		module = strings.ReplaceAll(parts[0], "-", "")
	}
	for _, dir := range g.Dirs {
		if slashed := filepath.ToSlash(dir); path.Base(slashed) != module && path.Base(path.Dir(slashed)) != module {
			continue
		}
		if pkg := g.load(dir); pkg.results[pulumiToken] != "" {
			return NewObject(pkg.members(pkg.results[pulumiToken]), pkg.members)
		}
	}
	return Type{}
}

// load finds the structs by their layout: parsing all of an SDK's module takes seconds.
func (g *Go) load(dir string) *goPackage {
	return g.packages.Get(dir, func() *goPackage {
		pkg := &goPackage{map[string]string{}, map[string]string{}}
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if entry.Type().IsRegular() && filepath.Ext(entry.Name()) == ".go" {
				content, _ := os.ReadFile(filepath.Join(dir, entry.Name()))
				pkg.add(string(content))
			}
		}
		return pkg
	})
}

func (p *goPackage) add(text string) {
	for declaration := range strings.SplitSeq(text, "\ntype ") {
		name, rest, _ := strings.Cut(declaration, " ")
		if body, _, closed := strings.Cut(rest, "\n}"); closed && strings.HasPrefix(body, "struct {\n") {
			p.structs[name] = body + "\n}"
		}
	}
	resource, invoke := goPatterns()
	for _, match := range append(resource.FindAllStringSubmatch(text, -1), invoke.FindAllStringSubmatch(text, -1)...) {
		p.results[match[2]] = match[1]
	}
}

func (p *goPackage) members(name string) Members {
	parsed, _ := parser.ParseExprFrom(token.NewFileSet(), "", p.structs[name], parser.SkipObjectResolution)
	declared, ok := parsed.(*ast.StructType)
	if !ok {
		return nil
	}
	fields := Members{}
	for _, field := range declared.Fields.List {
		if field.Tag == nil {
			continue
		}
		if wireName := reflect.StructTag(strings.Trim(field.Tag.Value, "`")).Get("pulumi"); wireName != "" {
			fields[wireName] = goNotation(field.Type)
		}
	}
	return fields
}

func goNotation(expression ast.Expr) string {
	switch e := expression.(type) {
	case *ast.StarExpr:
		return goNotation(e.X)
	case *ast.ArrayType:
		return goNotation(e.Elt) + "[]"
	case *ast.MapType:
		return "{[key: string]: " + goNotation(e.Value) + "}"
	case *ast.InterfaceType:
		return "any"
	case *ast.SelectorExpr:
		return goName(e.Sel.Name)
	case *ast.Ident:
		return goName(e.Name)
	}
	return ""
}

// goName translates a plain name, or one of the SDK's such as StringArrayOutput.
func goName(name string) string {
	if inner, isOutput := strings.CutSuffix(name, "Output"); isOutput {
		name = strings.TrimSuffix(inner, "Ptr")
		if element, isList := strings.CutSuffix(name, "Array"); isList {
			return goName(element+"Output") + "[]"
		}
		if element, isMap := strings.CutSuffix(name, "Map"); isMap {
			return "{[key: string]: " + goName(element+"Output") + "}"
		}
	}
	switch strings.ToLower(name) {
	case "string":
		return "string"
	case "int", "float64":
		return "number"
	case "bool":
		return "boolean"
	case "any", "":
		return "any"
	}
	return name
}
