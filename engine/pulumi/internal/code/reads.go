package code

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/words"
)

// A ConfigRead is how the code reads a config key.
type ConfigRead struct {
	// Type is "string", "number", "boolean" or "object".
	Type string
	// Optional says that somewhere the code copes with the key's absence.
	Optional bool
	// Defaulted says that the code has a value of its own for that case.
	Defaulted bool
	// OfConfig says that what it is read from is called a config: maps have a get too.
	OfConfig bool
}

var configCall = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`((?i:conf\w*|cfg)(?:\([^()]*\))?)?\.((?i:require|get|try))_?(?i:secret)?_?((?i:number|int|float64|float|boolean|bool|object)?)` +
		`(?:<[^()\n]*>)?\(\s*(?:ctx,\s*)?["']([\w:.-]+)["'](\s*,|\s*\)\s*(?:or\b|\|\||\?\?))?`)
})

// ConfigReads guesses from the calls in the code how each key, with no namespace, is read. A
// right guess saves a run that would fail for want of the key.
func (x *Index) ConfigReads() map[string]ConfigRead {
	types := map[string]string{"": "string", "boolean": "boolean", "bool": "boolean", "object": "object"}
	reads := map[string]ConfigRead{}
	for f := range x.programs {
		for _, match := range configCall().FindAllStringSubmatch(f.text, -1) {
			receiver, verb, kind, name, fallback := match[1], match[2], match[3], match[4], match[5]
			read := reads[name]
			read.OfConfig = read.OfConfig || receiver != ""
			read.Type = cmp.Or(types[strings.ToLower(kind)], "number")
			read.Optional = read.Optional || !strings.EqualFold(verb, "require")
			read.Defaulted = read.Defaulted || read.Optional && fallback != ""
			reads[name] = read
		}
	}
	return reads
}

var variableCall = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:\bos\.(?:Getenv|LookupEnv)|\bSystem\.getenv|\.GetEnvironmentVariable)\("(\w+)"`)
})

// VariableReads lists the environment variables that code in Go, Java and .NET reads, where no launcher watches.
func (x *Index) VariableReads() []string {
	var names []string
	for f := range x.programs {
		for _, match := range variableCall().FindAllStringSubmatch(f.text, -1) {
			names = append(names, match[1])
		}
	}
	return names
}

var outputCall = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\.(?i:get|require)_?(?i:string|id|int|float64)?(?i:output)_?(?i:value|details)?` +
		`\(\s*(?:(?:pulumi\.String\()?["']([^"'\n]+)["']\s*\))?`)
})

// StackOutputs lists the outputs that the code asks other stacks for. It is nil if any is named
// by more than a literal.
func (x *Index) StackOutputs() []string {
	var names []string
	for f := range x.programs {
		for _, match := range outputCall().FindAllStringSubmatch(f.text, -1) {
			if match[1] == "" {
				return nil
			}
			names = append(names, match[1])
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// OutputRead returns where the code asks for another stack's output, or nothing. optional says that
// every such call gives nothing for an output that is missing, where the others fail.
func (x *Index) OutputRead(name string) (at model.Location, optional bool) {
	for f := range x.programs {
		for _, match := range outputCall().FindAllStringSubmatchIndex(f.text, -1) {
			if match[2] < 0 || f.text[match[2]:match[3]] != name || f.commentedOut(match[0]) {
				continue
			}
			method := words.Fold(f.text[match[0]:match[2]])
			if !strings.HasPrefix(method, ".getoutput") {
				return f.span(match[0]+1, match[1]), false
			}
			at = cmp.Or(at, f.span(match[0]+1, match[1]))
		}
	}
	return at, at.File != ""
}

var (
	referenceStart = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`StackReference(?:\s+as\b|\s*\(|["']?\s*\n|["']?\s*[,}])|(?i:fn::stackReference|pulumi_stack_?reference)`)
	})
	qualifiedStack = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("^StackReference\\(\\s*(?:ctx,\\s*(?:fmt\\.Sprintf\\()?)?f?[\"'`][^\"'`/\\s]+/([\\w.-]+)/[^\"'`/\\s]+[\"'`]\\s*(?:\\)|,\\s*nil\\s*\\))")
	})
)

// ReferencedProjects returns the Pulumi projects whose stacks some files refer to, with a wildcard
// for a reference whose call does not spell the project out.
func (x *Index) ReferencedProjects(files []string) []string {
	var projects []string
	for _, name := range files {
		if !slices.Contains(extensions, path.Ext(name)) && path.Ext(name) != ".tf" || isLockFile(name) {
			continue
		}
		text := x.file(name).text
		for _, start := range referenceStart().FindAllStringIndex(text, -1) {
			project := model.Wildcard
			if match := qualifiedStack().FindStringSubmatch(text[start[0]:]); match != nil {
				project = match[1]
			}
			projects = append(projects, project)
		}
	}
	slices.Sort(projects)
	return slices.Compact(projects)
}
