package code

import (
	"regexp"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// A MemberRead is a property that JavaScript or TypeScript reads by its name, as in bucket.arn.
type MemberRead struct {
	Location model.Location
	// Receiver is the name before the dot, or "".
	Receiver string
	// Checked says that TypeScript would refuse the read if the receiver's type lacks the name.
	Checked bool
	// Tested says that the code is prepared for undefined.
	Tested bool
}

var (
	receiverName = regexp.MustCompile(`(\w*)!?\s*\??\.$`)
	testBefore   = regexp.MustCompile(`(?:\b(?:if|while)\s*\(|\btypeof\s|!)\s*[\w.?]*$`)
	testAfter    = regexp.MustCompile(`^\s*(?:\?|\|\||&&|[=!]=|instanceof\b)`)
)

// MemberRead returns the read of a name at a position. It is nil if the name is computed there.
func (x *Index) MemberRead(file string, line, column int, name string) *MemberRead {
	f := x.file(file)
	start, found := f.offset(line, column)
	if !found || f.text[start:f.tokenEnd(start)] != name {
		return nil
	}
	end := start + len(name)
	before := f.text[f.starts[line-1]:start]
	// The line above may hold the receiver, or a comment that turns the check off.
	if above := f.text[f.starts[max(line-2, 0)]:f.starts[line-1]]; strings.Trim(before, " \t?.") == "" || strings.Contains(above, "@ts-") {
		before = above + before
	}
	read := &MemberRead{
		Location: f.span(start, end), Checked: f.isTypeChecked(before),
		Tested: testBefore.MatchString(before) || testAfter.MatchString(f.text[end:]),
	}
	if match := receiverName.FindStringSubmatch(before); match != nil {
		read.Receiver = match[1]
	}
	return read
}

// isTypeChecked reports whether nothing in the file, or in a part of it, keeps TypeScript from checking that part.
func (f *file) isTypeChecked(part string) bool {
	return strings.HasSuffix(f.name, "ts") && !typeEscape.MatchString(part) && !strings.Contains(f.text, "@ts-nocheck")
}

// DeclaresAs reports whether the code gives a name a type, or assigns it a new instance. It knows no scopes.
func (x *Index) DeclaresAs(name, class string) bool {
	return name != "" && x.matches(`\b`+regexp.QuoteMeta(name)+`(?:\s*[=:]\s*new\b|[?!]?:)\s*(?:\w+\.)*`+regexp.QuoteMeta(class)+`\b`)
}

// DeclaresOptional reports whether some type of the code may have a property or lack it.
func (x *Index) DeclaresOptional(name string) bool {
	return x.matches(`\b` + regexp.QuoteMeta(name) + `\?\s*[:(]`)
}

// ComponentLacks reports whether the code defines a component class with no other parent than Pulumi's, and
// with no member of a name. A member that is declared but not yet assigned is absent at run time too.
func (x *Index) ComponentLacks(class, name string) bool {
	head := regexp.MustCompile(`\bclass\s+` + regexp.QuoteMeta(class) + `\s+extends\s+(?:\w+\.)?ComponentResource\b[^{]*`)
	member := regexp.MustCompile(`(?:\bthis\.|[^.\w])` + regexp.QuoteMeta(name) + `\b[?!]?\s*[:=;(\n]|\[\w+: string\]: any;`)
	lacks := false
	for f := range x.programs {
		if match := head.FindStringIndex(f.text); match != nil {
			if member.MatchString(f.statementText(match[1])) {
				return false
			}
			lacks = true
		}
	}
	return lacks
}

func (x *Index) matches(pattern string) bool {
	compiled := regexp.MustCompile(pattern)
	for f := range x.programs {
		if compiled.MatchString(f.text) {
			return true
		}
	}
	return false
}
