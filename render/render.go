package render

import (
	"context"

	"github.com/iac-advisor/iac-advisor/render/internal/standalone"
)

type (
	// A Request names the files of one render. Its fields are the arguments and flags of
	// "iac-advisor render", and only XR and Composition must be set.
	Request = standalone.Request
	// A Result holds the XR, its composed resources, the functions' results and the context.
	Result = standalone.Result
	// A Failure is the error of a pipeline that fails, with the place of the fault.
	Failure = standalone.Failure
)

// Render takes an XR through its Composition as "crossplane composition render" does, with no
// Docker. It is safe for concurrent use, and the same files give the same result.
func Render(ctx context.Context, request Request) (*Result, error) {
	return standalone.Render(ctx, request)
}
