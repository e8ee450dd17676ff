package validate

import (
	"reflect"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/load"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

// An Update is an object in the base and in the working tree.
type Update struct {
	Address       string
	Before, After model.Values
	Source        model.Source
	// XR says that the repository holds the object, as an XR or a claim.
	XR bool
}

// Transition finds the rules on oldSelf that an update breaks. base is the environment that the object was in.
func Transition(base, env *load.Environment, u Update) []*model.Fact {
	file, apiVersion, kind := u.Source.Location.File, function.Text(u.After.Inputs, "apiVersion"), function.Text(u.After.Inputs, "kind")
	if u.Before.Inputs["apiVersion"] != apiVersion || reflect.DeepEqual(u.Before.Inputs, u.After.Inputs) {
		return nil
	}
	t, earlier := env.Type(file, apiVersion, kind), base.Type(file, apiVersion, kind)
	if t == nil || earlier == nil {
		return nil
	}
	unknown := append(u.Before.HiddenPaths(), u.After.HiddenPaths()...)
	var facts []*model.Fact
	// The defaults of the base were stored with the object, and stay.
	for _, v := range t.ValidateUpdate(earlier.Default(u.Before.Inputs), earlier.Default(u.After.Inputs), unknown) {
		data := model.ObjectViolation{Violation: violation(v), Kind: kind}
		fact := &model.Fact{Address: u.Address, Data: &model.ResourceViolation{ObjectViolation: data}, Source: model.Source{Location: u.Source.Locate(v.Path)}}
		if u.XR {
			fact.Data = &model.XRViolation{ObjectViolation: data}
		}
		facts = append(facts, fact)
	}
	return facts
}
