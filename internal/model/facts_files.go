package model

// SyntaxError is the fact that a project's file does not parse.
func SyntaxError(at Location, message string) *Fact {
	return &Fact{Data: &InvalidSyntax{Message: message}, Source: Source{Location: at}}
}

// InvalidSyntax is a file that does not parse.
type InvalidSyntax struct {
	Message string `json:"message"`
}

// FactKind implements FactData.
func (*InvalidSyntax) FactKind() string { return "syntax_error" }

// IgnoreComment is a comment that silences a rule.
type IgnoreComment struct {
	Rule string `json:"rule"`
	// Known says that the rule exists.
	Known bool `json:"known"`
	// Nearest is the rule that was probably meant, or empty.
	Nearest   string `json:"nearest"`
	HasReason bool   `json:"has_reason"`
	// Used says that the comment silenced a finding.
	Used bool `json:"used"`
	// RuleRan says that the rule saw everything that the comment could apply to.
	RuleRan bool `json:"rule_ran"`
}

// FactKind implements FactData.
func (*IgnoreComment) FactKind() string { return "ignore_comment" }

// StoredSecret is a secret in an OpenTofu state.
type StoredSecret struct {
	Path string `json:"path"`
}

// FactKind implements FactData.
func (*StoredSecret) FactKind() string { return "stored_secret" }

// ClearInState is a secret that a Pulumi state holds unencrypted.
type ClearInState struct {
	Path     string   `json:"path"`
	Evidence Evidence `json:"evidence"`
	// Label names the resource in a sentence.
	Label string `json:"label"`
}

// FactKind implements FactData.
func (*ClearInState) FactKind() string { return "clear_in_state" }
