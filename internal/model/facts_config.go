package model

import "github.com/iac-advisor/iac-advisor/internal/suggest"

// InvalidConfig is a configuration that the tool's own validate or plan refuses.
type InvalidConfig struct {
	// Message says what is wrong, and quotes no value that could be a secret.
	Message string `json:"message"`
	// Fix is empty if no better advice is known than the message.
	Fix string `json:"fix"`
	// Name is the name at fault, if one is.
	Name string `json:"name"`
	// Nearest is the name that was probably meant, if there is one.
	Nearest string `json:"nearest"`
	// Misspelt is the text that Nearest replaces. It is absent unless that is the one obvious correction.
	Misspelt string `json:"misspelt,omitzero"`
}

// FactKind implements FactData.
func (*InvalidConfig) FactKind() string { return "invalid_config" }

// Suggest sets the name at fault, and the choice that it may stand for. It returns the fault.
func (c *InvalidConfig) Suggest(name string, choices []string) *InvalidConfig {
	c.Name, c.Nearest = name, suggest.Nearest(name, choices)
	c.Misspelt = suggest.Misspelling(name, c.Nearest, choices)
	return c
}

// InvalidInput is an argument, block or reference that a provider's schema refuses.
type InvalidInput struct {
	// Problem is the kind of fault, such as "unknown argument", "missing" or "enum".
	Problem string `json:"problem"`
	// Path leads to the field, without indexes.
	Path string `json:"path"`
	// Name is the field or the type at fault.
	Name string `json:"name"`
	// Message says what is wrong, and quotes no value.
	Message string `json:"message"`
	// Nearest is the name or the value that was probably meant, if there is one.
	Nearest string `json:"nearest"`
	// Misspelt is the text that Nearest replaces. It is absent unless that is the one obvious correction.
	Misspelt string `json:"misspelt,omitzero"`
	// Certain is false if the provider's version in use may accept what the recorded ones refuse.
	Certain bool `json:"certain"`
}

// FactKind implements FactData.
func (*InvalidInput) FactKind() string { return "invalid_input" }

// FailedCondition is a condition of the author's that is false on known values.
type FailedCondition struct {
	// Block is "validation", "precondition", "postcondition" or "assert".
	Block string `json:"block"`
	// Number counts the subject's blocks of that kind, from 1.
	Number int `json:"number"`
	// Message is the author's own, less any part that could be a secret.
	Message string `json:"message"`
	// Defaulted says that a variable took its default.
	Defaulted bool `json:"defaulted"`
}

// FactKind implements FactData.
func (*FailedCondition) FactKind() string { return "failed_condition" }
