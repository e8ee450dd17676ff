package sequencer

import (
	"context"
	"errors"
	"fmt"
	"sync"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/interpreter"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

// maxCost is what the API server allows one CEL expression.
const maxCost = 1_000_000

var environment = sync.OnceValues(func() (*cel.Env, error) {
	state := cel.ObjectType("apiextensions.fn.proto.v1.State")
	return cel.NewEnv(cel.Types(&fnv1.State{}, &structpb.Struct{}),
		cel.Variable("observed", state), cel.Variable("desired", state), cel.Variable("context", cel.ObjectType("google.protobuf.Struct")))
})

func (r *rule) compileCondition() error {
	if r.Condition == "" {
		return nil
	}
	env, err := environment()
	if err != nil {
		return err
	}
	checked, issues := env.Compile(r.Condition)
	switch {
	case issues.Err() != nil:
		err = issues.Err()
	case !checked.OutputType().IsExactType(cel.BoolType) && !checked.OutputType().IsExactType(cel.DynType):
		err = fmt.Errorf("CEL condition must return bool, got %s", checked.OutputType())
	default:
		r.condition, err = env.Program(checked, cel.CostLimit(maxCost), cel.InterruptCheckFrequency(100))
	}
	return r.wrap(err)
}

func (r *rule) wrap(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot evaluate condition %q for sequence %v: %w", r.Condition, r.Sequence, err)
}

func (r *rule) applies(ctx context.Context, request *function.Request) (bool, *function.Failure) {
	if r.condition == nil {
		return true, nil
	}
	holds, err := r.evaluate(ctx, request)
	if err == nil {
		return holds, nil
	}
	kind := function.Failed
	if _, stopped := errors.AsType[interpreter.EvalCancelledError](err); stopped || ctx.Err() != nil {
		kind = function.Limit
	}
	return false, function.Failf(kind, r.location, "%v", r.wrap(err))
}

func (r *rule) evaluate(ctx context.Context, request *function.Request) (bool, error) {
	message, err := request.Message(nil)
	if err != nil {
		return false, err
	}
	variables := map[string]any{"observed": message.GetObserved(), "desired": message.GetDesired(), "context": message.GetContext()}
	result, _, err := r.condition.ContextEval(ctx, variables)
	if err != nil {
		return false, fmt.Errorf("cannot evaluate CEL condition: %w", err)
	}
	holds, isBool := result.Value().(bool)
	if !isBool {
		return false, errors.New("CEL condition result is not bool")
	}
	return holds, nil
}
