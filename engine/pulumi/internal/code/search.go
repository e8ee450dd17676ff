package code

import (
	"regexp"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// Export returns where a stack output is written, or else the start of the program.
func (x *Index) Export(name string) model.Location {
	quoted := regexp.QuoteMeta(name)
	for _, form := range []string{
		`\bexport\s+(?:const|let|var)\s+(` + quoted + `)\b|\bexports\.(` + quoted + `)\s*=|\b[Ee]xport\(\s*["'](` + quoted + `)["']`,
		`(?:\bexport\b|\bexports\b|\breturn\b)[^;{]*\{(?:[^;]*?[\s,"'])??(` + quoted + `)["']?\s*[:,}]`,
	} {
		pattern, err := regexp.Compile(form)
		if err != nil {
			break
		}
		for f := range x.programs {
			if at := f.lastGroup(pattern, name); at.File != "" {
				return at
			}
		}
	}
	return x.Start()
}

// lastGroup returns the place of the group that matched in the file's last match. The object that
// a program returns follows those that its functions return.
func (f *file) lastGroup(pattern *regexp.Regexp, hint string) model.Location {
	if !strings.Contains(f.text, hint) {
		return model.Location{}
	}
	for _, match := range slices.Backward(pattern.FindAllStringSubmatchIndex(f.text, -1)) {
		for group := 2; group < len(match); group += 2 {
			if match[group] >= 0 && !f.commentedOut(match[group]) {
				return f.span(match[group], match[group+1])
			}
		}
	}
	return model.Location{}
}

func (f *file) commentedOut(offset int) bool {
	line := strings.TrimSpace(f.text[strings.LastIndexByte(f.text[:offset], '\n')+1 : offset])
	return strings.HasPrefix(line, "//") || strings.HasPrefix(line, "#") || strings.HasPrefix(line, "* ")
}

// Start returns the first line of the likely entry point, or nothing for a program with no code.
func (x *Index) Start() model.Location {
	for f := range x.programs {
		return model.Location{File: f.name, Line: 1, Column: 1}
	}
	return model.Location{}
}

// Literal returns where a string is written out whole, or nothing. It prefers what follows near.
func (x *Index) Literal(value string, near model.Location) model.Location {
	if value == "" {
		return model.Location{}
	}
	if near.File != "" {
		f := x.file(near.File)
		from, _ := f.offset(near.Line, 0)
		for _, start := range []int{from, 0} {
			if at := f.literal(value, start); at.File != "" {
				return at
			}
		}
	}
	for _, name := range x.names {
		if at := x.file(name).literal(value, 0); at.File != "" {
			return at
		}
	}
	return model.Location{}
}

func (f *file) literal(value string, from int) model.Location {
	// Text of several lines is written with escapes or indentation, so its longest line stands for it.
	lines := strings.Split(strings.TrimSpace(value), "\n")
	needle := slices.MaxFunc(lines, func(a, b string) int { return len(a) - len(b) })
	for needle != "" {
		found := strings.Index(f.text[from:], needle)
		if found < 0 {
			break
		}
		start, end := from+found, from+found+len(needle)
		if (len(lines) > 1 || f.isWhole(start, end)) && !f.commentedOut(start) {
			return f.span(start, end)
		}
		from = end
	}
	return model.Location{}
}

func (f *file) isWhole(start, end int) bool {
	before, after := f.text[:start], f.text[end:min(end+1, len(f.text))]+"\n"
	if start > 0 && isQuote(before[start-1]) {
		return after[0] == before[start-1]
	}
	return isData(f.name) && (strings.HasSuffix(before, ": ") || strings.HasSuffix(before, "- ")) && strings.ContainsAny(after[:1], " \r\n,}")
}

// Mentions reports whether the code holds a word.
func (x *Index) Mentions(word string) bool {
	for f := range x.programs {
		if strings.Contains(f.text, word) {
			return true
		}
	}
	return false
}

// PassedToSecret reports whether the literal at a place is the argument of a function such as pulumi.secret.
func (x *Index) PassedToSecret(at model.Location) bool {
	if at.File == "" {
		return false
	}
	f := x.file(at.File)
	start, _ := f.offset(at.Line, at.Column)
	before := strings.TrimRight(strings.ToLower(f.text[max(start-40, 0):start]), "\"'` \t\r\n(:")
	return strings.HasSuffix(strings.TrimSuffix(before, "(pulumi.string"), "secret")
}

// NamedAlike finds the call in the statements at some places whose only argument quotes a name, as need("TEAM") or
// Error("set TEAM") do. It returns the names in capitals that other calls have in the same place.
func (x *Index) NamedAlike(places []model.Location, name string) []string {
	call := regexp.MustCompile(`\b(\w+)([(\[]["'][^"'\n]*)\b` + regexp.QuoteMeta(name) + `\b([^"'\n]*["'][)\]])`)
	var names []string
	for _, at := range places {
		f := x.file(at.File)
		start, found := f.offset(at.Line, 0)
		form := call.FindStringSubmatch(f.statementText(start))
		// These two allow for a variable that is not set.
		if !found || form == nil || form[1] == "get" || form[1] == "getenv" {
			continue
		}
		alike, err := regexp.Compile(`\b` + regexp.QuoteMeta(form[1]+form[2]) + `([A-Z][A-Z0-9_]*)` + regexp.QuoteMeta(form[3]))
		if err != nil {
			continue
		}
		for other := range x.programs {
			for _, match := range alike.FindAllStringSubmatch(other.text, -1) {
				names = append(names, match[1])
			}
		}
	}
	return names
}
