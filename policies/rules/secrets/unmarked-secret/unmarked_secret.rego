# METADATA
# title: A secret reaches the state, an output or a plain object without its mark
# description: Each tool marks secrets in its own way, so each has its clauses in a file beside this one.
# custom:
#   severity: error
#   tools: [opentofu, pulumi, crossplane]
#   needs: [facts, secrets]
package rules.secrets["unmarked-secret"]
