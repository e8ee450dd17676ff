package graph

import (
	"fmt"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/language"
	"github.com/iac-advisor/iac-advisor/internal/suggest"
	"github.com/iac-advisor/iac-advisor/schemas/provider"
)

// addAbsentOutput reports a read in Node.js of an output that the resource lacks. Code may probe a resource
// through a wider type, so it is certain only where the compiler would know the resource's class.
func (b *Builder) addAbsentOutput(absent language.AbsentOutput) {
	file, inside := b.project.Tree.Rel(absent.At.File)
	if !inside {
		return
	}
	read := b.code.MemberRead(file, absent.At.Line, absent.At.Column, absent.Name)
	if read == nil || absent.Type == "" && !b.code.ComponentLacks(absent.Class, absent.Name) {
		return
	}
	nearest := suggest.Nearest(absent.Name, absent.Known)
	obvious := suggest.Misspelling(absent.Name, nearest, absent.Known) != ""
	optional := b.code.DeclaresOptional(absent.Name)
	classIsKnown := absent.Class == "" || b.code.DeclaresAs(read.Receiver, absent.Class) || obvious && !read.Tested
	certain := read.Checked && b.checksTypes() && classIsKnown && !optional && !b.code.DeclaresAs(read.Receiver, "any")
	if !certain && (read.Tested || optional || !classIsKnown) {
		return
	}
	subject := absent.Class
	if absent.Type != "" {
		subject = provider.ShortToken(absent.Type)
	}
	path := absent.Within.Child(absent.Name)
	b.addFault(subject, provider.Fault{
		Problem: "absent output", Path: path, Name: absent.Name,
		Message: fmt.Sprintf("%s has no output %q, so this is undefined", subject, path.String()),
		Nearest: nearest, Obvious: obvious, Certain: certain,
	}, read.Location)
}
