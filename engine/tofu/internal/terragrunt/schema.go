package terragrunt

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/internal/suggest"
)

// A schema says what a block or a file may hold.
type schema struct {
	required, optional []string
	blocks             map[string]*schema
	// A labelled block has a name. One that is not may be there only once.
	labelled bool
	// free says that the arguments have any names.
	free bool
}

func (s *schema) arguments() []string { return slices.Concat(s.required, s.optional) }

func labelled(required, optional string) *schema {
	return &schema{required: strings.Fields(required), optional: strings.Fields(optional), labelled: true}
}

func single(required, optional string, blocks map[string]*schema) *schema {
	return &schema{required: strings.Fields(required), optional: strings.Fields(optional), blocks: blocks}
}

// textSettings are the arguments of a file that are "" where it does not set them.
const textSettings = "download_dir iam_assume_role_session_name iam_role iam_web_identity_token terraform_binary " +
	"terraform_version_constraint terragrunt_version_constraint"

var (
	hookSchema = labelled("commands execute", "if run_on_error suppress_stdout working_dir")

	// The last four arguments are those of releases before 1.0, which many estates still run.
	unitSchema = single("", textSettings+" generate iam_assume_role_duration inputs prevent_destroy remote_state "+
		"skip retryable_errors retry_max_attempts retry_sleep_interval_sec", map[string]*schema{
		"catalog":      single("", "urls default_template no_hooks no_shell", nil),
		"dependencies": single("paths", "", nil),
		"dependency": labelled("", "config_path enabled skip_outputs mock_outputs mock_outputs_allowed_terraform_commands "+
			"mock_outputs_merge_with_state mock_outputs_merge_strategy_with_state"),
		"engine": single("source", "meta type version", nil),
		"errors": single("", "", map[string]*schema{
			"ignore": labelled("ignorable_errors", "message signals"),
			"retry":  labelled("retryable_errors max_attempts sleep_interval_sec", ""),
		}),
		"exclude":      single("if actions", "exclude_dependencies no_run", nil),
		"feature":      labelled("default", ""),
		"generate":     labelled("path if_exists contents", "comment_prefix disable disable_signature hcl_fmt if_disabled"),
		"include":      labelled("path", "expose merge_strategy"),
		"locals":       {free: true},
		"remote_state": single("backend config", "disable_dependency_optimization disable_init encryption generate", nil),
		"terraform": single("", "source copy_terraform_lock_file exclude_from_copy include_in_copy mutable update_source_with_cas", map[string]*schema{
			"after_hook": hookSchema, "before_hook": hookSchema,
			"error_hook":      labelled("commands execute on_errors", "suppress_stdout working_dir"),
			"extra_arguments": labelled("commands", "arguments env_vars optional_var_files required_var_files"),
		}),
	})

	componentSchema = labelled("source path", "mutable no_dot_terragrunt_stack no_validation update_source_with_cas values")
	stackSchema     = single("", "", map[string]*schema{"locals": {free: true}, "stack": componentSchema, "unit": componentSchema})
)

// check reports what a body lacks, and what it has beyond its schema.
func (c *configuration) check(body *hclsyntax.Body, s *schema, subject string, at hcl.Range) {
	before := len(c.faults)
	for _, attribute := range config.InOrder(body.Attributes) {
		switch name := attribute.Name; {
		case s.free || slices.Contains(s.arguments(), name):
		case s.blocks[name] != nil:
			c.report(attribute.NameRange, name, refuse(`remove the "="`, "%s is a block, not an argument", name))
		default:
			c.unknownName("argument", name, attribute.NameRange, s)
		}
	}
	seen := map[string]bool{}
	for _, block := range body.Blocks {
		c.checkBlock(block, s, seen)
	}
	for _, name := range s.required {
		// A misspelt argument is reported already.
		if body.Attributes[name] == nil && len(c.faults) == before {
			c.report(at, subject, refuse("add it", "%s lacks the argument %q", subject, name))
		}
	}
}

func (c *configuration) checkBlock(block *hclsyntax.Block, parent *schema, seen map[string]bool) {
	s, subject := parent.blocks[block.Type], subjectOf(block)
	switch {
	case s == nil && (parent.free || slices.Contains(parent.arguments(), block.Type)):
		c.incomplete = true
		c.report(block.TypeRange, subject, refuse(fmt.Sprintf("write %s = { ... }", block.Type), "%s is an argument, not a block", block.Type))
	case s == nil:
		c.unknownName("block", block.Type, block.TypeRange, parent)
	case s.labelled && len(block.Labels) != 1 && (block.Type != "include" || len(block.Labels) > 1):
		c.report(block.DefRange(), subject, refuse("give it one name", "a %s block takes one label", block.Type))
	case !s.labelled && len(block.Labels) > 0:
		c.report(block.DefRange(), subject, refuse("remove the label", "a %s block takes no label", block.Type))
	case seen[subject] && (!s.labelled || slices.Contains([]string{"generate", "stack", "unit"}, block.Type)):
		c.report(block.DefRange(), subject, refuse("keep one of the two", "the file already has a block %s", subject))
	default:
		c.check(block.Body, s, subject, block.DefRange())
	}
	seen[subject] = true
}

// unknownName reports a misspelling as an error. Any other name may be that of a newer release.
func (c *configuration) unknownName(what, name string, at hcl.Range, s *schema) {
	c.incomplete = true
	choices := slices.AppendSeq(s.arguments(), maps.Keys(s.blocks))
	if suggest.Misspelt(name, suggest.Nearest(name, choices)) {
		c.report(at, name, undeclared(what, name, choices))
		return
	}
	c.report(at, name, notEvaluated("Terragrunt 1.0 has no %s %q here, so it was not evaluated", what, name))
}

func subjectOf(block *hclsyntax.Block) string {
	return strings.Join(append([]string{block.Type}, block.Labels...), ".")
}
