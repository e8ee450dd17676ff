package value

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// Marks spread as they do in OpenTofu: to everything that a marked value has a say in.
type Marks uint8

// The marks.
const (
	Sensitive Marks = 1 << iota
	Ephemeral
	// Assumed is not OpenTofu's. It marks a guess at what a real run has, such as an environment variable's default.
	Assumed
	// tainted is set on values that have secrets, so that the search for them can skip the rest.
	tainted
)

// A Secret is the source of a secret. Unlike a mark it spreads only to values that give it away:
// not to its length, its hash, or the result of a condition on it. It also outlives nonsensitive.
type Secret struct {
	Evidence model.Evidence
	// Source names the secret for a message.
	Source string
	// Variable is the name of the source, if that is a variable of the root module.
	Variable string
	// Vague says that the source often holds plain data too, so that it counts only while marked.
	Vague bool
	// Written is where the secret stands in clear, and Convincing says that it looks like a real one.
	Written    hcl.Range
	Convincing bool
	// UnmaskedBy names what took the mark off.
	UnmaskedBy string
}

// Has reports whether the value itself bears a mark.
func (v *Value) Has(mark Marks) bool { return v.marks&mark != 0 }

// Holds reports whether the value or anything in it bears a mark.
func (v *Value) Holds(mark Marks) bool { return v.deep&mark != 0 }

// Secrets returns the secrets of the value itself.
func (v *Value) Secrets() []*Secret { return v.secrets }

// Mark returns the value with more marks.
func (v *Value) Mark(marks Marks) *Value {
	marks &^= tainted
	if v.marks&marks == marks {
		return v
	}
	next := v.clone()
	next.marks, next.deep = v.marks|marks, v.deep|marks
	return next
}

// Taint returns the value with more secrets.
func (v *Value) Taint(secrets ...*Secret) *Value {
	if len(secrets) == 0 {
		return v
	}
	next := v.clone()
	next.marks, next.deep = v.marks|tainted, v.deep|tainted
	next.secrets = addSecrets(slices.Clone(v.secrets), secrets)
	return next
}

// maxSecrets bounds the work for a value that joins thousands of secrets. One is enough to hide it.
const maxSecrets = 16

func addSecrets(to, secrets []*Secret) []*Secret {
	for _, secret := range secrets {
		if len(to) < maxSecrets && !slices.Contains(to, secret) {
			to = append(to, secret)
		}
	}
	return to
}

// Under returns a part of other values, with their own marks and secrets.
func (v *Value) Under(wholes ...*Value) *Value {
	for _, whole := range wholes {
		v = v.Mark(whole.marks).Taint(whole.secrets...)
	}
	return v
}

// DecidedBy returns the value with the own marks of values that chose it but are not in it.
func (v *Value) DecidedBy(deciders ...*Value) *Value {
	for _, decider := range deciders {
		v = v.Mark(decider.marks)
	}
	return v
}

// Summarizing returns a result that tells too little of its operands to give a secret away.
func (v *Value) Summarizing(operands ...*Value) *Value {
	for _, operand := range operands {
		v = v.Mark(operand.deep)
	}
	return v
}

// Revealing returns a result from which its operands can be read.
func (v *Value) Revealing(operands ...*Value) *Value {
	var secrets []*Secret
	for _, operand := range operands {
		secrets = operand.collectSecrets(secrets)
	}
	return v.Summarizing(operands...).Taint(secrets...)
}

func (v *Value) collectSecrets(to []*Secret) []*Secret {
	if v.Holds(tainted) {
		to = addSecrets(to, v.secrets)
		for _, item := range v.items {
			to = item.collectSecrets(to)
		}
	}
	return to
}

// Unmask returns the value without its own Sensitive mark. Its secrets record what removed it.
func (v *Value) Unmask(by string) *Value {
	if !v.Has(Sensitive) {
		return v
	}
	next := v.clone()
	next.marks &^= Sensitive
	next.deep, next.secrets = next.marks, nil
	for _, item := range v.items {
		next.deep |= item.deep
	}
	for _, secret := range v.secrets {
		if !secret.Vague {
			unmasked := *secret
			unmasked.UnmaskedBy = by
			next.secrets = append(next.secrets, &unmasked)
		}
	}
	return next
}

// Untainted returns the value without its own secrets.
func (v *Value) Untainted() *Value {
	if len(v.secrets) == 0 {
		return v
	}
	next := v.clone()
	next.secrets = nil
	return next
}

// UnmaskDeep is Unmask for the value and all that it holds.
func (v *Value) UnmaskDeep(by string) *Value {
	if len(v.items) > 0 && v.Holds(Sensitive) {
		v = v.Rebuild(func(_ int, item *Value) *Value { return item.UnmaskDeep(by) })
	}
	return v.Unmask(by)
}

// HoldsSecrets reports whether the value or anything in it may have secrets.
func (v *Value) HoldsSecrets() bool { return v.Holds(tainted) }
