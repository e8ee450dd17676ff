package static

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/internal/suggest"
)

// conditions say when a finding is a fault. The zero value says always.
type conditions struct {
	// tool is the one tool that refuses it.
	tool Dialect
	// since is the first release of Terraform that refuses it.
	since release
	// novel marks a name that a newer release may know.
	novel bool
	// undeclared marks what one more file in the module could put right.
	undeclared bool
	// rootOnly marks what the tools accept in a module that is called, and childOnly the reverse.
	rootOnly, childOnly bool
	// instanceOf is a block without an instance of which the tools never get to the fault.
	instanceOf *config.Block
	// dynamic is a dynamic block around the fault, which the tools get to only if that makes a block.
	dynamic *config.Block
	// atPlan marks what the tools never get to in a module that has no instance.
	atPlan bool
	// provider is the block that holds the fault. The tools skip a provider block that nothing uses.
	provider *vertex
	// unsure is a doubt that holds everywhere.
	unsure string
}

type finding struct {
	Fault
	conditions
	// pulumi says that Pulumi HCL refuses it too.
	pulumi bool
}

func (f *finding) fix(format string, arguments ...any) *finding {
	f.Fix = fmt.Sprintf(format, arguments...)
	return f
}

func (f *finding) onlyBy(tool Dialect) *finding {
	f.tool = tool
	return f
}

func (f *finding) refusedSince(first release) *finding {
	f.since = first
	return f
}

// unreadBy is for a module that serves both tools, with a file for each.
func (f *finding) unreadBy(tool Dialect) bool {
	return tool == Terraform && config.IsTofuFile(f.At.Filename)
}

// A reporter gathers the findings of one module.
type reporter struct {
	module   *config.Module
	subject  string
	findings []*finding
}

func (r *reporter) report(at hcl.Range, name, format string, arguments ...any) *finding {
	f := &finding{Fault: Fault{At: at, Subject: r.subject, Name: name, Message: fmt.Sprintf(format, arguments...)}}
	r.findings = append(r.findings, f)
	return f
}

// maxSuggestions keeps a module with thousands of both faults and names from comparing each with each.
const maxSuggestions = 200

// suggest gives a finding the choice that is nearest to a word, which stands at the end of a range.
func (r *reporter) suggest(f *finding, word string, within hcl.Range, choices []string) {
	if len(r.findings) > maxSuggestions {
		return
	}
	if nearest := suggest.Nearest(word, choices); nearest != "" && nearest != word {
		r.propose(f, word, within, nearest)
		f.Obvious = f.NameAt.Filename != "" && suggest.Misspelling(word, nearest, choices) != ""
	}
}

func (r *reporter) propose(f *finding, word string, within hcl.Range, replacement string) {
	f.Nearest = replacement
	f.fix("did you mean %s?", replacement)
	// Escapes in a JSON string shift the ranges after them, so the word is looked for.
	text := r.module.Loader.Source(within)
	i := strings.LastIndex(text, word)
	if i < 0 || within.Start.Line != within.End.Line {
		return
	}
	f.NameAt = hcl.Range{Filename: within.Filename, Start: advance(within.Start, text[:i]), End: advance(within.Start, text[:i+len(word)])}
}

func advance(from hcl.Pos, text string) hcl.Pos {
	return hcl.Pos{Line: from.Line, Column: from.Column + utf8.RuneCountInString(text), Byte: from.Byte + len(text)}
}
