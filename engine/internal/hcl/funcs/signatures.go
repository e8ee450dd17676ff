package funcs

import (
	"fmt"

	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
)

// A signature says what the real function checks, and knows of its result, while an argument is
// unknown. The functions that come from cty have their own.
type signature struct {
	// first is what the first argument must be, and rest what each further one must be.
	first, rest parameter
	returns     cty.Type
}

// A parameter with no kinds takes anything.
type parameter struct {
	described string
	kinds     []value.Kind
}

var (
	aList     = parameter{"a list", []value.Kind{value.List, value.Tuple}}
	aSequence = parameter{"a list or a set", []value.Kind{value.List, value.Tuple, value.Set}}
	aMapping  = parameter{"a map or an object", []value.Kind{value.Map, value.Object}}
	aNumber   = parameter{"a number", []value.Kind{value.Number, value.String}}
	countable = parameter{"a string or a collection", []value.Kind{value.String, value.List, value.Tuple, value.Set, value.Map, value.Object}}
)

var signatures = map[string]signature{
	"alltrue":     {returns: cty.Bool},
	"anytrue":     {returns: cty.Bool},
	"compact":     {returns: cty.List(cty.String)},
	"concat":      {first: aList, rest: aList},
	"contains":    {returns: cty.Bool},
	"element":     {first: aList, rest: aNumber},
	"fileexists":  {returns: cty.Bool},
	"fileset":     {returns: cty.Set(cty.String)},
	"file":        {returns: cty.String},
	"index":       {returns: cty.Number},
	"issensitive": {returns: cty.Bool},
	"join":        {returns: cty.String},
	"keys":        {first: aMapping},
	"length":      {first: countable, returns: cty.Number},
	"lookup":      {first: aMapping},
	"merge":       {first: aMapping, rest: aMapping},
	"one":         {first: aSequence},
	"reverse":     {first: aSequence},
	"setproduct":  {first: aSequence, rest: aSequence},
	"slice":       {first: aList, rest: aNumber},
	"values":      {first: aMapping},
	"zipmap":      {rest: aList},
}

// check leaves null to each function, since some take it.
func (s signature) check(args []*value.Value) error {
	for i, arg := range args {
		p := s.rest
		if i == 0 {
			p = s.first
		}
		if p.kinds != nil && arg.Kind() != value.Null && !arg.MayBe(p.kinds...) {
			return fmt.Errorf("argument %d must be %s, not %s", i+1, p.described, arg.Shape().Described())
		}
	}
	return nil
}
