# METADATA
# title: An ignore comment silences nothing
# custom:
#   severity: info
#   tools: [opentofu, pulumi, crossplane]
#   scope: comments
package rules.gate["unused-ignore"]

findings contains finding if {
	some comment in input.facts.ignore_comment
	not comment.used
	finding := object.union({"ref": comment.ref, "cause": comment.rule}, _fault(comment))
}

_fault(comment) := {
	"message": $`this comment silences nothing: there is no rule "{comment.rule}"`,
	"fix": _correction(comment),
} if {
	not comment.known
} else := {
	"message": "this comment silences nothing: it gives no reason",
	"fix": $"write why after the rule: iac-advisor:ignore {comment.rule} REASON",
} if {
	not comment.has_reason
} else := {
	"message": $"this comment silences nothing: {comment.rule} finds nothing here",
	"fix": "remove it, or put it directly above the statement that it is for",
} if {
	comment.rule_ran
}

_correction(comment) := $"write {comment.nearest}" if comment.nearest != ""

_correction(comment) := "name a rule that `iac-advisor rules` lists" if comment.nearest == ""
