// Package autoready is function-auto-ready.
package autoready

import (
	"context"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

type input struct {
	function.Header
	TTL         string            `json:"ttl"`
	CELChecks   map[string]string `json:"celHealthCheckCustomization"`
	CELChecksAt string            `json:"celHealthCheckCustomizationFrom"`
}

// A Function marks the resources whose readiness no earlier step has decided.
type Function struct {
	config     function.Config
	knowsKinds bool
}

// New compiles a step.
func New(config function.Config) (*Function, *function.Failure) {
	f := &Function{config: config, knowsKinds: !config.Before("v0.6.0")}
	if config.Before("v0.7.0") {
		// Earlier releases do not read their input.
		return f, nil
	}
	var in input
	if failure := config.Decode(&in); failure != nil {
		return f, failure
	}
	if _, err := time.ParseDuration(in.TTL); in.TTL != "" && err != nil {
		return f, function.Failf(function.InvalidInput, config.Locate("ttl"), "cannot set ttl: %v", err)
	}
	if len(in.CELChecks) > 0 || in.CELChecksAt != "" {
		return f, function.Failf(function.Unavailable, config.Locate(),
			"CEL health checks depend on a feature gate of the function's runtime, which a Composition does not show")
	}
	return f, nil
}

// Run judges each desired resource by what is observed of it.
func (f *Function) Run(_ context.Context, request *function.Request) (*function.Response, *function.Failure) {
	response := request.Respond()
	for name, resource := range response.Desired.Resources {
		if resource.Ready != fnv1.Ready_READY_UNSPECIFIED {
			continue
		}
		observed := request.Observed.Resources[name].Object
		ready := holds(observed, "Ready")
		how := function.Readiness{Method: function.ByReadyCondition, Location: f.config.Location}
		if healthy := healthCheck(resource.Object); f.knowsKinds && healthy != nil {
			ready = ready || observed != nil && healthy(observed)
			how.Method = function.ByHealthCheck
		}
		if ready {
			resource.Ready = fnv1.Ready_READY_TRUE
		}
		if ready || resource.Readiness.Method != function.ByChecks {
			resource.Readiness = how
		}
		response.Desired.Resources[name] = resource
	}
	return response, nil
}
