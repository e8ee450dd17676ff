package expr

import (
	"errors"
	"fmt"

	"github.com/hashicorp/hcl/v2"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// An Error is an expression's failure, at the innermost place known. Unless it wraps a Limitation
// it is the user's fault: the real tool fails on the same values.
type Error struct {
	At  hcl.Range
	Err error
}

func (e *Error) Error() string { return e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

// A Limitation is an error of ours and not of the configuration, so try and can do not catch it.
type Limitation struct {
	// Code, Reason and Remedy are those of the gap.
	Code, Reason, Remedy string
}

func (l *Limitation) Error() string { return l.Reason }

// LimitationOf returns the limitation that an error is, or nil if it is the user's fault.
func LimitationOf(err error) *Limitation {
	if errors.Is(err, value.ErrHugeNumber) {
		return &Limitation{Code: model.GapExpression, Reason: err.Error(), Remedy: "use a number of ordinary size"}
	}
	limitation, _ := errors.AsType[*Limitation](err)
	return limitation
}

func limited(err error) bool { return err != nil && LimitationOf(err) != nil }

// An Unbound is the error for a name in a place that can refer to nothing, such as a tfvars file, or
// only to what it is given, as a template can.
type Unbound struct {
	Name string
	// Bound are the names that there are.
	Bound []string
}

func (u *Unbound) Error() string { return fmt.Sprintf("%q is not defined here", u.Name) }

func (e Env) unbound(name string) error {
	err := &Unbound{Name: name}
	for b := e.bound; b != nil; b = b.outer {
		err.Bound = append(err.Bound, b.name)
	}
	return err
}
