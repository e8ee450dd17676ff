// Package condition evaluates the CEL expressions in the inputs of functions.
package condition

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/interpreter"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

// maxCost is what the API server allows one CEL expression.
const maxCost = 1_000_000

var environment = sync.OnceValues(func() (*cel.Env, error) {
	state := cel.ObjectType("apiextensions.fn.proto.v1.State")
	return cel.NewEnv(cel.Types(&fnv1.State{}, &structpb.Struct{}),
		cel.Variable("observed", state), cel.Variable("desired", state), cel.Variable("context", cel.ObjectType("google.protobuf.Struct")))
})

// A Condition is a compiled expression over observed, desired and context.
type Condition struct {
	// Untyped says that only running it shows whether it gives a boolean.
	Untyped bool
	Reads   []function.Read

	program cel.Program
	at      model.Location
}

// Compile checks an expression that is written at a place.
func Compile(expression string, at model.Location) (*Condition, error) {
	env, err := environment()
	if err != nil {
		return nil, err
	}
	checked, issues := env.Compile(expression)
	if issues.Err() != nil {
		return nil, issues.Err()
	}
	c := &Condition{Untyped: checked.OutputType().IsExactType(cel.DynType), at: at}
	if !c.Untyped && !checked.OutputType().IsExactType(cel.BoolType) {
		return nil, fmt.Errorf("CEL condition must return bool, got %s", checked.OutputType())
	}
	c.addReads(checked.NativeRep())
	c.program, err = env.Program(checked, cel.CostLimit(maxCost), cel.InterruptCheckFrequency(100))
	return c, err
}

// ChangesOverTime reports whether the condition reads composed resources or a status.
func (c *Condition) ChangesOverTime() bool {
	return slices.ContainsFunc(c.Reads, func(read function.Read) bool {
		return read.Path.HasPrefix(model.Path{"observed", "resources"}) || slices.Contains(read.Path, any("status"))
	})
}

// Holds evaluates the condition. The message of a failure starts with what the function was doing.
func (c *Condition) Holds(ctx context.Context, request *function.Request, doing string) (bool, *function.Failure) {
	holds, err := c.evaluate(ctx, request)
	if err == nil {
		return holds, nil
	}
	kind := function.Failed
	if _, stopped := errors.AsType[interpreter.EvalCancelledError](err); stopped || ctx.Err() != nil {
		kind = function.Limit
	}
	return false, function.Failf(kind, c.at, "%s: %v", doing, err)
}

func (c *Condition) evaluate(ctx context.Context, request *function.Request) (bool, error) {
	message, err := request.Message(nil)
	if err != nil {
		return false, err
	}
	variables := map[string]any{"observed": message.GetObserved(), "desired": message.GetDesired(), "context": message.GetContext()}
	result, _, err := c.program.ContextEval(ctx, variables)
	if err != nil {
		return false, fmt.Errorf("cannot evaluate CEL condition: %w", err)
	}
	holds, isBool := result.Value().(bool)
	if !isBool {
		return false, errors.New("CEL condition result is not bool")
	}
	return holds, nil
}
