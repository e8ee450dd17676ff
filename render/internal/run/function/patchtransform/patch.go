package patchtransform

import (
	"cmp"
	"errors"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

type patch struct {
	function.Patch
	reads      []function.Path
	format     string
	writes     function.Path
	wildcard   bool
	merge      *merge
	transforms []transform
	// broken is a fault that the real function notices only when the patch applies.
	broken error
}

func (c *compiler) patch(in patchInput, path model.Path, sidesOf func(string) (from, to function.Side)) *patch {
	p := &patch{}
	p.Type, p.Location = cmp.Or(in.Type, "FromCompositeFieldPath"), c.Locate(path...)
	p.From, p.To = sidesOf(p.Type)
	if p.From == "" {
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
	p.Combine = strings.HasPrefix(p.Type, "Combine")
	if !p.Combine {
		c.read(p, in.FromFieldPath, path, "fromFieldPath must be set for patch type "+p.Type)
		p.wildcard = strings.Contains(p.Writes.Path, "[*]")
		c.options(p, in, path)
		return p
	}
	c.combine(p, in, path)
	late := &compiler{Config: c.Config, defaults: c.defaults}
	late.options(p, in, path)
	if late.failure != nil {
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
		config := function.At[function.Object](c.Input.Value, at.Child(t.Type))
		p.Transforms = append(p.Transforms, function.Transform{Type: t.Type, Location: c.Locate(at...), Config: config})
		p.transforms = append(p.transforms, c.transform(t, at))
	}
	if old := in.Policy.MergeOptions; old != nil && !p.Combine {
		p.merge = &merge{keep: old.KeepMapValues, appendLists: old.AppendSlice}
	}
	if policy := in.Policy.ToFieldPath; policy != nil && !c.Legacy {
		switch *policy {
		case "Replace":
		case "MergeObjects", "MergeObject":
			p.merge = &merge{keep: true}
		case "MergeObjectsAppendArrays":
			p.merge = &merge{keep: true, appendLists: true}
		case "ForceMergeObjects":
			p.merge = &merge{}
		case "ForceMergeObjectsAppendArrays", "AppendArray":
			p.merge = &merge{appendLists: true}
		default:
			c.invalid(path.Child("policy", "toFieldPath"), *policy, "unknown toFieldPathPolicy")
		}
	}
	if policy := in.Policy.FromFieldPath; policy != nil {
		p.Required = *policy == "Required"
		if !p.Required && *policy != "Optional" && !p.Combine {
			c.invalid(path.Child("policy", "fromFieldPath"), *policy, "unknown fromFieldPathPolicy")
		}
	}
}
