package yamlprogram

import (
	"encoding/base64"
	"encoding/json"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/property"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// call evaluates fn::NAME. Early versions of the language wrote the names with capitals.
func (e *evaluator) call(name string, written any, at model.Path) any {
	argument := e.value(written, at)
	if strings.Contains(name, ":") {
		return e.invoke(name, argument, at)
	}
	name = strings.ToLower(name)
	switch name {
	case "invoke":
		return e.invokeLong(argument, at)
	case "secret":
		return property.Secret{Value: argument}
	case "stackreference":
		e.monitor.LeaveUnanswered("fn::stackReference")
		return property.Unknown{}
	case "assetarchive":
		return property.Asset{Archive: true, Fields: map[string]any{"assets": argument}}
	}
	return lift(argument, func(known any) any { return e.compute(name, known, at) })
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
		return e.fail(at, "fn::%s takes a list of two values", name)
	case "tobase64":
		return base64.StdEncoding.EncodeToString([]byte(text(argument)))
	case "frombase64":
		return e.fromBase64(text(argument), at)
	case "readfile":
		return e.readFile(text(argument), at)
	case "stringasset":
		return property.Asset{Fields: map[string]any{"text": argument}}
	case "fileasset", "filearchive":
		return property.Asset{Archive: name == "filearchive", Fields: map[string]any{"path": argument}}
	case "remoteasset", "remotearchive":
		return property.Asset{Archive: name == "remotearchive", Fields: map[string]any{"uri": argument}}
	}
	e.monitor.LeaveUnanswered("fn::" + name)
	return property.Unknown{}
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
	return e.fail(at, "fn::%s cannot use these values", name)
}

func (e *evaluator) fromBase64(encoded string, at model.Path) any {
	if e.holdsPlaceholder(encoded) {
		return derived(encoded, "fromBase64")
	}
	decoded, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return e.fail(at, "fn::fromBase64 was given text that is not base64")
	}
	return string(decoded)
}

func (e *evaluator) readFile(file string, at model.Path) any {
	if e.holdsPlaceholder(file) {
		return derived(file, "readFile")
	}
	name := path.Join(path.Dir(e.doc.File()), file)
	if filepath.IsAbs(file) {
		name, _ = e.project.Tree.Rel(file)
	}
	content, err := e.project.Tree.Read(name)
	if err != nil {
		return e.fail(at, "fn::readFile cannot read %s: %v", file, err)
	}
	return string(content)
}

func (e *evaluator) invokeLong(argument any, at model.Path) any {
	fields, _ := argument.(map[string]any)
	token, named := fields["function"].(string)
	if !named {
		return e.fail(at, "fn::invoke needs the name of a function")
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
		return e.fail(at, "the arguments of %s must be a mapping", token)
	}
	var result any = pending{result: e.monitor.Invoke(resolveToken(token), args)}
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
