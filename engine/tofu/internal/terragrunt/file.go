package terragrunt

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/eval"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/expr"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/funcs"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
)

// A file is one file of a configuration. Each of its arguments is evaluated on demand, and once.
type file struct {
	*configuration
	// name is absolute.
	name    string
	body    *hclsyntax.Body
	library funcs.Library
	// includedBy is the include block of a file that is not its configuration's own.
	includedBy *block
	// results holds nil for an argument that is in evaluation.
	results map[*hclsyntax.Attribute]*value.Value
}

func (c *configuration) newFile(name string) (*file, error) {
	if _, err := c.stat(name); err != nil {
		return nil, err
	}
	if strings.HasSuffix(name, ".json") {
		return nil, notEvaluated("%s is in JSON, which is not evaluated", path.Base(name))
	}
	found := c.locate(name)
	body, problem := c.loaderOf(found).Body(found.dir)
	if problem != nil {
		return nil, &expr.Error{At: problem.At, Err: &unreadable{problem}}
	}
	f := &file{configuration: c, name: name, body: body, results: map[*hclsyntax.Attribute]*value.Value{}}
	f.library.Files, f.library.Loader = filesFrom{c.evaluation, path.Dir(name)}, c.loader
	c.files = append(c.files, f)
	return f, nil
}

// Classify implements expr.Host.
func (f *file) Classify(name string, v *value.Value) *value.Value {
	return eval.Classify(name, v, f.hidden)
}

// argument returns the value of an argument in a block of some type, or nil if that is in evaluation.
func (f *file) argument(attribute *hclsyntax.Attribute, blockType, subject string) *value.Value {
	if v, started := f.results[attribute]; started {
		return v
	}
	f.results[attribute] = nil
	v := f.evaluate(attribute.Expr, blockType, subject)
	if blockType == "locals" {
		v = f.Classify(attribute.Name, v)
	}
	f.results[attribute] = v
	return v
}

func (f *file) evaluate(expression hclsyntax.Expression, blockType, subject string) *value.Value {
	if items, isObject := expression.(*hclsyntax.ObjectConsExpr); isObject && !slices.ContainsFunc(items.Items, hasComputedKey) {
		return f.evaluateItems(items, blockType, subject)
	}
	outer := f.assumed
	f.assumed = false
	defer func() { f.assumed = outer }()
	v, err := f.env(blockType).Eval(expression)
	if err != nil {
		f.faults.add(expression.Range(), subject, err, f.assumed || f.template)
		v = placeholder(subject)
	}
	return placed(v, expression)
}

func hasComputedKey(item hclsyntax.ObjectConsItem) bool { return config.KeyName(item.KeyExpr) == "" }

// evaluateItems keeps one input that fails from making all the others unknown.
func (f *file) evaluateItems(items *hclsyntax.ObjectConsExpr, blockType, subject string) *value.Value {
	fields := map[string]*value.Value{}
	for _, item := range items.Items {
		name := config.KeyName(item.KeyExpr)
		fields[name] = f.Classify(name, f.evaluate(item.ValueExpr, blockType, subject+"."+name))
	}
	expr.ClassifyPair(f, fields)
	return object(fields).Pass(items, "")
}

func (f *file) env(blockType string) expr.Env {
	return expr.Env{Host: f, Budget: &f.budget, Scope: scope{f, blockType}}
}

func (f *file) locals() hclsyntax.Attributes {
	locals := hclsyntax.Attributes{}
	for _, b := range f.blocks("locals") {
		maps.Copy(locals, b.body.Attributes)
	}
	return locals
}

func (f *file) local(name string) (*value.Value, error) {
	for _, syntax := range f.body.Blocks {
		attribute := syntax.Body.Attributes[name]
		if syntax.Type != "locals" || attribute == nil {
			continue
		}
		if v := f.argument(attribute, "locals", "local."+name); v != nil {
			return v, nil
		}
		return nil, refuse("break the cycle", "local.%s refers to itself", name)
	}
	return nil, undeclared("local", name, slices.Collect(maps.Keys(f.locals())))
}

// allLocals leaves out those that are in evaluation.
func (f *file) allLocals() *value.Value {
	fields := map[string]*value.Value{}
	for _, attribute := range config.InOrder(f.locals()) {
		if v, err := f.local(attribute.Name); err == nil {
			fields[attribute.Name] = v
		}
	}
	return object(fields)
}

// A scope is what the expressions in blocks of one type can refer to.
type scope struct {
	*file
	blockType string
}

var rootNames = []string{"dependency", "feature", "include", "local", "values"}

// Resolve implements expr.Scope.
func (s scope) Resolve(traversal hcl.Traversal) (*value.Value, hcl.Traversal, error) {
	v, rest, err := s.resolve(traversal)
	// The steps are taken here, to see whether the part that is read is assumed.
	for ; err == nil && len(rest) > 0 && stepName(rest, 0) != "" && v.IsMapping(); rest = rest[1:] {
		s.assumed = s.assumed || v.Has(value.Assumed)
		v, err = v.Attr(stepName(rest, 0))
	}
	if err != nil {
		return nil, nil, err
	}
	s.assumed = s.assumed || v.Holds(value.Assumed)
	return v, rest, nil
}

func (s scope) resolve(traversal hcl.Traversal) (*value.Value, hcl.Traversal, error) {
	root, name := traversal.RootName(), stepName(traversal, 1)
	var v *value.Value
	var err error
	switch {
	case root == "values" && s.values != nil:
		return s.values, traversal[1:], nil
	case root == "values":
		return nil, nil, refuse("pass the value as an argument or a local", "there are no values here, since no stack generates this file")
	case !slices.Contains(rootNames, root):
		// Terragrunt looks at what a local refers to before it evaluates any of it.
		s.assumed = s.assumed && s.blockType != "locals"
		return nil, nil, undeclared("variable", root, rootNames)
	case s.blockType == "include":
		return nil, nil, refuse("write the expression out", "an include block is read first, so it cannot refer to %s", root)
	case s.blockType == "locals" && root == "dependency":
		return nil, nil, refuse("move the expression to inputs", "locals are evaluated before dependencies, so they cannot refer to one")
	case root == "include":
		return s.resolveInclude(traversal[1:])
	case root == "local" && name == "":
		return s.allLocals(), traversal[1:], nil
	case name == "":
		return s.named(root), traversal[1:], nil
	case root == "local":
		v, err = s.local(name)
	default:
		v, err = s.namedBlock(root, name)
	}
	return v, traversal[2:], err
}

// stepName returns the attribute or the constant key of a step, or "".
func stepName(traversal hcl.Traversal, i int) string {
	if i >= len(traversal) {
		return ""
	}
	switch step := traversal[i].(type) {
	case hcl.TraverseAttr:
		return step.Name
	case hcl.TraverseIndex:
		key, _ := value.FromCty(step.Key)
		return textOf(key)
	}
	return ""
}

// visible returns the dependency or feature blocks that a file can refer to. Its own come last.
func (f *file) visible(blockType string) []*block {
	merged := f.merged(blockType)
	own := slices.DeleteFunc(f.blocks(blockType), func(b *block) bool { return f.merges() && find(merged, b.name) != nil })
	return append(merged, own...)
}

func (f *file) named(blockType string) *value.Value {
	fields := map[string]*value.Value{}
	for _, b := range f.visible(blockType) {
		fields[b.name], _ = f.namedBlock(blockType, b.name)
	}
	return object(fields)
}

func (f *file) namedBlock(blockType, name string) (*value.Value, error) {
	blocks := f.visible(blockType)
	b := find(blocks, name)
	switch {
	case b == nil && f.incomplete:
		return placeholder(blockType + "." + name), nil
	case b == nil:
		return nil, undeclared(blockType, name, names(blocks))
	case blockType == "dependency":
		// Releases before 1.0 also gave a dependency's inputs.
		return object(map[string]*value.Value{"outputs": f.outputsOf(b), "inputs": placeholder(b.subject + ".inputs")}), nil
	}
	flag := b.get("default")
	if flag == nil {
		flag = value.Nil
	}
	return object(map[string]*value.Value{"name": value.Text(name), "value": flag.Mark(value.Assumed)}), nil
}
