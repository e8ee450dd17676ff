package yamlprogram

import (
	"crypto/sha1"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/apparentlymart/go-textseg/v15/textseg"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/monitor"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/property"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/urn"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// builtins are the functions of Pulumi YAML.
var builtins = []string{
	"assetArchive", "fileArchive", "fileAsset", "filebase64", "filebase64sha256", "fromBase64", "invoke", "join", "length",
	"pulumiResourceName", "pulumiResourceType", "readFile", "remoteArchive", "remoteAsset", "secret", "select", "sha1",
	"singleOrNone", "split", "stackReference", "stringAsset", "toBase64", "toJSON", "unsecret",
}

// isCall reports whether a mapping with only this key is a call. Early versions of the language wrote the
// names with capitals, as CloudFormation does, whose own functions are plain data in a template.
func isCall(key string) bool {
	prefix, name, found := strings.Cut(key, "::")
	return found && (prefix == "fn" || strings.EqualFold(prefix, "fn") && (isAmong(name, builtins) || strings.Contains(name, ":")))
}

// call evaluates fn::NAME.
func (e *evaluator) call(name string, written any, at model.Path) any {
	argument := e.value(written, at)
	switch {
	case strings.Contains(name, ":"):
		return e.invoke(name, argument, at)
	case !isAmong(name, builtins):
		return e.refuseName(at, name, builtins, "Pulumi YAML has no function fn::"+name)
	}
	name = strings.ToLower(name)
	switch name {
	case "invoke":
		return e.invokeLong(argument, at)
	case "secret":
		return property.Secret{Value: argument}
	case "unsecret":
		plain, _ := property.Reveal(argument)
		return plain
	case "stackreference":
		return e.stackOutput(argument, at)
	case "assetarchive":
		return property.Asset{Archive: true, Fields: map[string]any{"assets": argument}}
	case "pulumiresourcename", "pulumiresourcetype":
		return e.resourcePart(name, argument, at)
	}
	return lift(argument, func(known any) any { return e.compute(name, known, at) })
}

func (e *evaluator) resourcePart(name string, argument any, at model.Path) any {
	reference, isResource := argument.(property.Reference)
	switch {
	case property.IsUnknown(argument):
		return argument
	case !isResource:
		return e.refuse(at, "%s takes a resource", at[len(at)-1])
	case name == "pulumiresourcename":
		return urn.Parse(reference.URN).Name
	}
	return urn.Parse(reference.URN).Type()
}

// stackOutput registers a stack reference that is named as its stack.
func (e *evaluator) stackOutput(argument any, at model.Path) any {
	pair, _ := argument.([]any)
	if len(pair) != 2 {
		return e.refuse(at, "fn::stackReference takes a list of a stack's name and an output's")
	}
	stack := text(pair[0])
	r := &monitor.Registration{Type: urn.StackReferenceType, Name: stack, Custom: true, Read: true, ID: stack, Inputs: map[string]any{"name": stack}}
	r.Source.Location = e.doc.Locate(at)
	if err := e.monitor.Register(r); err != nil {
		return e.fail(at, "%v", err)
	}
	e.dependencies = append(e.dependencies, r.URN)
	return pending{result: r.Result, path: model.Path{"outputs", text(pair[1])}}
}

// lift applies a function to a value without its marks. The result is unknown or secret if any part of the value is.
func lift(argument any, function func(known any) any) any {
	plain, secret := property.Reveal(argument)
	var result any = property.Unknown{}
	if !property.HasUnknown(plain) {
		result = function(plain)
	}
	if secret {
		return property.Secret{Value: result}
	}
	return result
}

func (e *evaluator) compute(name string, argument any, at model.Path) any {
	switch name {
	case "tojson":
		return toJSON(argument)
	case "join", "split", "select":
		if pair, _ := argument.([]any); len(pair) == 2 {
			return e.computePair(name, pair[0], pair[1], at)
		}
		return e.refuse(at, "fn::%s takes a list of two values", name)
	case "tobase64":
		return base64.StdEncoding.EncodeToString([]byte(text(argument)))
	case "frombase64":
		return e.fromBase64(text(argument), at)
	case "readfile", "filebase64", "filebase64sha256":
		return e.readFile(name, text(argument), at)
	case "sha1":
		return fmt.Sprintf("%x", sha1.Sum([]byte(text(argument))))
	case "length", "singleornone":
		return e.measure(name, argument, at)
	case "stringasset":
		return property.Asset{Fields: map[string]any{"text": argument}}
	case "fileasset", "filearchive":
		return property.Asset{Archive: name == "filearchive", Fields: map[string]any{"path": argument}}
	}
	return property.Asset{Archive: name == "remotearchive", Fields: map[string]any{"uri": argument}}
}

// measure evaluates fn::length and fn::singleOrNone.
func (e *evaluator) measure(name string, argument any, at model.Path) any {
	list, isList := argument.([]any)
	object, isObject := argument.(map[string]any)
	written, isText := argument.(string)
	switch {
	case isText && e.holdsPlaceholder(written):
		return derived(written, name)
	case name == "length" && isText:
		count, _ := textseg.TokenCount([]byte(written), textseg.ScanGraphemeClusters)
		return float64(count)
	case name == "length" && (isList || isObject):
		return float64(len(list) + len(object))
	case name == "length":
		return e.refuse(at, "fn::length takes a list, a mapping or a string")
	case !isList || len(list) > 1:
		return e.refuse(at, "fn::singleOrNone takes a list of at most one item")
	case len(list) == 0:
		return nil
	}
	return list[0]
}

func (e *evaluator) computePair(name string, first, second any, at model.Path) any {
	list, isList := second.([]any)
	index, isIndex := first.(float64)
	switch {
	case name == "join" && isList && len(list)*len(text(first)) < maxValues:
		return join(list, text(first))
	case name == "select" && isIndex && index >= 0 && index < float64(len(list)):
		return list[int(index)]
	case e.holdsPlaceholder([]any{first, second}):
		return derived(second, name, first)
	case name == "split":
		var parts []any
		for part := range strings.SplitSeq(text(second), text(first)) {
			parts = append(parts, part)
		}
		return parts
	}
	return e.refuse(at, "fn::%s cannot use these values", name)
}

func (e *evaluator) fromBase64(encoded string, at model.Path) any {
	if e.holdsPlaceholder(encoded) {
		return derived(encoded, "fromBase64")
	}
	decoded, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return e.refuse(at, "fn::fromBase64 was given text that is not base64")
	}
	return string(decoded)
}

func (e *evaluator) readFile(function, file string, at model.Path) any {
	if e.holdsPlaceholder(file) {
		return derived(file, function)
	}
	name := path.Join(path.Dir(e.doc.File()), file)
	if filepath.IsAbs(file) {
		name, _ = e.project.Tree.Rel(file)
	}
	content, err := e.project.Tree.Read(name)
	if text, given := e.monitor.Files[name]; given {
		content, err = []byte(text), nil
	}
	if e.fault == nil && errors.Is(err, fs.ErrNotExist) && e.project.Tree.MayBeUntracked(name) {
		e.untrackedFile = name
	}
	switch {
	case err != nil:
		return e.fail(at, "%s cannot read %s: %v", at[len(at)-1], file, err)
	case function == "filebase64":
		return base64.StdEncoding.EncodeToString(content)
	case function == "filebase64sha256":
		sum := sha256.Sum256(content)
		return base64.StdEncoding.EncodeToString(sum[:])
	}
	return string(content)
}

func (e *evaluator) invokeLong(argument any, at model.Path) any {
	written, _ := argument.(map[string]any)
	fields := map[string]any{}
	for key, value := range written {
		fields[strings.ToLower(key)] = value
	}
	token, named := fields["function"].(string)
	if !named {
		return e.refuse(at, "fn::invoke needs the name of a function")
	}
	result := e.invoke(token, fields["arguments"], at)
	if field, selects := fields["return"].(string); selects {
		return e.descend(result, model.Path{field}, at)
	}
	return result
}

func (e *evaluator) invoke(token string, arguments any, at model.Path) any {
	inner, _ := property.Unwrap(arguments)
	args, isMapping := inner.(map[string]any)
	switch {
	case property.IsUnknown(inner):
		return inner
	case !isMapping && inner != nil:
		return e.refuse(at, "the arguments of %s must be a mapping", token)
	}
	use := e.use(resolveToken(token), true)
	e.noteUse(use, nil, at)
	var result any = pending{result: e.monitor.Invoke(resolveToken(token), args), of: use}
	if _, secret := property.Reveal(arguments); secret {
		result = property.Secret{Value: result}
	}
	return result
}

func (e *evaluator) holdsPlaceholder(value any) bool {
	return len(e.monitor.Placeholders.Find(toJSON(value))) > 0
}

// derived stands for what an operation makes of a placeholder whose real type is not a string. It
// keeps the placeholder, so that the result is unknown with the same origin.
func derived(value any, operation ...any) any { return text(value) + toJSON(operation) }

func join(parts []any, separator string) string {
	texts := make([]string, len(parts))
	for i, part := range parts {
		texts[i] = text(part)
	}
	return strings.Join(texts, separator)
}

func text(value any) string {
	switch v := value.(type) {
	case string:
		return v
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	case property.Reference:
		if id, ok := v.ID.(string); ok {
			return id
		}
		return v.URN
	}
	return toJSON(value)
}

func toJSON(value any) string {
	encoded, _ := json.Marshal(value)
	return string(encoded)
}
