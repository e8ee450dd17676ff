package patchtransform

import (
	"errors"
	"fmt"
	"math"
	"unicode/utf8"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"

	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

// maxWildcardFields bounds a chain of wildcard patches, each of which can multiply the fields.
const maxWildcardFields = 4096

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
		value, err = transform(value)
		if err != nil {
			return &transformError{i, p.Transforms[i], err}
		}
	}
	value, err = asJSON(value)
	if err != nil {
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
	merged, err := p.merge.apply(existing, value)
	if err != nil {
		return err
	}
	return path.Set(to, merged)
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

// failure locates an error of the patch at its transform, if one is at fault.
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
