package funcs

import (
	"time"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

func numberFunctions() map[string]builtin {
	return map[string]builtin{
		"abs":      pure(stdlib.AbsoluteFunc),
		"ceil":     pure(stdlib.CeilFunc),
		"floor":    pure(stdlib.FloorFunc),
		"log":      pure(stdlib.LogFunc),
		"max":      pure(stdlib.MaxFunc),
		"min":      pure(stdlib.MinFunc),
		"parseint": pure(stdlib.ParseIntFunc, perByte(0)),
		"pow":      pure(stdlib.PowFunc),
		"range":    pure(stdlib.RangeFunc),
		"signum":   pure(stdlib.SignumFunc),
		"sum":      pure(define(cty.Number, []cty.Type{cty.List(cty.Number)}, sum)),

		"formatdate":    pure(stdlib.FormatDateFunc),
		"plantimestamp": volatile(0, 0),
		"timeadd":       pure(stdlib.TimeAddFunc),
		"timecmp":       pure(define(cty.Number, []cty.Type{cty.String, cty.String}, compareTimes)),
		"timestamp":     volatile(0, 0),
	}
}

// volatile makes a function whose result differs on every run.
func volatile(least, most int) builtin {
	return builtin{least, most, func(c call) (*value.Value, error) {
		origin := model.Origin{Kind: model.FromVolatile, Address: c.name + "()"}
		return value.FromOrigin(origin).NotEmpty().Summarizing(c.args...), nil
	}}
}

func sum(args []cty.Value) (cty.Value, error) {
	if args[0].LengthInt() == 0 {
		return cty.NilVal, errArguments
	}
	total := cty.Zero
	for _, number := range args[0].Elements() {
		total = total.Add(number)
	}
	return total, nil
}

func compareTimes(args []cty.Value) (cty.Value, error) {
	var times [2]time.Time
	for i, arg := range args {
		var err error
		times[i], err = time.Parse(time.RFC3339, arg.AsString())
		if err != nil {
			return cty.NilVal, err
		}
	}
	return cty.NumberIntVal(int64(times[0].Compare(times[1]))), nil
}
