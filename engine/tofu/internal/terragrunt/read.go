package terragrunt

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/expr"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
	"github.com/iac-advisor/iac-advisor/internal/secret"
)

// This file holds the functions that read other files.

type readResult struct {
	value *value.Value
	err   error
}

func (f *file) readTerragruntConfig(args []*value.Value) (*value.Value, error) {
	switch {
	case len(args) < 1 || len(args) > 2:
		return nil, fmt.Errorf("read_terragrunt_config takes 1 or 2 arguments, not %d", len(args))
	case !args[0].MayBe(value.String):
		return nil, fmt.Errorf("read_terragrunt_config takes a path, not %s", args[0].Shape().Described())
	case !args[0].Known():
		return value.Pending("read_terragrunt_config", args...), nil
	}
	name := f.configFile(from(f.dir, args[0].Str()))
	if _, err := f.stat(name); errors.Is(err, fs.ErrNotExist) && len(args) == 2 {
		if f.loader.Tree.MayBeUntracked(f.rel(name)) {
			return args[1].Mark(value.Assumed), nil
		}
		return args[1].DecidedBy(args[0]), nil
	}
	result, started := f.read[name]
	switch {
	case started && result == nil:
		return nil, refuse("break the cycle", "%s reads itself", f.rel(name))
	case !started:
		f.read[name], result = nil, &readResult{}
		result.value, result.err = f.readConfiguration(name)
		f.read[name] = result
	}
	if result.err != nil {
		return nil, result.err
	}
	return result.value.DecidedBy(args[0]), nil
}

// readConfiguration returns a fault of the file as its own error, which try may catch.
func (c *configuration) readConfiguration(name string) (*value.Value, error) {
	s := unitSchema
	switch {
	case strings.HasSuffix(name, valuesFile):
		return c.readValues(name)
	case path.Base(name) == stackFile:
		s = stackSchema
	}
	other, err := c.load(name, s, nil)
	if err != nil {
		return nil, err
	}
	other.evaluateAll()
	v := other.whole(other.layers())
	if s == stackSchema {
		v = object(map[string]*value.Value{
			"local": other.own.allLocals(), "unit": other.byName(other.merged("unit")), "stack": other.byName(other.merged("stack")),
		})
	}
	if i := slices.IndexFunc(other.faults, fault.certain); i >= 0 {
		return nil, &expr.Error{At: other.faults[i].at, Err: other.faults[i].err}
	}
	c.faults = append(c.faults, other.faults...)
	if other.incomplete {
		v = v.WithField("inputs", merge(placeholder(c.rel(name)), v.Field("inputs"), false))
	}
	return v, nil
}

// readValues reads a file that has only arguments.
func (c *configuration) readValues(name string) (*value.Value, error) {
	f, err := c.newFile(name)
	if err != nil {
		return nil, err
	}
	fields := map[string]*value.Value{}
	for _, attribute := range config.InOrder(f.body.Attributes) {
		fields[attribute.Name] = f.Classify(attribute.Name, f.evaluate(attribute.Expr, "", "values."+attribute.Name))
	}
	return object(fields), nil
}

func usesValues(body *hclsyntax.Body) bool {
	for _, attribute := range body.Attributes {
		for _, traversal := range attribute.Expr.Variables() {
			if traversal.RootName() == "values" {
				return true
			}
		}
	}
	return slices.ContainsFunc(body.Blocks, func(nested *hclsyntax.Block) bool { return usesValues(nested.Body) })
}

func (f *file) readTfvarsFile(args []string) (*value.Value, error) {
	name := from(f.dir, args[0])
	content, err := f.library.Files.Read(name)
	if err != nil {
		return nil, err
	}
	found := f.locate(name)
	body, problem := f.loaderOf(found).Body(found.dir)
	f.valueFiles = append(f.valueFiles, found.dir)
	switch {
	case problem != nil && problem.Encrypted:
		return outside(path.Base(name), secret.Digest(content)), nil
	case problem != nil:
		return nil, &expr.Error{At: problem.At, Err: &unreadable{problem}}
	}
	env, fields := expr.Env{Host: f, Budget: &f.budget}, map[string]*value.Value{}
	for _, attribute := range config.InOrder(body.Attributes) {
		v, err := env.Eval(attribute.Expr)
		if err != nil {
			return nil, err
		}
		fields[attribute.Name] = f.Classify(attribute.Name, placed(v, attribute.Expr))
	}
	text, err := f.library.Call(env, "jsonencode", []*value.Value{object(fields)})
	if err == nil {
		f.tfvars[text.Str()] = object(fields)
	}
	return text, err
}

func (f *file) sopsDecryptFile(args []string) (*value.Value, error) {
	name := from(f.dir, args[0])
	content, err := f.library.Files.Read(name)
	if err != nil {
		return nil, err
	}
	v := outside(path.Base(name), secret.Digest(content))
	origin, _ := v.Origin()
	f.ciphertexts[origin] = string(content)
	return v, nil
}

// decodeRead decodes the result of read_tfvars_file with its places, and that of sops_decrypt_file with
// its keys, which SOPS leaves in clear. It returns nil for anything else.
func (f *file) decodeRead(env expr.Env, decoder string, args []*value.Value) *value.Value {
	if len(args) != 1 {
		return nil
	}
	if decoded := f.tfvars[args[0].Str()]; decoded != nil {
		return decoded.DecidedBy(args[0])
	}
	origin, _ := args[0].Origin()
	ciphertext, isEncrypted := f.ciphertexts[origin]
	if !isEncrypted {
		return nil
	}
	decoded, err := f.library.Call(env, decoder, []*value.Value{value.Text(ciphertext)})
	// A file that is encrypted whole has the one key "data".
	if err != nil || decoded.Field("sops") == nil || decoded.Field("data") != nil && len(decoded.Keys()) == 2 {
		return nil
	}
	return withoutCiphertexts(decoded.WithField("sops", nil), origin.Address)
}

func withoutCiphertexts(v *value.Value, address string) *value.Value {
	if len(v.Items()) > 0 {
		return v.Rebuild(func(_ int, item *value.Value) *value.Value { return withoutCiphertexts(item, address) })
	}
	if !strings.HasPrefix(v.Str(), "ENC[") {
		return v
	}
	unknown := outside(address, secret.Digest(v.Str()))
	switch {
	case strings.HasSuffix(v.Str(), "type:str]"):
		return unknown.NotEmpty()
	case strings.HasSuffix(v.Str(), "type:bool]"):
		return unknown.Typed(cty.Bool)
	}
	return unknown.Typed(cty.Number)
}
