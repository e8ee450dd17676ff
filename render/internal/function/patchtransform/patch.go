package patchtransform

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/function"
)

// maxWildcardFields bounds a chain of wildcard patches, each of which can multiply the fields.
const maxWildcardFields = 4096

type patch struct {
	function.Patch
	reads      []function.Path
	format     string
	writes     function.Path
	wildcard   bool
	merge      *fieldpath.MergeOptions
	transforms []transform
	// broken is a fault that the real function notices only when the patch applies.
	broken error
}

// A sides function says what a type of patch reads and writes, or nothing for an unknown type.
type sides func(patchType string) (from, to function.Side)

func resourceSides(patchType string) (from, to function.Side) {
	switch patchType {
	case "FromCompositeFieldPath", "CombineFromComposite":
		return function.Composite, function.Composed
	case "ToCompositeFieldPath", "CombineToComposite":
		return function.Composed, function.Composite
	case "FromEnvironmentFieldPath", "CombineFromEnvironment":
		return function.Environment, function.Composed
	case "ToEnvironmentFieldPath", "CombineToEnvironment":
		return function.Composed, function.Environment
	}
	return "", ""
}

func environmentSides(patchType string) (from, to function.Side) {
	switch patchType {
	case "FromCompositeFieldPath", "CombineFromComposite", "ToEnvironmentFieldPath":
		return function.Composite, function.Environment
	case "ToCompositeFieldPath", "CombineToComposite", "FromEnvironmentFieldPath":
		return function.Environment, function.Composite
	}
	return "", ""
}

func (c *compiler) patch(in patchInput, path model.Path, sidesOf sides) *patch {
	p := &patch{}
	p.Type, p.Location = cmp.Or(in.Type, "FromCompositeFieldPath"), c.Locate(path...)
	if p.From, p.To = sidesOf(p.Type); p.From == "" {
		c.invalid(path.Child("type"), p.Type, "unknown patch type")
	}
	p.Writes = function.FieldPath{Path: in.FromFieldPath, Location: c.Locate(path.Child("fromFieldPath")...)}
	if in.ToFieldPath != nil {
		p.Writes = function.FieldPath{Path: *in.ToFieldPath, Location: c.Locate(path.Child("toFieldPath")...)}
	}
	p.writes = function.ParsePath(p.Writes.Path)
	if in.Policy.MergeOptions != nil && !c.Legacy && !c.Before("v0.4.0") {
		at := path.Child("policy", "mergeOptions")
		c.fail(at, "cannot get Function input: unknown field %s: policy.toFieldPath replaces it", at)
	}
	if p.Combine = strings.HasPrefix(p.Type, "Combine"); !p.Combine {
		c.read(p, in.FromFieldPath, path, "fromFieldPath must be set for patch type "+p.Type)
		p.wildcard = strings.Contains(p.Writes.Path, "[*]")
		c.options(p, in, path)
		return p
	}
	c.combine(p, in, path)
	late := &compiler{Config: c.Config, defaults: c.defaults}
	if late.options(p, in, path); late.failure != nil {
		p.broken = errors.New(late.failure.Message)
	}
	return p
}

func (c *compiler) read(p *patch, field string, owner model.Path, ifEmpty string) {
	path := owner.Child("fromFieldPath")
	if field == "" {
		c.required(path, ifEmpty)
	}
	p.Reads = append(p.Reads, function.FieldPath{Path: field, Location: c.Locate(path...)})
	p.reads = append(p.reads, function.ParsePath(field))
}

func (c *compiler) combine(p *patch, in patchInput, path model.Path) {
	combine := need(c, in.Combine, path.Child("combine"), "combine must be set for patch type "+p.Type)
	if p.Writes.Path == "" {
		c.required(path.Child("toFieldPath"), "toFieldPath must be set for patch type "+p.Type)
	}
	path = path.Child("combine")
	switch combine.Strategy {
	case "string":
		p.format = need(c, combine.String, path.Child("string"), "string must be set for combine strategy string").Format
	case "":
		c.required(path.Child("strategy"), "a combine strategy must be provided")
	default:
		c.invalid(path.Child("strategy"), combine.Strategy, "unknown strategy type")
	}
	if len(combine.Variables) == 0 {
		c.required(path.Child("variables"), "at least one variable must be provided")
	}
	for i, variable := range combine.Variables {
		c.read(p, variable.FromFieldPath, path.Child("variables", i), "fromFieldPath must be set for each combine variable")
	}
}

// options compiles a patch's transforms and policy.
func (c *compiler) options(p *patch, in patchInput, path model.Path) {
	for i, t := range in.Transforms {
		at := path.Child("transforms", i)
		written, _ := at.Child(t.Type).In(c.Input.Value)
		config, _ := written.(function.Object)
		p.Transforms = append(p.Transforms, function.Transform{Type: t.Type, Location: c.Locate(at...), Config: config})
		p.transforms = append(p.transforms, c.transform(t, at))
	}
	if old := in.Policy.MergeOptions; old != nil && !p.Combine {
		p.merge = mergeOptions(old.KeepMapValues, old.AppendSlice)
	}
	if policy := in.Policy.ToFieldPath; policy != nil && !c.Legacy {
		switch *policy {
		case "Replace":
		case "MergeObjects", "MergeObject":
			p.merge = mergeOptions(true, false)
		case "MergeObjectsAppendArrays":
			p.merge = mergeOptions(true, true)
		case "ForceMergeObjects":
			p.merge = mergeOptions(false, false)
		case "ForceMergeObjectsAppendArrays", "AppendArray":
			p.merge = mergeOptions(false, true)
		default:
			c.invalid(path.Child("policy", "toFieldPath"), *policy, "unknown toFieldPathPolicy")
		}
	}
	if policy := in.Policy.FromFieldPath; policy != nil {
		if p.Required = *policy == "Required"; !p.Required && *policy != "Optional" && !p.Combine {
			c.invalid(path.Child("policy", "fromFieldPath"), *policy, "unknown fromFieldPathPolicy")
		}
	}
}

func mergeOptions(keep, appendLists bool) *fieldpath.MergeOptions {
	return &fieldpath.MergeOptions{KeepMapValues: &keep, AppendSlice: &appendLists}
}

// apply patches an object that the caller owns. floats says that the real function would see the
// source's numbers as float64.
func (p *patch) apply(from, to function.Object, floats bool) error {
	value, err := p.source(from, floats)
	if err != nil {
		return err
	}
	if p.broken != nil {
		return p.broken
	}
	for i, transform := range p.transforms {
		if value, err = transform(value); err != nil {
			return &transformError{i, p.Transforms[i], err}
		}
	}
	if value, err = asJSON(value); err != nil {
		return err
	}
	if p.wildcard {
		return p.writeEach(to, value)
	}
	if err := p.write(p.writes, to, value); err != nil {
		return fmt.Errorf("cannot patch to object: %w", err)
	}
	return nil
}

func (p *patch) source(from function.Object, floats bool) (any, error) {
	var values []any
	for _, path := range p.reads {
		value, err := path.Get(from)
		if err != nil {
			return nil, err
		}
		if floats && (p.Combine || len(p.transforms) > 0) {
			value = function.Floats(value)
		}
		if !p.Combine {
			return value, nil
		}
		values = append(values, value)
	}
	return sprintf(p.format, values...)
}

func (p *patch) writeEach(to function.Object, value any) error {
	fields, err := p.writes.Expand(to)
	switch {
	case err != nil:
		return err
	case len(fields) == 0:
		return fmt.Errorf("cannot expand ToFieldPath %s", p.Writes.Path)
	case len(fields) > maxWildcardFields:
		return fmt.Errorf("%w: the wildcard stands for more than %d fields", function.ErrLimit, maxWildcardFields)
	}
	for _, field := range fields {
		if err := p.write(field, to, function.Copy(value)); err != nil {
			return err
		}
	}
	return nil
}

func (p *patch) write(path function.Path, to function.Object, value any) error {
	if p.merge == nil {
		return path.Set(to, value)
	}
	existing, err := path.Get(to)
	if err != nil && !fieldpath.IsNotFound(err) {
		return err
	}
	holder := function.Object{"value": existing}
	if err := fieldpath.Pave(holder).MergeValue("value", value, p.merge); err != nil {
		return err
	}
	return path.Set(to, holder["value"])
}

// asJSON returns a copy of a value, as it would come back from JSON.
func asJSON(value any) (any, error) {
	switch typed := value.(type) {
	case string:
		if !utf8.ValidString(typed) {
			return string([]rune(typed)), nil
		}
	case function.Object:
		if typed == nil {
			return nil, nil
		}
	case []any:
		if typed == nil {
			return nil, nil
		}
	case float64:
		if math.IsNaN(typed) || math.IsInf(typed, 0) {
			return nil, fmt.Errorf("cannot marshal value to JSON: json: unsupported value: %v", typed)
		}
	}
	return function.Copy(value), nil
}

// missing returns the first source that is not there.
func (p *patch) missing(from function.Object) string {
	for _, path := range p.reads {
		if _, err := path.Get(from); err != nil {
			return path.String()
		}
	}
	return p.Writes.Path
}

// failure blames an error of the patch on its transform, if one is at fault.
func (p *patch) failure(err error, doing string) *function.Failure {
	failure := function.Failf(function.KindOf(err), p.Location, "%s: %v", doing, err)
	if transform, ok := errors.AsType[*transformError](err); ok {
		failure.Location = transform.Location
	}
	if key, ok := errors.AsType[missingKeyError](err); ok {
		failure.Kind, failure.Subject = function.MapKeyMissing, string(key)
	}
	return failure
}
